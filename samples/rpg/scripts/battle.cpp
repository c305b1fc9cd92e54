#include "arena.hpp"
#include "rules.hpp"

namespace rpg {

namespace {

using ending = bool (*)(const world&);

task<> call_glooms(journal& j, game& g, arena& ring) {
    for (const std::size_t gloom : {upper_gloom, lower_gloom}) {
        co_await j.step("call", [&] {
            g.state.fighters.at(gloom) = a_gloom;
            g.state.fighters.at(gloom).opacity = 0;
            ring.admit(gloom);
        });
        co_await j.tween("ooze in", g.state.fighters.at(gloom).opacity, 1.0F, 350ms, ease::out_quad);
    }
}

task<> come_round(journal& j, game& g) {
    co_await say(j, g, "",
                 "Wren sees stars. Half her gold rolls away into the dark... but she gets back up.");
    const int lost = co_await j.step("half", [&] { return g.state.gold / 2; });
    co_await add_gold(j, g, -lost);
    co_await change_hp(j, g, wren, g.state.fighters[wren].max_hp);
}

task<> rounds(journal& j, game& g, arena& ring, ending done) {
    for (int round = j.restore(1);; j.checkpoint(++round)) {
        co_await wrens_turn(j, g, ring);
        const bool over = co_await j.step("over", [&] { return done(g.state); });
        if (over) co_return;

        for (const std::size_t foe : {upper_gloom, lower_gloom, queen}) co_await foes_turn(j, g, ring, foe);
        const bool fainted = co_await j.step("fainted", [&] { return g.state.fighters[wren].hp == 0; });
        if (fainted) co_await come_round(j, g);
    }
}

task<> fight_until(journal& j, game& g, arena& ring, ending done) {
    co_await j.step("fight", [&](journal& own) { return rounds(own, g, ring, done); });
}

} // namespace

task<> ambush(journal& j, game& g) {
    const coframe::hold locked = g.input.block("battle");
    fighter& hero = g.state.fighters[wren];
    co_await say(j, g, "", "Something drips from the roof. Then it blinks.");
    co_await fade_out(j, g);
    {
        arena ring(g);
        co_await fade_in(j, g);
        co_await call_glooms(j, g, ring);
        co_await say(j, g, "", "When a foe lunges, press Z to parry. Too soon is no good!");
        co_await fight_until(j, g, ring, [](const world& w) {
            return !w.fighters[upper_gloom].present && !w.fighters[lower_gloom].present;
        });
        co_await add_gold(j, g, 12);
        co_await j.step("rest", [&] { hero.hp = hero.max_hp; });
        co_await j.tween("recover", hero.shown_hp, hero.max_hp, 300ms);
        co_await say(j, g, "", "Two puddles and 12 gold. Wren catches her breath.");
        co_await fade_out(j, g);
    }
    co_await fade_in(j, g);
}

/// The boss's phases are simply the paragraphs of her script.
task<> queens_battle(journal& j, game& g) {
    const coframe::hold locked = g.input.block("battle");
    const char* name = fighter_names[queen];
    fighter& boss = g.state.fighters[queen];
    co_await say(j, g, name, "Your flame? I found it outdoors, all alone. It is mine now.");
    co_await fade_out(j, g);
    co_await j.step("enter", [&] { boss = the_queen; });
    arena ring(g);
    co_await fade_in(j, g);
    co_await fight_until(j, g, ring, [](const world& w) { return w.fighters[queen].hp <= queen_worried_hp; });

    co_await say(j, g, name, "You have creased my wing! Darlings, come and be sticky at her.");
    co_await call_glooms(j, g, ring);
    co_await fight_until(j, g, ring, [](const world& w) { return w.fighters[queen].hp <= queen_furious_hp; });

    co_await j.step("fury", [&] {
        boss.furious = true;
        boss.power += 5;
        ring.update_speed(queen);
    });
    co_await say(j, g, name, "ENOUGH! If I can't keep the light, nobody shall see by it!");
    co_await fight_until(j, g, ring, [](const world& w) { return !w.fighters[queen].present; });

    for (const std::size_t gloom : {upper_gloom, lower_gloom}) co_await dismiss(j, g, ring, gloom);
    co_await say(j, g, "", "The Queen hiccups and flees. The flame drifts down and settles on Wren's staff.");
    co_await fade_out(j, g);
}

} // namespace rpg
