#include "loose_ends.hpp"

namespace coframe::detail {

void loose_ends::add(gate_claim* claim) noexcept {
    if (claim) holds_.push_back(*claim);
    uses_holds_ = true;
}

void loose_ends::write(nlohmann::json::object_t& fields, bool is_replaying) const {
    if (has_unsaved_values()) fields.emplace("unsaved_values", true);
    if (had_holds_)
        fields.emplace("holds", *had_holds_);
    else if (uses_holds_ && !is_replaying)
        fields.emplace("holds", count_holds());
}

void loose_ends::read(const save_field& saved) {
    had_values_ = saved.has_flag("unsaved_values");
    if (const auto count = saved.find("holds")) had_holds_ = count->whole(0, INT64_MAX);
}

bool loose_ends::has_unsaved_values() const noexcept {
    const mailbox* box = subscriptions_.front();
    while (box && box->size() == 0) box = subscriptions_.after(*box);
    return box || had_values_;
}

bool loose_ends::has_other_holds() const noexcept {
    return had_holds_ && *had_holds_ != count_holds();
}

void loose_ends::forget_save() noexcept {
    uses_holds_ = uses_holds_ || had_holds_;
    had_values_ = false;
    had_holds_.reset();
}

std::int64_t loose_ends::count_holds() const noexcept {
    std::int64_t count = 0;
    holds_.for_each([&](const gate_claim&) { ++count; });
    return count;
}

} // namespace coframe::detail
