#include "keyboard.hpp"

namespace rpg {

namespace {

buttons button_of(SDL_Keycode key) {
    constexpr std::pair<SDL_Keycode, buttons> bindings[]{
        {SDLK_UP, button::up},         {SDLK_w, button::up},           {SDLK_DOWN, button::down},
        {SDLK_s, button::down},        {SDLK_LEFT, button::left},      {SDLK_a, button::left},
        {SDLK_RIGHT, button::right},   {SDLK_d, button::right},        {SDLK_z, button::confirm},
        {SDLK_SPACE, button::confirm}, {SDLK_RETURN, button::confirm}, {SDLK_KP_ENTER, button::confirm},
        {SDLK_x, button::back},        {SDLK_BACKSPACE, button::back}, {SDLK_ESCAPE, button::pause},
        {SDLK_p, button::pause}};
    for (const auto& [bound, meaning] : bindings)
        if (bound == key) return meaning;
    return 0;
}

} // namespace

void keyboard::handle(const SDL_Event& event) {
    if (event.type == SDL_KEYUP) down_.erase(event.key.keysym.sym);
    if (event.type == SDL_KEYDOWN && event.key.repeat == 0) {
        down_.insert(event.key.keysym.sym);
        pressed_ |= button_of(event.key.keysym.sym);
    }
}

controls keyboard::read() {
    controls now{.pressed = std::exchange(pressed_, 0)};
    for (const SDL_Keycode key : down_) now.held |= button_of(key);
    return now;
}

bool is_press_of(const SDL_Event& event, SDL_Keycode key) {
    return event.type == SDL_KEYDOWN && event.key.repeat == 0 && event.key.keysym.sym == key;
}

} // namespace rpg
