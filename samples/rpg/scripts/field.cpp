#include "scripts.hpp"

namespace rpg {

namespace {

/// Where the held buttons take or turn Wren, if that changes anything. Two buttons take turns.
std::optional<tile> wanted_way(const game& g) {
    const person& hero = g.state.people[wren];
    std::optional<tile> free;
    std::optional<tile> blocked;
    for (const auto& [key, way] : directions) {
        if ((g.steering() & key) == 0) continue;
        if (!g.state.is_free(hero.at + way))
            blocked = way;
        else if (!free || way != hero.facing)
            free = way;
    }
    if (free) return free;
    return blocked == hero.facing ? std::nullopt : blocked;
}

/// A way to walk, or nothing for the confirm button.
task<std::optional<tile>> next_move(game& g) {
    const auto move =
        co_await race(press(g, "act", button::confirm), until([&] { return wanted_way(g).has_value(); }));
    if (move.index() == 0) co_return std::nullopt;
    co_return wanted_way(g);
}

task<> open_chest(game& g, tile chest) {
    journal::once("open", [&] {
        g.state.map().set(chest, 'o');
        g.decoration.spawn(coin_fountain(g.props.coins, chest.position()));
    });
    co_await add_gold(g, 30);
    co_await say(g, "", "Wren finds 30 gold!");
}

task<> look_ahead(game& g) {
    const tile ahead = g.state.people[wren].ahead();
    const auto villager = journal::once("who", [&] { return g.state.villager_at(ahead); });
    const char thing = journal::once("what", [&] { return g.state.map().at(ahead); });
    if (villager) co_await talk(g, *villager);
    if (thing == 'c') co_await open_chest(g, ahead);
    if (thing == 'l') co_await trim_lamp(g, ahead);
    if (thing == 'L') co_await say(g, "", "The great lantern is cold. It smells of moth.");
}

} // namespace

task<bool> take_step(world& w, std::size_t who, tile way, std::chrono::milliseconds length) {
    person& walker = w.people.at(who);
    const bool moves = journal::once("claim", [&] {
        walker.facing = way;
        if (!w.is_free(walker.ahead())) return false;
        walker.at = walker.ahead();
        return true;
    });
    if (moves) co_await tween(walker.shown, walker.at.position(), length);
    co_return moves;
}

task<> explore(game& g, int goal_row) {
    for (int moves = journal::restore(0);; journal::checkpoint(++moves)) {
        const std::optional<tile> way = co_await journal::restartable("input", next_move(g));
        const hold locked = g.input.block(way ? "walking" : "talking");
        if (way)
            co_await take_step(g.state, wren, *way, 200ms);
        else
            co_await look_ahead(g);

        if (journal::once("arrived", [&] { return g.state.people[wren].at.y <= goal_row; })) co_return;
    }
}

} // namespace rpg
