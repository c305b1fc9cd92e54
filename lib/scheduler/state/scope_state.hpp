#pragma once

#include "../../support/wide_product.hpp"
#include "script.hpp"
#include "speed_scales.hpp"

#include <coframe/detail/memory/text.hpp>
#include <coframe/detail/scheduler/spawner.hpp>
#include <coframe/frame_rate.hpp>

#include <cstddef>
#include <cstdint>

namespace coframe::detail {

class timeline;
struct skip_request;
struct with_scripts;
struct sped_up;

/// A scope's place in the tree and its time. It is shared by the scope object, its scripts, its holds and the
/// scopes inside it, and stays in the tree, closed or not, until all of them are gone.
///
/// A pause visits only the scripts that are in the lane. Any other strand is parked here when the
/// scheduler comes across it.
class scope_state final : public scope_pace,
                          public link<>,
                          public link<with_scripts>,
                          public link<sped_up>,
                          public pooled {
public:
    scope_state(execution& owner, timeline& main_timeline, frame_rate frames_per_second) noexcept;
    scope_state(scope_state& outer, std::string_view label, std::uint64_t number);
    scope_state(const scope_state&) = delete;

    void add(script& record) noexcept {
        scripts.push_back(record);
        ++size;
        for (scope_state* inner = this; inner->parent; inner = inner->parent) {
            ++inner->parent->size;
            if (!inner->link<with_scripts>::is_linked())
                inner->parent->children_with_scripts.push_back(*inner);
        }
    }

    void remove(script& record) noexcept {
        record.link<in_scope>::unlink();
        for (scope_state* around = this; around; around = around->parent) {
            if (record.fate != cancel_reason::none) --around->dying;
            if (--around->size != 0) continue;
            while (waiter* first = around->empty_waiters.front()) first->wake();
        }
    }

    /// Calls `visit` with its own scripts, at least with those that are not postponed.
    template <class Visitor>
    void for_each_started(Visitor visit) noexcept {
        // Postponed scripts wait for no time, and tend to be the newest.
        std::size_t others_left = size - postponed;
        for (script* record = scripts.front(); record && others_left != 0; record = scripts.after(*record)) {
            if (record->status() != strand_status::postponed) --others_left;
            visit(*record);
        }
    }

    /// The scheduler is going. The scope's time stops where it is.
    void orphan() noexcept;

    /// Walks `top` and the scopes inside it, each before its own. Null at the end.
    [[nodiscard]] scope_state* next(const scope_state& top, bool go_inside = true) const noexcept;
    [[nodiscard]] bool is_within(const scope_state& outer) const noexcept;

    bool is_paused = false; // paused, itself or from outside
    bool closed = false;
    unsigned cancels_under_way = 0;
    execution* runtime;    // null once the scheduler is gone
    timeline* time_source; // the scheduler's, or that of the skip that it is in
    scope_state* parent = nullptr;
    std::size_t refs = 0;
    // These three count the scripts of the scopes inside too.
    std::size_t size = 0;
    std::size_t dying = 0; // their fate is sealed
    std::size_t postponed = 0;

    list<script, in_scope> scripts; // oldest first
    list<strand> in_lane;           // the scripts that have a strand there
    list<strand> parked;
    list<strand> restarts;      // scripts that start when the dying ones are gone
    list<waiter> empty_waiters; // who waits for it to be empty

    std::size_t holds = 0;
    double speed = 1;
    speed_scales scales;
    timeline* skip_timeline = nullptr;       // while it is skipped
    skip_request* last_skip_asked = nullptr; // while that is deferred

    list<scope_state> children;
    list<scope_state, with_scripts>
        children_with_scripts; // at least those with a script that no cancel has swept
    frame_rate rate;
    std::uint64_t id = 0;
    std::size_t depth = 0;
    text name;
    wide_product speed_product; // of its speed, its scales and those of the scopes around it
};

inline scope_state& scope_of(const strand& runner) noexcept {
    return static_cast<scope_state&>(*runner.scope);
}

/// The seconds that a frame adds to a scope's time.
inline float seconds_at(double pace, frame_rate rate) noexcept {
    return static_cast<float>(pace * rate.denominator() / rate.numerator());
}

} // namespace coframe::detail
