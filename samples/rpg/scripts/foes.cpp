#include "arena.hpp"

#include <algorithm>

namespace rpg {

namespace {

task<> lunge(journal& j, fighter& self, blow& coming) {
    co_await j.tween("wind up", self.advance, -0.12F, 450ms, ease::out_quad);
    coming.in_reach = true;
    co_await j.tween("lunge", self.advance, 1.0F, 450ms, ease::in_cubic);
}

/// Only the first press counts, so drumming on the key is no defence.
task<> parry(journal& j, game& g, blow& coming) {
    co_await j.restartable("parry", press(g, button::confirm));
    coming.met = coming.in_reach ? guard::parried : guard::too_soon;
}

task<> attack(journal& j, game& g, fighter& self) {
    blow coming;
    const showing shown{g.props.incoming, coming};
    co_await coframe::alongside(lunge(j, self, coming), parry(j, g, coming));
    co_await land_blow(j, g, self, wren, coming.met == guard::parried);
}

task<> act(journal& j, game& g, arena& ring, std::size_t foe) {
    fighter& self = g.state.fighters.at(foe);
    const bool dawdles =
        co_await j.step("dawdles", [&] { return self.slowed_rounds > 0 && self.slowed_rounds % 2 == 0; });
    if (dawdles)
        co_await pop_up(j, g, foe, "...");
    else
        co_await attack(j, g, self);
    co_await j.step("wear off", [&] {
        self.slowed_rounds = std::max(self.slowed_rounds - 1, 0);
        ring.update_speed(foe);
    });
}

task<> perish(journal& j, game& g, std::size_t foe) {
    fighter& self = g.state.fighters.at(foe);
    co_await j.tween("fade", self.opacity, 0.0F, 500ms);
    co_await j.step("leave", [&] {
        g.tell(fighter_names.at(foe) + std::string(" is gone."));
        self.present = false;
    });
}

task<> nothing_to_do() {
    co_return;
}

} // namespace

task<> foes_turn(journal& j, game& g, arena& ring, std::size_t foe) {
    const bool can_act = co_await j.step(
        "can act", [&] { return g.state.fighters.at(foe).present && g.state.fighters[wren].hp > 0; });
    if (!can_act) co_return;
    co_await j.step("act", [&](journal& own) { return ring.time_of(foe).run(act(own, g, ring, foe)); });
}

task<> dismiss(journal& j, game& g, arena& ring, std::size_t foe) {
    co_await j.step("dismiss", [&](journal& own) {
        // Only the last step of perish changes this, and a replay never comes here once that is done.
        if (!g.state.fighters.at(foe).present) return nothing_to_do();
        return ring.time_of(foe).run(perish(own, g, foe));
    });
    ring.see_off(foe);
}

} // namespace rpg
