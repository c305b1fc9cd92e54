#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace rpg {

/// Finds out, by asking the file system, when a C++ file under some folders is saved, added or removed.
class watcher {
public:
    explicit watcher(std::vector<std::filesystem::path> folders)
        : folders_(std::move(folders)), seen_(look()) {}

    /// Whether anything has changed since the last call, or else since the watcher was made.
    [[nodiscard]] bool has_news();

private:
    using stamps =
        std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

    [[nodiscard]] stamps look() const;

    std::vector<std::filesystem::path> folders_;
    stamps seen_;
};

} // namespace rpg
