#include "disk.hpp"

#include <coframe/finally.hpp>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fcntl.h>
#if defined(_WIN32)
#include <io.h>
#include <sys/stat.h>
#else
#include <unistd.h>
#endif

namespace coframe::detail {
namespace {

namespace fs = std::filesystem;

struct file_closer {
    void operator()(std::FILE* file) const noexcept { static_cast<void>(std::fclose(file)); }
};
using open_file = std::unique_ptr<std::FILE, file_closer>;

// The standard library can neither wait for the disk nor, on Windows, open a FILE by its path.
#if defined(_WIN32)

open_file open_to_read(const fs::path& path) noexcept {
    return open_file{_wfopen(path.c_str(), L"rb")};
}

open_file create_new(const fs::path& path) noexcept {
    const int made = _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return open_file{made < 0 ? nullptr : _fdopen(made, "wb")};
}

bool wait_for_disk(std::FILE* file) noexcept {
    return _commit(_fileno(file)) == 0;
}

void wait_for_folder(const fs::path&) noexcept {}

#else

open_file open_to_read(const fs::path& path) noexcept {
    return open_file{std::fopen(path.c_str(), "rb")};
}

open_file create_new(const fs::path& path) noexcept {
    return open_file{std::fopen(path.c_str(), "wbx")};
}

bool wait_for_disk(std::FILE* file) noexcept {
#if defined(F_FULLFSYNC)
    if (fcntl(fileno(file), F_FULLFSYNC) == 0) return true; // Apple's fsync leaves it in the drive's cache
#endif
    return fsync(fileno(file)) == 0;
}

/// Not every file system can. The file is whole either way, under its old contents or its new ones.
void wait_for_folder(const fs::path& folder) noexcept {
    if (const open_file opened = open_to_read(folder)) static_cast<void>(wait_for_disk(opened.get()));
}

#endif

constexpr const char* cannot_write = "coframe: the save cannot be written";
constexpr const char* cannot_read = "coframe: the save cannot be read";

[[noreturn]] void refuse_file(const char* what, const fs::path& path, std::error_code why) {
    throw fs::filesystem_error{what, path, why};
}

std::error_code last_error() noexcept {
    return {errno, std::generic_category()};
}

/// Where a link leads, also if nothing is there yet. A rename would otherwise replace the link.
fs::path behind_links(fs::path path) {
    constexpr int most_links = 40;
    std::error_code ignored;
    for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links)
        path = path.parent_path() / fs::read_symlink(path);
    return path;
}

} // namespace

void replace_file(const fs::path& path, std::string_view text) {
    const fs::path target = behind_links(path);
    const fs::path folder = target.has_parent_path() ? target.parent_path() : fs::path{"."};
    std::error_code error;
    const fs::file_status old = fs::status(target, error);
    if (!fs::status_known(old)) refuse_file(cannot_write, path, error);
    if (fs::is_directory(old)) refuse_file(cannot_write, path, make_error_code(std::errc::is_a_directory));
    if (fs::is_other(old)) refuse_file(cannot_write, path, make_error_code(std::errc::not_supported));

    // Another program or thread may be saving into this folder, and a crash may have left a draft.
    fs::path draft;
    open_file file;
    for (unsigned number = 1; !file; ++number) {
        draft = folder / ("coframe-" + std::to_string(number) + ".part");
        file = create_new(draft);
        if (!file && errno != EEXIST) refuse_file(cannot_write, path, last_error());
    }
    bool is_in_place = false;
    const finally tidy{[&] {
        file.reset();
        if (!is_in_place) fs::remove(draft, error);
    }};

    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error); // not every file system has them
    if (std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() || std::fflush(file.get()) != 0 ||
        !wait_for_disk(file.get()) || std::fclose(file.release()) != 0)
        refuse_file(cannot_write, path, last_error());
    fs::rename(draft, target, error);
    if (error) refuse_file(cannot_write, path, error);
    is_in_place = true;
    wait_for_folder(folder);
}

std::string read_file(const fs::path& path, std::size_t most) {
    const open_file file = open_to_read(path);
    if (!file) refuse_file(cannot_read, path, last_error());
    std::string text;
    std::array<char, 4096> chunk{};
    for (std::size_t count = chunk.size(); count == chunk.size() && text.size() <= most;) {
        count = std::fread(chunk.data(), 1, chunk.size(), file.get());
        if (std::ferror(file.get()) != 0) refuse_file(cannot_read, path, last_error());
        text.append(chunk.data(), count);
    }
    return text;
}

} // namespace coframe::detail
