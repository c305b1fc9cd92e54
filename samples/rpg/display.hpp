#pragma once

#include "live/live_editor.hpp"
#include "view/view.hpp"

#include <sample_inspector/inspector.hpp>

namespace rpg {

/// The game's picture with the inspector over it, in a window or in memory.
struct display {
    display(samples::screen& target, bool inspecting) : picture(target.renderer()), inspector(target) {
        inspector.set_open(inspecting);
    }

    void draw(session& playing, float alpha, const live_editor* live) {
        picture.draw(playing.previous(), playing.state(), playing.props(), alpha);
        inspector.draw(playing.scripts(), {{"input", &playing.current().input}});
        if (live != nullptr) picture.draw(live->status()); // last, so that nothing hides an error
    }

    view picture;
    samples::inspector inspector;
};

} // namespace rpg
