#pragma once

namespace rpg {

/// Whether this byte of UTF-8 text belongs to the same character as the one before it.
[[nodiscard]] constexpr bool continues_a_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

} // namespace rpg
