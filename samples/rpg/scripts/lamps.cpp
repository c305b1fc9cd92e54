#include "scripts.hpp"

// The side quest. The village stands still while Wren trims a lamp or reports to the elder, and the quest
// with it. So each of its events comes while it is paused, and a save made then must remember that it came.

namespace rpg {

namespace {

constexpr int lamps_in_the_village = 4;

} // namespace

task<> lamp_quest(journal& j, game& g) {
    auto trimmed = co_await j.subscribe("trimmed", g.lamp_trimmed);
    for (int lit = 1; lit <= lamps_in_the_village; ++lit) {
        const tile lamp = co_await j.step("lamp", trimmed);
        co_await j.wait("catch", 300ms);
        co_await j.step("flare", [&] {
            g.state.village.set(lamp, 'I');
            g.announce("Lamps: " + std::to_string(lit) + " of " + std::to_string(lamps_in_the_village));
        });
    }
    co_await j.step("all lit", [&] {
        g.lamps = errand::lit;
        g.state.people[elder].has_news = true;
    });

    co_await j.step("report", g.lamps_reported);
    co_await j.step("reward", [&] {
        g.lamps = errand::rewarded;
        ++g.state.charms;
        g.tell("Wren gets an hourglass charm.");
        g.announce("An hourglass charm!");
    });
}

task<> trim_lamp(journal& j, game& g, tile lamp) {
    const bool is_first = co_await j.step("first lamp", [&] {
        if (g.lamps != errand::unknown) return false;
        g.lamps = errand::trimming;
        g.saves.spawn(village_scope, "lamp quest");
        return true;
    });
    if (is_first)
        co_await say(j, g, "", "This lamp is choked with soot. Maud would like to see all four shine.");

    const coframe::hold still = g.saves.scope(village_scope).pause();
    co_await j.step("trim", [&] {
        g.state.village.set(lamp, 'i');
        g.lamp_trimmed.notify(lamp);
    });
    co_await say(j, g, "", "Wren trims the wick. The whole village holds its breath.");
}

task<bool> report_lamps(journal& j, game& g) {
    const bool are_lit = co_await j.step("lamps lit", [&] { return g.lamps == errand::lit; });
    if (!are_lit) co_return false;

    const coframe::hold still = g.saves.scope(village_scope).pause();
    co_await j.step("report", [&] { g.lamps_reported.notify(); });
    co_await say(j, g, person_names[elder], "All four! Now I can see what I trip over. Have my spare charm.");
    co_return true;
}

} // namespace rpg
