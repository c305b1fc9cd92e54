#include "logic/maps.hpp"
#include "scripts.hpp"

namespace rpg {

namespace {

constexpr vec2 on_the_lantern{14, 6.4F};
constexpr vec2 over_the_cliff{14, -6};

task<> show_card(journal& j, game& g, const card& words) {
    const showing shown{g.props.title, words};
    co_await j.restartable("press", press(g, button::confirm));
}

/// In a cutscene a line also goes by without a press, so nothing there waits for the player.
task<> remark(journal& j, game& g, std::string_view speaker, std::string_view text) {
    const auto reading_time = 1500ms + (45ms * std::ssize(text));
    co_await coframe::race(say(j, g, speaker, text), j.wait("reading", reading_time));
}

task<> opening(journal& j, game& g) {
    world& w = g.state;
    const char* maud = person_names[elder];
    co_await remark(j, g, maud,
                    "Three hundred years this lantern has burned, and not once has anything gone wrong.");
    co_await j.step("appear", [&] { w.moth = {25, 2}; });
    co_await j.tween("swoop", w.moth, on_the_lantern, 1600ms, ease::out_cubic);
    co_await remark(j, g, fighter_names[queen], "Ooh. Shiny.");
    co_await j.tween("drink", w.flame, 0.0F, 1200ms, ease::in_out_sine);
    co_await j.tween("flee", w.moth, over_the_cliff, 1200ms, ease::in_back);

    for (const tile way : {south, south, east}) co_await take_step(j, w, elder, way, 400ms);
    co_await j.step("turn", [&] { w.people[wren].facing = west; });
    co_await remark(
        j, g, maud,
        "Wren, you are the lamplighter. Follow her north into the Hollow, and bring our flame home.");
    co_await j.step("charms", [&] { w.charms += 2; });
    co_await add_gold(j, g, 20);
    co_await remark(j, g, maud,
                    "Take 20 gold and my two hourglass charms. And talk to the others before you go.");
    co_await j.step("news", [&] {
        for (const std::size_t who : {elder, baker, fisher}) w.people.at(who).has_news = true;
    });
}

task<> offer_to_skip(game& g, const coframe::scope& cutscene) {
    co_await press(g, button::back);
    cutscene.skip();
}

/// Skipping runs the same script to its end in no time, so it cannot leave the world half done.
task<> play_opening(journal& j, game& g, const coframe::scope& cutscene) {
    const coframe::hold locked = g.input.block("cutscene");
    g.props.cinema = true;
    const coframe::finally lights_up{[&] { g.props.cinema = false; }};
    co_await coframe::alongside(opening(j, g), j.restartable("skip", offer_to_skip(g, cutscene)));
}

task<tile_map> dig_on_a_worker(game& g) {
    return coframe::run_on(
        [&g](std::function<void()> work) { g.worker = std::async(std::launch::async, std::move(work)); },
        dig_cave);
}

task<> descend(journal& j, game& g) {
    spinner sparks;
    const showing shown{g.props.loading, sparks};
    const coframe::scoped_script<> spinning = g.decoration.spawn("spinner", go_round(sparks.turn, 800ms));

    // However quick the worker is, the spinner stays long enough not to flicker.
    const auto loaded =
        co_await coframe::all(j.restartable("dig", dig_on_a_worker(g)), j.wait("at least", 1200ms));
    co_await j.step("arrive", [&] {
        g.state.cave = std::get<0>(loaded);
        g.state.underground = true;
        g.state.people[wren].place(cave_entrance, east);
        g.state.moth = throne.position();
        g.tell("Wren climbs down into the Hollow.");
    });
}

task<> hollow(journal& j, game& g) {
    co_await fade_in(j, g);
    co_await j.step("tunnel", [&](journal& own) { return explore(own, g, ambush_row); });
    co_await j.step("ambush", [&](journal& own) { return ambush(own, g); });
    co_await j.step("hall", [&](journal& own) { return explore(own, g, throne_row); });
    co_await j.step("queen", [&](journal& own) { return queens_battle(own, g); });
}

task<> homecoming(journal& j, game& g) {
    world& w = g.state;
    const coframe::hold locked = g.input.block("ending");
    co_await j.step("come home", [&] {
        w.underground = false;
        w.people = new_world().people;
        w.moth = over_the_cliff;
    });
    co_await fade_in(j, g);
    co_await take_step(j, w, wren, north, 400ms);
    co_await j.wait("hush", 600ms);
    co_await j.tween("kindle", w.flame, 1.0F, 1500ms, ease::out_back);
    co_await say(j, g, person_names[elder], "Brighter than ever! A hundred gold for our lamplighter.");
    co_await j.step("shower",
                    [&] { g.decoration.spawn(coin_fountain(g.props.coins, w.people[wren].shown)); });
    co_await add_gold(j, g, 100);
    co_await j.tween("visit", w.moth, vec2{10, 6}, 1600ms, ease::out_cubic);
    co_await say(j, g, fighter_names[queen], "I'm only looking.");
    co_await j.step("win", [&] {
        w.won = true;
        g.tell("Victory, with " + std::to_string(w.gold) + " gold.");
    });
}

} // namespace

task<> story(journal& j, game& g) {
    g.has_story = true;
    const card title{"The Last Lantern",
                     "Arrows: walk    Z: talk, choose    Esc: pause    F5: save    F9: load",
                     "Press Z to begin"};
    const coframe::scope& cutscene = g.saves.scope("world/cutscene");
    co_await show_card(j, g, title);
    co_await j.step("opening", [&](journal& own) { return cutscene.run(play_opening(own, g, cutscene)); });
    co_await j.step("village", [&](journal& own) { return village(own, g); });
    co_await j.step("descent", [&](journal& own) { return descend(own, g); });
    co_await j.step("hollow", [&](journal& own) { return hollow(own, g); });
    co_await j.step("homecoming", [&](journal& own) { return homecoming(own, g); });

    const card end{"Victory!", "The flame is home, and Wren has " + std::to_string(g.state.gold) + " gold.",
                   "Press Z to play again"};
    co_await show_card(j, g, end);
    g.wish = request::new_game;
}

} // namespace rpg
