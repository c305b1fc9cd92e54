#include "scope_state.hpp"

#include "timeline.hpp"

#include <utility>

namespace coframe::detail {

scope_state::scope_state(execution& owner, timeline& main_timeline, frame_rate frames_per_second) noexcept
    : scope_pace(main_timeline.clock(), seconds_at(1, frames_per_second)), runtime(&owner),
      time_source(&main_timeline), rate(frames_per_second) {}

scope_state::scope_state(scope_state& outer, std::string_view label, std::uint64_t number)
    : scope_pace(outer), is_paused(outer.is_paused), runtime(outer.runtime), time_source(outer.time_source),
      parent(&outer), rate(outer.rate), id(number), depth(outer.depth + 1), name(label),
      speed_product(outer.speed_product) {
    set_time({});
    outer.children.push_back(*this);
    retain(outer);
}

void scope_state::orphan() noexcept {
    static constexpr tick_clock stopped;
    follow(stopped, pace(), 0, true);
    runtime = nullptr;
    time_source = nullptr;
}

void retain(scope_state& state) noexcept {
    ++state.refs;
}

void release(scope_state& state) noexcept {
    for (scope_state* unused = &state; unused && --unused->refs == 0;)
        delete std::exchange(unused, unused->parent);
}

scope_state* scope_state::next(const scope_state& top, bool go_inside) const noexcept {
    if (go_inside && !children.empty()) return children.front();
    for (const scope_state* done = this; done != &top; done = done->parent)
        if (scope_state* sibling = done->parent->children.after(*done)) return sibling;
    return nullptr;
}

bool scope_state::is_within(const scope_state& outer) const noexcept {
    const scope_state* around = this;
    while (around && around != &outer) around = around->parent;
    return around != nullptr;
}

} // namespace coframe::detail
