#include "problems.hpp"

#include "../format/limits.hpp"

#include <coframe/load_problem.hpp>

#include <array>

namespace coframe::detail {

std::string path_to(std::string_view key) {
    return (nlohmann::json::json_pointer{} / std::string{key}).to_string();
}

std::optional<std::string> first_difference(const nlohmann::json& a, const nlohmann::json& b) {
    if (a == b) return std::nullopt;
    std::string path;
    for (const nlohmann::json *left = &a, *right = &b;
         left->is_structured() && left->type() == right->type();) {
        auto here = left->begin();
        auto there = right->begin();
        std::size_t index = 0;
        const auto is_paired = [&] {
            return here != left->end() && there != right->end() &&
                   (left->is_array() || here.key() == there.key());
        };
        for (; is_paired() && *here == *there; ++here, ++there) ++index;
        if (left->is_array())
            path += '/' + std::to_string(index);
        else
            path += path_to(there == right->end() || (here != left->end() && here.key() < there.key())
                                ? here.key()
                                : there.key());
        if (!is_paired()) break;
        left = &*here;
        right = &*there;
    }
    return path;
}

std::string place_of(const script_failure& failure) {
    if (failure.stack.empty()) return "";
    return failure.stack.back().file + ':' + std::to_string(failure.stack.back().line);
}

} // namespace coframe::detail

namespace coframe {

std::string to_string(const load_problem& problem) {
    constexpr std::array names{"changed_value", "missing_value", "diverged",   "restarted", "not_saved",
                               "failed",        "unknown_kind",  "unverified", "new_kind"};
    // Quoted as JSON, so that a name with a line break stays on its line.
    const auto quoted = [](const std::string& text) { return nlohmann::json(detail::as_utf8(text)).dump(); };
    std::string line = names.at(static_cast<std::size_t>(problem.kind));
    if (problem.script) line += " in script " + std::to_string(problem.script.value);
    if (!problem.name.empty()) line += ' ' + quoted(problem.name);
    return line + " at " + quoted(problem.place) + ": " + problem.message;
}

} // namespace coframe
