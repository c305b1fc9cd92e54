#pragma once

#include "logic/controls.hpp"

#include <SDL.h>

#include <set>

namespace rpg {

/// Turns keys into buttons. It keeps a press until a frame reads it, so that none is lost or doubled at any
/// refresh rate.
class keyboard {
public:
    void handle(const SDL_Event& event);
    [[nodiscard]] controls read();

private:
    std::set<SDL_Keycode> down_;
    buttons pressed_ = 0;
};

/// Whether this event is that key going down, and not repeating.
[[nodiscard]] bool is_press_of(const SDL_Event& event, SDL_Keycode key);

} // namespace rpg
