#include "script_start.hpp"

#include <coframe/detail/journal/script_kind.hpp>

#include <algorithm>
#include <span>

namespace coframe::detail {
namespace {

std::span<const nlohmann::json> given_arguments(const script_start& start) noexcept {
    std::span<const nlohmann::json> given = *start.arguments->get_ptr<const nlohmann::json::array_t*>();
    while (!given.empty() && given.back().is_array() && given.back().empty())
        given = given.first(given.size() - 1);
    return given;
}

} // namespace

void check_arguments(const nlohmann::json& arguments, std::initializer_list<bool> are_optional,
                     value_name name) {
    const std::size_t most = are_optional.size();
    std::size_t fewest = most;
    while (fewest != 0 && are_optional.begin()[fewest - 1]) --fewest;
    if (arguments.size() >= fewest && arguments.size() <= most) return;
    const std::string wanted = (fewest == most ? "" : std::to_string(fewest) + " to ") + std::to_string(most);
    refuse_to_read(name, ("expected " + wanted + ", found " + std::to_string(arguments.size())).c_str());
}

script_start script_start::read(const save_field& saved) {
    const save_field listed = saved.at("arguments");
    for (std::size_t index = 0, count = listed.count(0, SIZE_MAX); index < count; ++index)
        static_cast<void>(listed.item(index).value());
    return {pooled_string{saved.at("kind").text()}, pooled_string{saved.at("scope").text()},
            owned_json{listed.raw()}};
}

void script_start::write(owned_json& saved) const {
    saved.put("arguments", arguments);
    saved.put("kind", nlohmann::json(std::string{kind}));
    saved.put("scope", nlohmann::json(std::string{scope}));
}

bool start_order::operator()(const script_start& a, const script_start& b) const noexcept {
    if (a.kind != b.kind) return a.kind < b.kind;
    if (a.scope != b.scope) return a.scope < b.scope;
    const auto left = given_arguments(a);
    const auto right = given_arguments(b);
    return std::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end());
}

start_history start_history::read(const save_field& saved) {
    start_history history;
    for (std::size_t index = 0, count = saved.count(0, SIZE_MAX); index < count; ++index) {
        const save_field one = saved.item(index);
        one.allow_only({"arguments", "kind", "scope"});
        history.add(script_start::read(one));
    }
    return history;
}

owned_json start_history::write() const {
    owned_json listed = nlohmann::json::array();
    for (const script_start& start : starts_) {
        owned_json saved = nlohmann::json::object();
        start.write(saved);
        listed.append(std::move(saved));
    }
    return listed;
}

void start_history::add(const script_start& start) {
    kinds_.insert(start.kind);
    starts_.insert(start);
}

void start_history::note_spawn(const script_start& start) {
    if (given_arguments(start).empty() && !has_kind(start.kind)) add(start);
}

} // namespace coframe::detail
