#include "arena.hpp"

#include <algorithm>

namespace rpg {

namespace {

task<> lunge(fighter& self, blow& coming) {
    co_await tween(self.advance, -0.12F, 450ms, ease::out_quad);
    coming.in_reach = true;
    co_await tween(self.advance, 1.0F, 450ms, ease::in_cubic);
}

/// Only the first press counts, so drumming on the key is no defence.
task<> parry(game& g, blow& coming) {
    co_await press(g, "parry", button::confirm);
    coming.met = coming.in_reach ? guard::parried : guard::too_soon;
}

task<> attack(game& g, fighter& self) {
    blow coming;
    const showing shown{g.props.incoming, coming};
    co_await alongside(lunge(self, coming), parry(g, coming));
    co_await land_blow(g, self, wren, coming.met == guard::parried);
}

task<> act(game& g, arena& ring, std::size_t foe) {
    fighter& self = g.state.fighters.at(foe);
    const bool dawdles =
        journal::once("dawdles", [&] { return self.slowed_rounds > 0 && self.slowed_rounds % 2 == 0; });
    if (dawdles)
        co_await pop_up(g, foe, "...");
    else
        co_await attack(g, self);
    journal::once("wear off", [&] {
        self.slowed_rounds = std::max(self.slowed_rounds - 1, 0);
        ring.update_speed(foe);
    });
}

task<> perish(game& g, std::size_t foe) {
    fighter& self = g.state.fighters.at(foe);
    co_await tween(self.opacity, 0.0F, 500ms);
    journal::once("leave", [&] {
        g.tell(fighter_names.at(foe) + std::string(" is gone."));
        self.present = false;
    });
}

task<> nothing_to_do() {
    co_return;
}

} // namespace

task<> foes_turn(game& g, arena& ring, std::size_t foe) {
    const bool can_act = journal::once(
        "can act", [&] { return g.state.fighters.at(foe).present && g.state.fighters[wren].hp > 0; });
    if (!can_act) co_return;
    co_await journal::step("act", ring.time_of(foe).run(act(g, ring, foe)));
}

task<> dismiss(game& g, arena& ring, std::size_t foe) {
    co_await journal::step("dismiss", [&] {
        // Only the end of perish changes this, and a replay never comes here once that is done.
        if (!g.state.fighters.at(foe).present) return nothing_to_do();
        return ring.time_of(foe).run(perish(g, foe));
    });
    ring.see_off(foe);
}

} // namespace rpg
