#include "scripts.hpp"

namespace rpg {

game::game(coframe::scheduler& scheduler, world start, journal_shelf progress, narrator listener)
    : state(std::move(start)), journals(std::move(progress)), narrate(std::move(listener)),
      menus(scheduler.make_scope("menus")), notices(menus.make_scope("notices")),
      world_time(scheduler.make_scope("world")), cutscene(world_time.make_scope("cutscene")) {
    menus.spawn(pause_menu(*this));
    world_time.spawn("story", saved("story", [this](journal& j) { return story(j, *this); }));
    world_time.spawn("ambience", go_round(props.ambience, 8s));
}

void game::begin_frame(controls player) {
    ++state.frame;
    held = player.held | player.pressed;
    if (player.pressed != 0) pressed.notify(player.pressed);
}

} // namespace rpg
