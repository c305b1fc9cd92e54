#pragma once

#include "watcher.hpp"

#include <chrono>
#include <future>
#include <optional>
#include <string>

namespace rpg {

struct game;

/// What came of building the scripts and loading them.
struct build {
    void (*code)(game& g) = nullptr; // null if it failed
    std::string error = {};          // one line, which begins with the file and line if there is one
    std::string log = {};            // all that the compiler said
};

/// Builds the scripts as a plug-in, on another thread, whenever their sources have changed.
class builder {
public:
    /// `source` is a copy of samples/rpg, or empty for the one that the program was built from.
    explicit builder(const std::filesystem::path& source);

    /// Builds on this thread.
    [[nodiscard]] build build_now() const;

    /// Never waits. Gives each build that has ended, unless its sources changed again meanwhile.
    [[nodiscard]] std::optional<build> poll();
    [[nodiscard]] bool is_building() const { return building_.valid(); }

private:
    std::filesystem::path source_;
    watcher watcher_;
    std::chrono::steady_clock::time_point next_look_;
    std::future<build> building_;
};

/// The first error in a compiler's log, as one line. If it is inside a library's header, the line of the
/// script that led there is given as its place. Paths are made relative to `source`.
[[nodiscard]] std::string first_error(const std::string& log, const std::string& source);

} // namespace rpg
