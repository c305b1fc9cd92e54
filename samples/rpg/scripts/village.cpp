#include "logic/maps.hpp"
#include "rules.hpp"
#include "scripts.hpp"

namespace rpg {

namespace {

/// A compass letter is a step, and a dot is a second's rest. No route enters a dead end, where it could shut
/// Wren in.
constexpr std::array<std::string_view, cast_size> routes{"", "..ww..nnn...sss.ee", "...eeen...swww",
                                                         ".ssse.......wnnn"};

task<> buy_a_bun(game& g) {
    const char* tam = person_names[baker];
    const bool wanted = co_await ask(
        g, "buy a bun", tam, "Nobody ever beat a monster on an empty stomach. Honey bun? Only 15 gold.");
    if (!wanted) co_return co_await say(g, tam, "Suit yourself. They won't be warm for ever.");

    if (!journal::once("count coins", [&] { return g.state.gold >= bun_price; }))
        co_return co_await say(
            g, tam, "That purse is too light. There may be a chest behind my house. I couldn't say.");

    journal::once("take bun", [&] { ++g.state.buns; });
    co_await add_gold(g, -bun_price);
    co_await say(g, tam, "Baked in the dark, so don't look at it too closely.");
}

task<> wander(game& g) {
    for (int visits = journal::restore(0);; journal::checkpoint(++visits)) {
        co_await journal::step("explore", explore(g, cave_mouth.y));
        const hold locked = g.input.block("deciding");
        const bool ready = co_await ask(g, "go in", "", "Cold air breathes out of the Hollow. Go in?");
        if (ready) co_return co_await fade_out(g);
        co_await take_step(g.state, wren, south, 200ms);
    }
}

} // namespace

task<> patrol(world& w, std::size_t who) {
    constexpr std::array compass{north, south, west, east};
    const std::string_view route = routes.at(who);
    if (route.empty()) throw std::runtime_error("only villagers patrol");
    for (std::size_t leg = journal::restore(std::size_t{0});; journal::checkpoint(leg)) {
        const char next = route[leg % route.size()];
        bool moved = false;
        if (next != '.')
            moved = co_await take_step(w, who, compass.at(std::string_view("nswe").find(next)), 400ms);
        if (!moved) co_await 1s;
        if (moved || next == '.') ++leg;
    }
}

task<> talk(game& g, std::size_t who) {
    g.begins_a_scene = true;
    // The patrol stands still while this hold lives, and then goes on with what was left of its wait.
    const hold stopped = g.saves.scope(scope_of_villager(who)).pause();
    const showing turned{g.props.listener, who};
    const char* name = person_names.at(who);
    journal::once("greet", [&] { g.state.people.at(who).has_news = false; });
    if (who == baker) co_await buy_a_bun(g);
    if (who == elder) {
        // The side quest came after the first release, whose saves may be in the middle of her next line.
        const bool knows_of_lamps = co_await journal::patched("lamps");
        if (knows_of_lamps) {
            const bool reported = co_await report_lamps(g);
            if (reported) co_return;
        }
        co_await say(
            g, name,
            "An hourglass charm makes time run thick around one foe. It will miss every other turn.");
        co_await say(g, name, "The Hollow is straight up the north path. Mind your head.");
    }
    if (who == fisher) {
        co_await say(g, name, "Fighting's like fishing: it's all in the moment.");
        co_await say(g, name, "Press Z just as something lunges at you, and you'll take half the knock.");
    }
}

task<> village(game& g) {
    // A version 1 save from the village is past this point, and brings its own patrols.
    const bool is_new = co_await journal::patched("patrols");
    if (is_new) {
        journal::once("patrols", [&] {
            for (const std::size_t who : {elder, baker, fisher})
                g.saves.spawn(scope_of_villager(who), "patrol", who);
        });
    }
    co_await wander(g);
    journal::once("leave", [&] { g.saves.close(village_scope); });
}

} // namespace rpg
