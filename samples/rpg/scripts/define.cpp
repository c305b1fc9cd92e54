#include "scripts.hpp"

namespace rpg {

void define_scripts(game& g) {
    g.saves.define("story", [&g](journal& j) { return story(j, g); });
    g.saves.define("patrol", [&g](journal& j, std::size_t who) { return patrol(j, g.state, who); });
    g.saves.define("lamp quest", [&g](journal& j) { return lamp_quest(j, g); });
    g.overlays = {pause_menu, show_notice};
}

} // namespace rpg
