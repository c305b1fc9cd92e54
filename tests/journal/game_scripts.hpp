#pragma once

#include "generated_game.hpp"

// Plays the trees of a plan as saved scripts.

namespace whole_games {

struct lap;

/// One place in one script.
struct spot {
    const node& n;
    generated_game& g;
    unsigned kind;
    memory m;
    lap* within = nullptr; // the lap that a checkpoint here would end

    [[nodiscard]] spot part(std::size_t index, memory from) const {
        return {n.parts[index], g, kind, from, within};
    }

    /// For work that is no part of the lap around it.
    [[nodiscard]] spot apart() const { return {n, g, kind, m}; }

    [[nodiscard]] const char* path() const { return paths[n.number / 7 % paths.size()]; }
    [[nodiscard]] coframe::scope& held_scope() const { return g.saves.scope(paths[n.number % 3]); }
    [[nodiscard]] coframe::event<int>& signal() const { return n.number % 3 == 0 ? g.key : g.bell; }
    [[nodiscard]] coframe::saved_id& role() const { return g.w.cast[n.number % 4]; }
    [[nodiscard]] coframe::state_machine<int>& mood() const { return g.moods[n.number / 5 % 2]; }

    /// The name of an effect, or of a step that has steps inside.
    [[nodiscard]] std::string label() const {
        return g.plan.options.names_waits_apart ? n.name + '!' : n.name;
    }

    /// The effect that shows in the world's hash, with its order, its frame and all that the script knows.
    memory mark() const {
        return g.w.hash =
                   mix(mix(g.w.hash, m), static_cast<memory>(g.w.frame) * 1000 + static_cast<memory>(n.id));
    }
};

[[nodiscard]] coframe::task<> run_script(spot s);

/// Breaks the rule that the plan names.
[[nodiscard]] coframe::task<> run_slip(spot s);

} // namespace whole_games
