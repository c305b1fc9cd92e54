#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>
#include <vector>

// The little language that both the model and the real scheduler run. It says nothing of how either works.

namespace property {

/// What a node does, with what its `a`, `b` and children mean. An index wraps round.
enum class op : std::uint8_t {
    // Tasks. They run their children a + 1 times, and catch what they await if b is odd.
    call,
    fiber,
    states, // a state for each child

    // Combinators of their children. An odd b uses the variadic form, where there are two.
    all,
    race,
    timeout,   // one child, under lengths[a]
    alongside, // up to three
    skippable, // a scene and its trigger; if b is odd, a trigger that is an event is awaited again
    machine,   // runs state machine a, with a child for each state; a state returns itself if b is odd

    run, // one child, as a script of scope a

    // Waits that call the user's code, which does the children each time.
    until,   // flag a is up
    animate, // for lengths[a]
    tween,   // number b, for lengths[a]

    // Plain waits.
    next_frame,
    sleep, // lengths[a]
    never,
    event,
    bell, // an event with no value
    take, // from subscription a
    receive,
    opened,
    acquire, // the task keeps the hold
    completion,
    seat,    // acquires semaphore a
    queue,   // in wait queue a
    changed, // state machine a
    emptied, // scope a
    join,    // script a: 0 is the actor itself, 1 the newest, and so on

    // Actions, which the host, a script or a destructor can do.
    local,        // a local of the task, whose destructor does the children
    fail,         // throws; nothing in the host or a destructor
    spawn,        // one child, in scope a; through a callable if b is odd
    crowd,        // the same, crowd_size times
    restart,      // like spawn
    cancel,       // script a
    cancel_scope, // scope a
    renew_scope,  // overwrites scope a with a new one inside scope b
    pause,        // scope a, with hold b
    block,        // gate a, with hold b
    scale,        // scope a, with hold b, by half_scales[b / 4]
    try_seat,     // of semaphore a, with hold b
    release,      // hold a
    speed,        // of scope a, to half_speeds[b]
    skip,         // scope a, for at most b frames
    toggle,       // flag a
    notify,
    renew_event, // the odd one ignores paused waiters
    ring,
    renew_bell, // the odd ones ignore paused waiters
    subscribe,  // overwrites subscription a with one to event b
    send,
    close,
    renew_channel,
    renew_gate,
    complete, // fails it if b is odd
    renew_completion,
    drop_setter, // of completion a
    renew_semaphore,
    wake_one,
    wake_all,
    renew_queue,
    go, // state machine a, to state b
    renew_machine,
    relocate,     // moves every scope, source and hold out of its variable and back, which changes nothing
    ask_to_flush, // nothing in the host, which has `flush`
    look,         // writes down all that can be asked

    // The host's own.
    tick,    // a + 1 times
    advance, // by host_steps[a]
    flush,
    handler, // sets or removes the error handler
    observe,
};

constexpr std::size_t op_count = static_cast<std::size_t>(op::observe) + 1;

[[nodiscard]] std::string_view name_of(op what);

constexpr bool is_task(op what) {
    return what <= op::states;
}
constexpr bool is_combinator(op what) {
    return what >= op::all && what <= op::machine;
}
constexpr bool is_awaited(op what) {
    return what <= op::join;
}
constexpr bool is_host_only(op what) {
    return what >= op::tick;
}

struct node {
    op what = op::call;
    std::size_t a = 0;
    std::size_t b = 0;
    std::vector<node> children = {};
    int line = 0; ///< In the printed program.
};

[[nodiscard]] inline bool has_recurring_trigger(const node& code) {
    return code.what == op::skippable && code.b % 2 == 1 && code.children[1].what == op::event;
}

/// What the host does, in order. Then it destroys the scheduler.
struct program {
    std::vector<node> steps;
};

/// Makes any tree a valid program, by dropping or wrapping what is out of place, and numbers its lines.
[[nodiscard]] program well_formed(program any);

/// Prints it as C++, to be pasted into a test.
std::ostream& operator<<(std::ostream& out, const program& shown);

constexpr std::size_t pair_count = 2; // of flags, numbers, events, channels and so on
constexpr std::size_t bell_count = 6; // more than the lane has room for
constexpr std::size_t crowd_size = 70;
constexpr std::size_t most_scripts = 250; // later spawns do nothing
constexpr int most_scales = 6;            // later ones do nothing, so that the model's time stays exact
constexpr int most_states = 60;           // later states of a state machine wait for ever
constexpr int most_skips = 20;            // later ones do nothing, since skips inside skips multiply

/// Scopes 0 and 2 start in the scheduler, 1 in 0, and 3 in 1. Two more indices follow theirs.
constexpr std::size_t scope_count = 4;
constexpr std::size_t own_scope = 4;
constexpr std::size_t root_scope = 5; // stands for scope 0 where the scheduler will not do
constexpr std::array<std::size_t, scope_count> first_parents{root_scope, 0, root_scope, 1};

/// The host's holds. One more index means a local of the acting task.
constexpr std::size_t hold_count = 3;

struct span {
    int amount;
    bool in_frames; ///< Or else microseconds, at 60 frames a second.
};

/// 16,666 us is nearly a frame, and two of 8,336 us end just past a tick.
constexpr std::array<span, 12> lengths{{{1, true},
                                        {2, true},
                                        {3, true},
                                        {0, true},
                                        {6, true},
                                        {25'000, false},
                                        {10'000, false},
                                        {41'000, false},
                                        {16'666, false},
                                        {8'336, false},
                                        {-5'000, false},
                                        {300, true}}};
constexpr std::array<int, 6> half_speeds{2, 4, 1, 0, 3, 6};
constexpr std::array<int, 4> half_scales{1, 4, 3, 0};

/// In microseconds. 16,670 is taken for a frame, and 16,680 is not.
constexpr std::array<int, 10> host_steps{7'000,  16'670, 25'000, 0,       8'336,
                                         41'000, 1'000,  16'680, 100'000, 5'100'000};

/// Of the two semaphores.
constexpr std::array<int, pair_count> seats{2, 1};

constexpr int state_count = 3;

/// What the task of a state returns.
constexpr int state_after(int state, std::size_t b) {
    return b % 2 == 1 ? state : (state + 1) % state_count;
}

/// The element at an index that wraps round.
template <class Array>
constexpr auto& at(Array& items, std::size_t index) {
    return items[index % items.size()];
}

} // namespace property
