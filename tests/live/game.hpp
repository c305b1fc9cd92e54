#pragma once

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

namespace live {

/// What the host shares with its plug-ins.
struct game {
    game() {
        saves.keep("frame", frame);
        saves.keep("gold", gold);
        saves.keep("log", log);
    }

    void play(int frames) {
        for (; frames > 0; --frames) {
            ++frame;
            scripts.tick();
        }
    }

    int frame = 0;
    int gold = 0;
    std::string log;
    std::string text;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

} // namespace live
