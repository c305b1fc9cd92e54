#pragma once

// What the tests of rewinding share. No assertion may stand inside with(), since the framework allocates.

#include "support/child_process.hpp"
#include "support/stage.hpp"

#include <coframe/rewind.hpp>

inline constexpr rewind_options one_mebibyte{.capacity = 1 << 20};

/// Too long for a string to hold without allocating.
inline constexpr const char* long_text = "the bridge gave way under the cart, with all the apples on it";

inline bool mentions(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

template <class Game>
void tick(rewindable<Game>& world, int times = 1) {
    world.with([&](Game& game) {
        for (int i = 0; i < times; ++i) game.scripts.tick();
    });
}

/// A small game for the tests of what else a program has.
struct inn {
    int gold = 0;
    std::string name = long_text;
    std::vector<std::string> bag;
    event<> bell;
    scheduler scripts;
    script_handle<> errand;
};

/// Saves, makes the change, and goes back. Then it overwrites whatever the restore has freed.
template <class Game, class Change>
void do_and_undo(rewindable<Game>& world, Change change) {
    rewind_point before;
    world.save(before);
    world.with(change);
    world.restore(before);
    world.with([](Game&) {
        std::vector<std::string> litter;
        for (std::size_t size = 16; size < 700; size += 8) litter.emplace_back(size, '#');
    });
}

#ifdef COFRAME_HAS_CHILD_PROCESS
/// What the action prints before it aborts, or else "no abort".
inline std::string last_words(const std::function<void()>& action) {
    const child_outcome outcome = in_child_process(action);
    return outcome.aborted ? outcome.printed : "no abort";
}
#endif
