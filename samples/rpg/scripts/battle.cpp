#include "arena.hpp"
#include "rules.hpp"

namespace rpg {

namespace {

using ending = bool (*)(const world&);

task<> call_glooms(game& g, arena& ring) {
    for (const std::size_t gloom : {upper_gloom, lower_gloom}) {
        journal::once("call", [&] {
            g.state.fighters.at(gloom) = a_gloom;
            g.state.fighters.at(gloom).opacity = 0;
            ring.admit(gloom);
        });
        co_await tween(g.state.fighters.at(gloom).opacity, 1.0F, 350ms, ease::out_quad);
    }
}

task<> come_round(game& g) {
    co_await say(g, "", "Wren sees stars. Half her gold rolls away into the dark... but she gets back up.");
    const int lost = journal::once("half", [&] { return g.state.gold / 2; });
    co_await add_gold(g, -lost);
    co_await change_hp(g, wren, g.state.fighters[wren].max_hp);
}

task<> rounds(game& g, arena& ring, ending done) {
    for (int round = journal::restore(1);; journal::checkpoint(++round)) {
        co_await wrens_turn(g, ring);
        if (journal::once("over", [&] { return done(g.state); })) co_return;

        for (const std::size_t foe : {upper_gloom, lower_gloom, queen}) co_await foes_turn(g, ring, foe);
        if (journal::once("fainted", [&] { return g.state.fighters[wren].hp == 0; })) co_await come_round(g);
    }
}

task<> fight_until(game& g, arena& ring, ending done) {
    return journal::step("fight", rounds(g, ring, done));
}

} // namespace

task<> ambush(game& g) {
    const hold locked = g.input.block("battle");
    fighter& hero = g.state.fighters[wren];
    co_await say(g, "", "Something drips from the roof. Then it blinks.");
    co_await fade_out(g);
    {
        arena ring(g);
        co_await fade_in(g);
        co_await call_glooms(g, ring);
        co_await say(g, "", "When a foe lunges, press Z to parry. Too soon is no good!");
        co_await fight_until(g, ring, [](const world& w) {
            return !w.fighters[upper_gloom].present && !w.fighters[lower_gloom].present;
        });
        co_await add_gold(g, 12);
        journal::once("rest", [&] { hero.hp = hero.max_hp; });
        co_await tween(hero.shown_hp, hero.max_hp, 300ms);
        co_await say(g, "", "Two puddles and 12 gold. Wren catches her breath.");
        co_await fade_out(g);
    }
    co_await fade_in(g);
}

/// The boss's phases are simply the paragraphs of her script.
task<> queens_battle(game& g) {
    const hold locked = g.input.block("battle");
    const char* name = fighter_names[queen];
    fighter& boss = g.state.fighters[queen];
    co_await say(g, name, "Your flame? I found it outdoors, all alone. It is mine now.");
    co_await fade_out(g);
    journal::once("enter", [&] { boss = the_queen; });
    arena ring(g);
    co_await fade_in(g);
    co_await fight_until(g, ring, [](const world& w) { return w.fighters[queen].hp <= queen_worried_hp; });

    co_await say(g, name, "You have creased my wing! Darlings, come and be sticky at her.");
    co_await call_glooms(g, ring);
    co_await fight_until(g, ring, [](const world& w) { return w.fighters[queen].hp <= queen_furious_hp; });

    journal::once("fury", [&] {
        boss.furious = true;
        boss.power += 5;
        ring.update_speed(queen);
    });
    co_await say(g, name, "ENOUGH! If I can't keep the light, nobody shall see by it!");
    co_await fight_until(g, ring, [](const world& w) { return !w.fighters[queen].present; });

    for (const std::size_t gloom : {upper_gloom, lower_gloom}) co_await dismiss(g, ring, gloom);
    co_await say(g, "", "The Queen hiccups and flees. The flame drifts down and settles on Wren's staff.");
    co_await fade_out(g);
}

} // namespace rpg
