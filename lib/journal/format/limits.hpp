#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

// What a save can hold: only what comes back from text, and only so much of it.

namespace coframe::detail {

inline constexpr std::size_t largest_save = std::size_t{64} << 20U;

/// Of journals inside journals, and of arrays and objects inside one value.
inline constexpr unsigned most_levels = 256;

/// What both limits add up to in a whole save, where a journal takes three levels of JSON, and the
/// save itself and the innermost wait take a few.
inline constexpr unsigned most_json_levels = 4 * most_levels + 16;

/// Why some JSON cannot be in a save.
struct json_flaw {
    const char* what;
    bool is_past_limit;
    std::string path; // from the value that was searched

    /// Throws std::length_error or journal_error, with `subject` at the front of the message.
    [[noreturn]] void raise(const std::string& subject) const;
};

/// Stops at the first flaw, so it is safe and quick at any depth and size.
[[nodiscard]] std::optional<json_flaw> find_flaw(const nlohmann::json& value, unsigned levels);

/// The bytes of a string with its quotes and escapes; nothing if it is not UTF-8.
[[nodiscard]] std::optional<std::size_t> size_as_json(std::string_view text);

/// With U+FFFD for what is not UTF-8.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// The same, cut to a length that suits a message.
[[nodiscard]] std::string excerpt(std::string_view text);

/// Parses a whole text or stream, within the limits.
[[nodiscard]] nlohmann::json parse_save(std::string_view text);
[[nodiscard]] nlohmann::json parse_save(std::istream& stream);

} // namespace coframe::detail
