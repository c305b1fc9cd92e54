#pragma once

#include "image.hpp"

#include <string>

namespace rpg {

inline constexpr int line_height = 11;

/// One white letter. A character that is not printable ASCII looks like a question mark.
[[nodiscard]] const image& glyph(char letter);

[[nodiscard]] int text_width(std::string_view text);

/// Breaks text into lines, at spaces where it can. The lines keep every character.
[[nodiscard]] std::vector<std::string_view> wrap(std::string_view text, int width);

} // namespace rpg
