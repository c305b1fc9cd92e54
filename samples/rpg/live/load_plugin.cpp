#include "load_plugin.hpp"

#include <SDL_error.h>
#include <SDL_loadso.h>

#include <fstream>
#include <random>
#include <stdexcept>
#include <string>

namespace rpg {

namespace {

namespace fs = std::filesystem;

/// A copy of a library with a name of its own. The system gives the old code for a name that it has loaded,
/// and a build that wrote over a loaded file would crash the program.
class private_copy {
public:
    explicit private_copy(const fs::path& library) : path_(fs::absolute(library)) {
        std::random_device random;
        path_ += '.' + std::to_string(random()) + '.' + std::to_string(random());
        fs::copy_file(library, path_);
    }
    private_copy(const private_copy&) = delete;
    private_copy& operator=(const private_copy&) = delete;
    ~private_copy() {
        std::error_code ignored;
        fs::remove(path_, ignored);
    }

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    fs::path path_;
};

/// Loading a part of a library crashes, and so does running one whose types have another layout.
void check_seal(const fs::path& library, std::string_view fingerprint) {
    constexpr std::string_view seal = "\nplug-in for ";
    std::string tail(std::min<std::size_t>(fs::file_size(library), 256), '\0');
    const auto size = static_cast<std::streamsize>(tail.size());
    std::ifstream(library, std::ios::binary).seekg(-size, std::ios::end).read(tail.data(), size);

    const std::size_t place = tail.rfind(seal);
    if (place == std::string::npos || !tail.ends_with('\n'))
        throw std::runtime_error("the plug-in is not whole");
    if (tail.substr(place + seal.size()) != std::string(fingerprint) + '\n')
        throw std::runtime_error("the plug-in was built with other shared headers, so a restart is needed");
}

} // namespace

void* find_in_plugin(const fs::path& library, std::string_view fingerprint, const char* entry) {
    const private_copy copy(library);
    check_seal(copy.path(), fingerprint);

    const std::string name = copy.path().string();
    void* loaded = SDL_LoadObject(name.c_str());
    if (loaded == nullptr) {
        std::string cause = SDL_GetError();
        if (const std::size_t place = cause.rfind(name + ": "); place != std::string::npos)
            cause.erase(0, place + name.size() + 2);
        throw std::runtime_error("the plug-in does not link: " + cause);
    }
    void* found = SDL_LoadFunction(loaded, entry);
    if (found == nullptr) throw std::runtime_error(std::string("the plug-in has no function ") + entry);
    return found;
}

} // namespace rpg
