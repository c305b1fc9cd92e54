#include "arena.hpp"
#include "rules.hpp"

namespace rpg {

namespace {

using move_and_target = std::pair<std::size_t, std::size_t>;

/// No fighter changes while the player thinks, so this may read them freely.
task<move_and_target> pick_move(game& g) {
    const world& w = g.state;
    menu moves{
        .items = {"Strike", "Charm", "Bun"},
        .hints = {"Swing the lamplighter's staff.",
                  w.charms > 0 ? "Slow one foe: it misses three of six turns." : "No charms left.",
                  w.buns > 0 ? "Eat a honey bun for " + std::to_string(bun_hp) + " HP." : "No buns left."}};
    menu foes;
    for (const std::size_t foe : {queen, upper_gloom, lower_gloom}) {
        if (!w.fighters.at(foe).present) continue;
        foes.items.emplace_back(fighter_names.at(foe));
        foes.targets.push_back(foe);
    }
    if (foes.items.empty()) throw std::runtime_error("the battle has no foes");

    for (moves.cursor = journal::restore(move::strike);; journal::checkpoint(moves.cursor)) {
        const std::optional<std::size_t> picked = co_await choose(g, moves);
        moves.cursor = picked.value_or(move::strike);
        if (picked == move::bun && w.buns > 0) co_return {move::bun, wren};
        if (picked == move::strike || (picked == move::charm && w.charms > 0)) {
            std::optional<std::size_t> target = 0;
            foes.cursor = 0;
            if (foes.items.size() > 1) target = co_await choose(g, foes);
            if (target) co_return {*picked, foes.targets.at(*target)};
        }
    }
}

task<> strike(game& g, arena& ring, std::size_t foe) {
    fighter& hero = g.state.fighters[wren];
    ring.aim_at(foe);
    co_await tween(hero.advance, 1.0F, 400ms, ease::in_back);
    co_await land_blow(g, hero, foe, false);
    if (journal::once("beaten", [&] { return g.state.fighters.at(foe).hp == 0; }))
        co_await dismiss(g, ring, foe);
}

task<> cast_charm(game& g, arena& ring, std::size_t foe) {
    journal::once("slow", [&] {
        --g.state.charms;
        g.state.fighters.at(foe).slowed_rounds = charm_rounds;
        ring.update_speed(foe);
        g.tell(fighter_names.at(foe) + std::string(" is slowed."));
    });
    co_await pop_up(g, foe, "Slow");
}

task<> eat_bun(game& g) {
    journal::once("eat", [&] { --g.state.buns; });
    co_await change_hp(g, wren, bun_hp);
}

} // namespace

task<> wrens_turn(game& g, arena& ring) {
    const move_and_target picked = co_await journal::step("pick", pick_move(g));
    if (picked.first == move::strike) co_await strike(g, ring, picked.second);
    if (picked.first == move::charm) co_await cast_charm(g, ring, picked.second);
    if (picked.first == move::bun) co_await eat_bun(g);
}

} // namespace rpg
