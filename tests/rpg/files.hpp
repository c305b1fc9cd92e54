#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>

namespace rpg::testing {

/// A path in the build folder at which there is nothing.
inline std::filesystem::path scratch(const char* name) {
    std::filesystem::create_directories(RPG_SCRATCH);
    std::filesystem::path path = std::filesystem::path(RPG_SCRATCH) / name;
    std::filesystem::remove_all(path);
    return path;
}

inline std::string text_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

} // namespace rpg::testing
