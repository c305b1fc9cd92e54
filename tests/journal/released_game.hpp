#pragma once

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <string>

// The game of the kept saves. Its named scripts and its input may not change: they stand for a game that has
// shipped, and the files for the saves that its players have.

namespace released {

struct world {
    int now = 0;
    int gold = 0;
    float x = 0, y = 0, z = 0, glow = 0;
    std::string log;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(world, now, gold, x, y, z, glow, log)
};

struct game {
    /// Keeps its values, and defines no script.
    game();

    /// Defines every kind with the scripts of release 1.1, in which each wait is a named step.
    void define_named();

    /// Defines every kind with the same scripts as release 1.2 has them, with no name on a wait. It adds the
    /// juggler, whom the games of version 2 have from `ensure`.
    void define_plain();

    /// Gives the input of each frame up to that one, and ticks.
    void play_to(int frame);

    void note(const std::string& what) { w.log += what + '@' + std::to_string(w.now) + ' '; }

    static constexpr int last_frame = 60;

    world w;
    coframe::event<int> hit;
    coframe::event<bool> answer;
    coframe::event<> bell;
    coframe::channel<int> post;
    coframe::gate door;
    coframe::semaphore forge{1};
    coframe::state_machine<int> mood{0};
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

} // namespace released
