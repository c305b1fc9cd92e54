#include "side_by_side.hpp"

#include <array>

// Crowds of long-lived processes. Each workload has a function for its command, and one for its script.

namespace {

using namespace std::chrono_literals;
using coframe::next_frame;
using coframe::task;
using measure::list_side;
using measure::script_side;
using std::size_t;

constexpr int minute = 3600;
constexpr float frame_seconds = 1.0F / 60;

template <class Wait>
task<> count_after_each(Wait wait, std::int64_t& total) {
    for (;;) {
        co_await wait;
        ++total;
    }
}

task<> count_frames(std::int64_t& total) {
    for (;;) {
        co_await next_frame;
        ++total;
    }
}

void busy(list_side& side, size_t) {
    side.add([&total = side.total] { return ++total, false; });
}
void busy(script_side& side, size_t) {
    side.scripts.spawn(count_frames(side.total));
}

task<> count_frames_below(int levels, std::int64_t& total) {
    task<> inner = levels == 1 ? count_frames(total) : count_frames_below(levels - 1, total);
    co_await std::move(inner);
}
void deep(script_side& side, size_t) {
    side.scripts.spawn(count_frames_below(8, side.total));
}

void observed(script_side& side, size_t index) {
    side.scripts.observe(&side.watcher);
    busy(side, index);
}

float eased(int frame, int frames) {
    return 10 * coframe::ease::out_quad(static_cast<float>(frame) / static_cast<float>(frames));
}
task<> glide(float& value) {
    return coframe::tween(value, 10.0F, 1min, coframe::ease::out_quad);
}

void tween(list_side& side, size_t index) {
    side.add([&value = side.values[index], frame = 0]() mutable {
        value = eased(++frame, minute);
        return frame == minute;
    });
}
void tween(script_side& side, size_t index) {
    side.scripts.spawn(glide(side.values[index]));
}

void two_tweens(list_side& side, size_t index) {
    side.add([values = &side.values[2 * index], frame = 0]() mutable {
        values[0] = eased(++frame, minute);
        values[1] = eased(frame, minute);
        return frame == minute;
    });
}
void two_tweens(script_side& side, size_t index) {
    side.scripts.spawn(coframe::all(glide(side.values[2 * index]), glide(side.values[2 * index + 1])));
}

int swing_frames(size_t index) {
    return 20 + static_cast<int>(index % 21);
}
task<> swing(float& value, int frames) {
    for (;;) {
        value = 0;
        co_await coframe::tween(value, 10.0F, coframe::frames(frames), coframe::ease::out_quad);
    }
}
void short_tweens(list_side& side, size_t index) {
    side.add([&value = side.values[index], frame = 0, frames = swing_frames(index)]() mutable {
        if (++frame == frames) frame = 0;
        value = eased(frame, frames);
        return false;
    });
}
void short_tweens(script_side& side, size_t index) {
    side.scripts.spawn(swing(side.values[index], swing_frames(index)));
}

task<> until_set(const char& flag) {
    return coframe::until([&flag] { return flag != 0; });
}
task<> count_when_set(const char& flag, std::int64_t& total) {
    co_await until_set(flag);
    ++total;
}
void until(list_side& side, size_t index) {
    side.add([&flag = side.flags[index], &total = side.total] { return flag != 0 && ++total != 0; });
}
void until(script_side& side, size_t index) {
    side.scripts.spawn(count_when_set(side.flags[index], side.total));
}

/// Counts each time that `Fifths` fifths of a frame have passed, after `index % 3` frames.
template <int Fifths>
void timed(list_side& side, size_t index) {
    side.add([&total = side.total, left = Fifths + 5 * static_cast<int>(index % 3)]() mutable {
        left -= 5;
        if (left <= 0) ++total, left += Fifths;
        return false;
    });
}
template <class Length>
task<> count_from(size_t first, Length period, std::int64_t& total) {
    co_await coframe::frames(first);
    for (;;) {
        co_await period;
        ++total;
    }
}
void one_frame(script_side& side, size_t index) {
    side.scripts.spawn(count_from(index % 3, coframe::frames(1), side.total));
}
template <int Milliseconds>
void milliseconds(script_side& side, size_t index) {
    side.scripts.spawn(count_from(index % 3, std::chrono::milliseconds(Milliseconds), side.total));
}

/// The list looks at a flag in place of the event or the condition.
void raced(list_side& side, size_t index) {
    side.add([&flag = side.flags[index], &total = side.total] { return ++total, flag != 0; });
}
void raced_by_until(script_side& side, size_t index) {
    side.scripts.spawn(coframe::race(count_frames(side.total), until_set(side.flags[index])));
}
void never_stopped(list_side& side, size_t index) {
    side.add([&stop = side.values[side.size + index], &total = side.total] { return ++total, stop != 0; });
}
void raced_by_event(script_side& side, size_t) {
    side.scripts.spawn(coframe::race(count_frames(side.total), side.bell));
}

void listening(list_side& side, size_t) {
    side.add([&rung = side.flags.front(), &total = side.total] {
        if (rung == 2) ++total;
        return false;
    });
}
void listening(script_side& side, size_t) {
    side.scripts.spawn(count_after_each<coframe::event<>&>(side.bell, side.total));
}
void ring(list_side& side) {
    side.flags.front() = 2;
}
void ring(script_side& side) {
    side.bell.notify();
}

task<> add_up_hits(coframe::event<int>& hit, std::int64_t& total) {
    for (;;) {
        const int damage = co_await hit;
        total += damage;
    }
}
void taking_hits(script_side& side, size_t) {
    side.scripts.spawn(add_up_hits(side.hit, side.total));
}
void strike(script_side& side) {
    side.hit.notify(1);
}

void two_sleepers(list_side& side, size_t) {
    side.add([&total = side.total, first = 3, second = 5]() mutable {
        if (--first == 0) ++total, first = 3;
        if (--second == 0) ++total, second = 5;
        return false;
    });
}
void two_sleepers(script_side& side, size_t) {
    side.scripts.spawn(coframe::all(count_after_each(coframe::frames(3), side.total),
                                    count_after_each(coframe::frames(5), side.total)));
}

task<> add_up_time(float& seconds) {
    for (;;) {
        const coframe::tick_info tick = co_await next_frame;
        seconds += tick.delta;
    }
}
void own_speed(list_side& side, size_t index) {
    side.add([&seconds = side.values[index], speed = index % 10 == 0 ? 0.5F : 1.0F] {
        seconds += frame_seconds * speed;
        return false;
    });
}
void own_speed(script_side& side, size_t index) {
    const coframe::scope& own = side.scopes.emplace_back(side.scripts.make_scope());
    if (index % 10 == 0) own.set_speed(0.5);
    own.spawn(add_up_time(side.values[index]));
}

/// The processes that are paused in that frame.
template <class Visitor>
void for_each_paused(const measure::world& side, std::int64_t frame, Visitor visit) {
    for (size_t i = 0; i < 20; ++i) visit((static_cast<size_t>(frame) * 20 + i) * 7919 % side.size);
}
void pausable(list_side& side, size_t index) {
    side.add([&state = side.flags[index], &total = side.total] {
        if (state != 2) ++total;
        return false;
    });
}
void pausable(script_side& side, size_t) {
    side.scopes.emplace_back(side.scripts.make_scope()).spawn(count_frames(side.total));
}
void pause_some(list_side& side) {
    for_each_paused(side, side.frame - 1, [&](size_t index) { side.flags[index] = 0; });
    for_each_paused(side, side.frame, [&](size_t index) { side.flags[index] = 2; });
}
void pause_some(script_side& side) {
    side.holds.clear();
    for_each_paused(side, side.frame,
                    [&](size_t index) { side.holds.push_back(side.scopes[index].pause()); });
}

size_t random_kind(size_t index, size_t kinds) {
    auto bits = static_cast<std::uint32_t>(index) * 2'654'435'761U;
    bits = (bits ^ (bits >> 15)) * 2'246'822'519U;
    return (bits ^ (bits >> 13)) % kinds;
}
void mixed(list_side& side, size_t index) {
    constexpr std::array<void (*)(list_side&, size_t), 6> kinds{tween, until,    never_stopped,
                                                                busy,  timed<5>, timed<15>};
    kinds[random_kind(index, kinds.size())](side, index);
}
void mixed(script_side& side, size_t index) {
    constexpr std::array<void (*)(script_side&, size_t), 6> kinds{tween, until,     raced_by_event,
                                                                  busy,  one_frame, milliseconds<50>};
    kinds[random_kind(index, kinds.size())](side, index);
}

void animated(script_side& side, size_t index) {
    const auto show = [&value = side.values[index]](float share) { value = 10 * share; };
    side.scripts.spawn(coframe::animate(1min, show, coframe::ease::out_quad));
}

task<> work_in_time(int frames, std::int64_t& total) {
    for (;;) {
        const bool in_time = co_await coframe::with_timeout(coframe::frames(frames), 1s);
        if (in_time) ++total;
    }
}
void timeouts(list_side& side, size_t index) {
    const auto frames = static_cast<std::int16_t>(swing_frames(index));
    side.add([&total = side.total, frames, work = frames, limit = std::int16_t{60}]() mutable {
        if (--work != 0 && --limit != 0) return false;
        if (work == 0) ++total;
        work = frames;
        limit = 60;
        return false;
    });
}
void timeouts(script_side& side, size_t index) {
    side.scripts.spawn(work_in_time(swing_frames(index), side.total));
}

/// Half of these animate. A process that shows one value has the first of its pair.
void animating_mix(list_side& side, size_t index) {
    constexpr std::array<void (*)(list_side&, size_t), 6> kinds{two_tweens, short_tweens, tween,
                                                                timeouts,   busy,         timed<5>};
    const size_t kind = random_kind(index, kinds.size());
    kinds[kind](side, kind == 0 ? index : 2 * index);
}
void animating_mix(script_side& side, size_t index) {
    constexpr std::array<void (*)(script_side&, size_t), 6> kinds{two_tweens, short_tweens, animated,
                                                                  timeouts,   busy,         one_frame};
    const size_t kind = random_kind(index, kinds.size());
    kinds[kind](side, kind == 0 ? index : 2 * index);
}

constexpr measure::workload crowd(const char* name) {
    return {name, 10'000, 600, 20};
}

const measure::pair_entry entries[] = {
    {crowd("busy"), {busy}, {busy}},
    {crowd("deep"), {busy}, {deep}},
    {crowd("observed"), {busy}, {observed}},
    {crowd("tween"), {tween}, {tween}},
    {crowd("short_tweens"), {short_tweens}, {short_tweens}},
    {crowd("two_tweens"), {two_tweens}, {two_tweens}},
    {crowd("until"), {until}, {until}},
    {crowd("one_frame"), {timed<5>}, {one_frame}},
    {crowd("50_ms"), {timed<15>}, {milliseconds<50>}},
    {crowd("40_ms"), {timed<12>}, {milliseconds<40>}},
    {crowd("raced_by_event"), {never_stopped}, {raced_by_event}},
    {crowd("raced_by_until"), {raced}, {raced_by_until}},
    {crowd("event"), {listening, ring}, {listening, ring}},
    {crowd("event_with_value"), {listening, ring}, {taking_hits, strike}},
    {crowd("two_sleepers"), {two_sleepers}, {two_sleepers}},
    {crowd("own_speed"), {own_speed}, {own_speed}},
    {crowd("paused"), {pausable, pause_some}, {pausable, pause_some}},
    {crowd("mixed"), {mixed}, {mixed}},
    {crowd("animating_mix"), {animating_mix}, {animating_mix}},
};

} // namespace
