#pragma once

#include <coframe/script_error.hpp>

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>

// The places that load problems name.

namespace coframe::detail {

/// The path of a member of an object.
[[nodiscard]] std::string path_to(std::string_view key);

/// The JSON path of the first place in which two values differ, if any.
[[nodiscard]] std::optional<std::string> first_difference(const nlohmann::json& a, const nlohmann::json& b);

/// The file and line of its innermost task, or nothing.
[[nodiscard]] std::string place_of(const script_failure& failure);

} // namespace coframe::detail
