#include "scope_time.hpp"

namespace coframe::detail {
namespace {

/// Nested speeds multiply, up to this. It keeps a scope's time within 64 bits for a year of play.
constexpr double fastest_pace = 1e9;

void move_to_timeline(run_queue& queue, script& record) noexcept {
    queue.follow_scope(record);
    for (strand* runner = &record; runner; runner = next_strand(*runner)) {
        if (has_deadline(*runner)) {
            queue.look_at_sleeper(*runner);
            continue;
        }
        if (runner->status() == strand_status::next_tick)
            scope_of(record).time_source->next_tick.push_back(*runner);
        if (runner->status() == strand_status::held) queue.make_ready(*runner);
        if (runner->wait) runner->wait->on_new_timeline();
    }
}

void unpark(run_queue& queue, scope_state& home, list<strand>& rejoining) noexcept {
    list<strand> freed;
    freed.splice(home.parked);
    while (strand* runner = freed.pop_front()) {
        if (runner->status() == strand_status::held) {
            queue.make_ready(*runner);
        } else if (runner->status() == strand_status::sleeping) {
            queue.look_at_sleeper(*runner);
        } else if (runner->status() == strand_status::next_tick) {
            home.time_source->next_tick.push_back(*runner);
        } else {
            COFRAME_ASSERT(runner->status() == strand_status::blocked);
            runner->wait->rejoin();
            rejoining.push_back(*runner);
        }
    }
}

/// False if nothing has changed, and so nothing has for the scopes inside.
bool follow_settings(engine& core, scope_state& home, list<strand>& rejoining) noexcept {
    const scope_state& outer = *home.parent;
    timeline& new_timeline = home.skip_timeline ? *home.skip_timeline : *outer.time_source;
    const bool pauses = !home.skip_timeline && (home.holds != 0 || outer.is_paused);
    wide_product product;
    if (!home.skip_timeline) {
        product = outer.speed_product;
        product.multiply(home.speed);
        product.multiply(home.scales.product());
    }
    const bool has_moved = &new_timeline != home.time_source;
    if (!has_moved && product == home.speed_product && pauses == home.is_paused) return false;

    while (strand* record = home.in_lane.front()) core.fast_lane.evict(owner_of(*record));

    const double new_pace = product.at_most(fastest_pace);
    const bool is_faster = new_pace > home.pace();
    const bool was_paused = std::exchange(home.is_paused, pauses);
    home.speed_product = product;
    home.time_source = &new_timeline;
    home.follow(new_timeline.clock(), new_pace, seconds_at(new_pace, home.rate), pauses);

    if (was_paused && !pauses) unpark(core.queue, home, rejoining);
    if (has_moved) {
        home.link<sped_up>::unlink();
        home.for_each_started([&](script& record) { move_to_timeline(core.queue, record); });
    } else if (is_faster) {
        core.queue.note_speed_up(home);
    }
    return true;
}

} // namespace

void refresh(scope_state& changed) noexcept {
    if (!changed.runtime) return;
    engine& core = enter(changed);
    list<strand> rejoining;
    for (scope_state* inner = &changed; inner;)
        inner = inner->next(changed, follow_settings(core, *inner, rejoining));
    while (strand* runner = rejoining.pop_front()) runner->wait->recheck();
}

} // namespace coframe::detail
