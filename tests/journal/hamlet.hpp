#pragma once

#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <sstream>
#include <string>
#include <vector>

// A game with no scripts yet, for the tests of saved_scripts as a whole.

namespace hamlet {

using namespace std::chrono_literals;
using coframe::frames;
using coframe::hold;
using coframe::journal;
using coframe::journal_error;
using coframe::saved_id;
using coframe::task;
using nlohmann::json;

struct world {
    int frame = 0;
    int gold = 0;
    float x = 0;
    std::string text;
    std::string log;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(world, frame, gold, x, text, log)
};

/// The problems' kinds, as in "not_saved failed".
inline std::string kinds_of(const std::vector<coframe::load_problem>& problems) {
    std::string kinds;
    for (const coframe::load_problem& problem : problems) {
        const std::string line = to_string(problem);
        kinds += (kinds.empty() ? "" : " ") + line.substr(0, line.find(' '));
    }
    return kinds;
}

struct game {
    game() { saves.keep("world", w); }

    void play(int count) {
        for (; count > 0; --count) {
            ++w.frame;
            scripts.tick();
        }
    }

    void note(const std::string& what) { w.log += what + '@' + std::to_string(w.frame) + ' '; }

    /// Through text. Gives the problems' kinds.
    std::string load(const json& file) { return kinds_of(saves.load(std::istringstream{file.dump()})); }

    world w;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

} // namespace hamlet
