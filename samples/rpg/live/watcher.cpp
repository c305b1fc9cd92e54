#include "watcher.hpp"

#include <utility>

namespace rpg {

bool watcher::has_news() {
    const stamps before = std::exchange(seen_, look());
    return seen_ != before;
}

// An editor may be replacing a file just now. That is no error: the next look differs from this one.
watcher::stamps watcher::look() const {
    stamps found;
    for (const std::filesystem::path& folder : folders_) {
        std::error_code gone;
        for (std::filesystem::recursive_directory_iterator file(folder, gone), end; file != end;
             file.increment(gone)) {
            const std::string name = file->path().filename().string();
            if (!name.starts_with('.') && (name.ends_with(".cpp") || name.ends_with(".hpp")))
                found[file->path()] = {file->last_write_time(gone), file->file_size(gone)};
        }
    }
    return found;
}

} // namespace rpg
