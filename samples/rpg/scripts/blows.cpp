#include "arena.hpp"
#include "logic/noise.hpp"

#include <algorithm>

namespace rpg {

task<> pop_up(game& g, std::size_t over, std::string_view text, bool hurts) {
    popup number{over, std::string(text), hurts};
    const showing shown{g.props.number, number};
    co_await animate(500ms, [&](float t) { number.age = t; });
}

task<> change_hp(game& g, std::size_t who, int change) {
    fighter& self = g.state.fighters.at(who);
    const std::string amount = std::to_string(std::abs(change));
    journal::once("change hp", [&] {
        self.hp = std::clamp(self.hp + change, 0, self.max_hp);
        g.tell(fighter_names.at(who) + std::string(change > 0 ? " heals " : " takes ") + amount +
               ", and has " + std::to_string(self.hp) + " HP.");
    });
    co_await pop_up(g, who, amount, change < 0);
    co_await tween(self.shown_hp, self.hp, 300ms);
}

task<> land_blow(game& g, fighter& attacker, std::size_t target, bool parried) {
    const int roll = journal::once("roll", [&] { return attacker.power + noise(g.state.frame, 0, 3); });
    const int damage = parried ? roll / 2 : roll;
    co_await all(change_hp(g, target, -damage), tween(attacker.advance, 0.0F, 400ms, ease::in_out_quad));
}

} // namespace rpg
