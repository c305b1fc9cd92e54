#pragma once

#include <filesystem>
#include <string_view>

namespace rpg {

/// The address of `entry` in a library that plugin/publish.cmake has sealed with this fingerprint. Throws
/// std::runtime_error, with the cause, for any other file.
///
/// The library is never unloaded: a queued value, a literal or a std::function may point into it.
[[nodiscard]] void* find_in_plugin(const std::filesystem::path& library, std::string_view fingerprint,
                                   const char* entry);

/// The same, as a function.
template <class Function>
    requires std::is_function_v<Function>
[[nodiscard]] Function* load_plugin(const std::filesystem::path& library, std::string_view fingerprint,
                                    const char* entry) {
    return reinterpret_cast<Function*>(find_in_plugin(library, fingerprint, entry));
}

} // namespace rpg
