#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// The scripts of a generated game, as trees.

namespace whole_games {

enum class op : std::uint8_t {
    // clang-format off
    // Effects
    effect, notify, toggle, send, wake, go, spawn, cancel, set_paused, set_speed, skip, close, failure,
    // Waits
    wait, tween, animate, other_tween, listen, hear_horn, take_loot, until, receive, next_frame, opened, queue,
    changed, ended, patched, restartable, doomed, bare_branches, clock,
    // Those with parts
    sequence, choice, all, race, alongside, timeout, while_true, skippable, attempt, outcome, inner, elsewhere,
    own_scope, pause, scale, acquire, block, guard, subscribe, child, fiber, repeat, endless, machine, states,
    credit,
    // Those that stand only in certain places
    laps, checkpoint, slip, nothing,
    // clang-format on
};

/// The ways to break a rule of saved scripts.
enum class slip : std::uint8_t {
    // clang-format off
    none, effect_outside, decision_outside, plain_script, spawn_outside, pause_outside, host_pause, host_gate,
    hold_ended_in_step, hold_taken_in_step, adding_animate, long_subscription, hold_on_closed_scope,
    gate_taken_in_step, gate_ended_in_step, skip_outside, cancel_outside, notify_outside, send_outside,
    speed_outside, seat_outside, go_outside, wake_outside, bare_completion, completion_in_step, own_machine,
    tweened_local, local_of_laps, unkept_channel, unknown_type,
    count,
    // clang-format on
};

struct node {
    op what;
    std::string name; // of its wait or its effect
    bool is_plain;    // its wait has no name, and its effect is a `once`
    int id;
    unsigned number; // decides all else
    std::vector<node> parts;
};

struct plan_options {
    slip broken = slip::none;
    bool has_fibers = true; // a rewindable world refuses them

    /// Otherwise two names serve all waits and all effects. Only with this can a script drop its names.
    bool names_waits_apart = false;
};

struct game_plan {
    explicit game_plan(std::uint32_t from_seed, plan_options how = {});

    std::uint32_t seed;
    plan_options options;
    std::vector<node> kinds;          // each spawns only later ones
    std::uint32_t muted_inputs = 0;   // a bit for each sort of the host's input
    unsigned first_scripts = 0b1111U; // a bit for each kind that the game starts with
};

/// The same scripts with no names on their waits.
[[nodiscard]] game_plan without_names(game_plan plan);

/// A plan that is as small as can be found, and of which `is_faulty` still holds.
[[nodiscard]] game_plan shrunk(game_plan plan, const std::function<bool(const game_plan&)>& is_faulty);

[[nodiscard]] std::string to_string(const game_plan& plan);

} // namespace whole_games
