#include "scripts.hpp"

// The side quest. The village stands still while Wren trims a lamp or reports to the elder, and the quest
// with it. So each of its events comes while it is paused, and a save made then must remember that it came.

namespace rpg {

namespace {

constexpr int lamps_in_the_village = 4;

} // namespace

task<> lamp_quest(game& g) {
    auto trimmed = g.lamp_trimmed.subscribe();
    for (int lit = 1; lit <= lamps_in_the_village; ++lit) {
        const tile lamp = co_await journal::step("lamp", trimmed);
        co_await 300ms;
        journal::once("flare", [&] {
            g.state.village.set(lamp, 'I');
            g.announce("Lamps: " + std::to_string(lit) + " of " + std::to_string(lamps_in_the_village));
        });
    }
    journal::once("all lit", [&] {
        g.lamps = errand::lit;
        g.state.people[elder].has_news = true;
    });

    co_await g.lamps_reported;
    journal::once("reward", [&] {
        g.lamps = errand::rewarded;
        ++g.state.charms;
        g.tell("Wren gets an hourglass charm.");
        g.announce("An hourglass charm!");
    });
}

task<> trim_lamp(game& g, tile lamp) {
    const bool is_first = journal::once("first lamp", [&] {
        if (g.lamps != errand::unknown) return false;
        g.lamps = errand::trimming;
        g.saves.spawn(village_scope, "lamp quest");
        return true;
    });
    if (is_first)
        co_await say(g, "", "This lamp is choked with soot. Maud would like to see all four shine.");

    const hold still = g.saves.scope(village_scope).pause();
    journal::once("trim", [&] {
        g.state.village.set(lamp, 'i');
        g.lamp_trimmed.notify(lamp);
    });
    co_await say(g, "", "Wren trims the wick. The whole village holds its breath.");
}

task<bool> report_lamps(game& g) {
    if (!journal::once("lamps lit", [&] { return g.lamps == errand::lit; })) co_return false;

    const hold still = g.saves.scope(village_scope).pause();
    journal::once("report", [&] { g.lamps_reported.notify(); });
    co_await say(g, person_names[elder], "All four! Now I can see what I trip over. Have my spare charm.");
    co_return true;
}

} // namespace rpg
