#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Whole files. Both functions throw std::filesystem::filesystem_error.

namespace coframe::detail {

/// Whatever happens, even to the machine, the file then has either all its old text or all the new.
void replace_file(const std::filesystem::path& path, std::string_view text);

/// Stops reading soon after `most` bytes.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t most);

} // namespace coframe::detail
