#include "game.hpp"

#include "maps.hpp"
#include "world_json.hpp"

namespace rpg {

namespace {

task<> offer_pause_menu(game& g) {
    for (;;) {
        const buttons keys = co_await g.pressed;
        if ((keys & button::pause) != 0) co_await g.overlays.pause_menu(g);
    }
}

task<> ambience(float& turn) {
    for (;;) co_await coframe::animate(std::chrono::seconds(8), [&](float t) { turn = t; });
}

} // namespace

game::game(coframe::scheduler& scheduler, narrator listener, script_code code)
    : state(new_world()), narrate(std::move(listener)), decoration(scheduler.make_scope("decoration")),
      notices(scheduler.make_scope("notices")), saves(scheduler), menus(scheduler.make_scope("menus")) {
    on_worker = [this](std::function<void()> work) {
        worker = std::async(std::launch::async, std::move(work));
    };
    saves.set_release("3");
    saves.keep("world", state);
    saves.keep("lamps", lamps);
    code(*this);

    menus.spawn(offer_pause_menu(*this));
    decoration.spawn(ambience(props.ambience));
}

void game::begin_frame(controls player) {
    ++state.frame;
    begins_a_scene = false;
    held = player.held | player.pressed;
    if (player.pressed != 0) pressed.notify(player.pressed);
}

} // namespace rpg
