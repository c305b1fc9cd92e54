#include "scripts.hpp"

namespace rpg {

void define_scripts(game& g) {
    g.saves.define("story", [&g] { return story(g); });
    g.saves.define("patrol", [&g](std::size_t who) { return patrol(g.state, who); });
    g.saves.define("lamp quest", [&g] { return lamp_quest(g); });
    g.overlays = {pause_menu, show_notice};
}

} // namespace rpg
