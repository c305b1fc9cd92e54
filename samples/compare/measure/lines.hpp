#pragma once

#include <string>

namespace compare {

/// Counts all lines but blank ones, comments, preprocessor lines, `using` and those of a namespace.
[[nodiscard]] int lines_of_code(const std::string& source);

} // namespace compare
