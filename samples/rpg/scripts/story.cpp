#include "logic/maps.hpp"
#include "scripts.hpp"

namespace rpg {

namespace {

constexpr vec2 on_the_lantern{14, 6.4F};
constexpr vec2 over_the_cliff{14, -6};

/// A save has one record for a scene that is over. With --live, F6 plays the scene that began last again.
task<> scene(game& g, std::string_view name, task<> script) {
    g.begins_a_scene = true;
    return journal::step(name, std::move(script));
}

task<> show_card(game& g, const card& words) {
    const showing shown{g.props.title, words};
    co_await press(g, "press", button::confirm);
}

/// In a cutscene a line also goes by without a press, so nothing there waits for the player.
task<> remark(game& g, std::string_view speaker, std::string_view text) {
    co_await race(say(g, speaker, text), 1500ms + (45ms * std::ssize(text)));
}

task<> opening(game& g) {
    world& w = g.state;
    const char* maud = person_names[elder];
    co_await remark(g, maud,
                    "Three hundred years this lantern has burned, and not once has anything gone wrong.");
    journal::once("appear", [&] { w.moth = {25, 2}; });
    co_await tween(w.moth, on_the_lantern, 1600ms, ease::out_cubic);
    co_await remark(g, fighter_names[queen], "Ooh. Shiny.");
    co_await tween(w.flame, 0.0F, 1200ms, ease::in_out_sine);
    co_await tween(w.moth, over_the_cliff, 1200ms, ease::in_back);

    for (const tile way : {south, south, east}) co_await take_step(w, elder, way, 400ms);
    journal::once("turn", [&] { w.people[wren].facing = west; });
    co_await remark(
        g, maud,
        "Wren, you are the lamplighter. Follow her north into the Hollow, and bring our flame home.");
    journal::once("charms", [&] { w.charms += 2; });
    co_await add_gold(g, 20);
    co_await remark(g, maud,
                    "Take 20 gold and my two hourglass charms. And talk to the others before you go.");
    journal::once("news", [&] {
        for (const std::size_t who : {elder, baker, fisher}) w.people.at(who).has_news = true;
    });
}

task<> offer_to_skip(game& g, const coframe::scope& cutscene) {
    co_await press(g, "skip", button::back);
    cutscene.skip();
}

/// Skipping runs the same script to its end in no time, so it cannot leave the world half done.
task<> play_opening(game& g, const coframe::scope& cutscene) {
    const hold locked = g.input.block("cutscene");
    g.props.cinema = true;
    const finally lights_up{[&] { g.props.cinema = false; }};
    co_await alongside(opening(g), offer_to_skip(g, cutscene));
}

task<> descend(game& g) {
    spinner sparks;
    const showing shown{g.props.loading, sparks};
    const coframe::scoped_script<> spinning = g.decoration.spawn("spinner", go_round(sparks.turn, 800ms));

    // However quick the worker is, the spinner stays long enough not to flicker.
    const auto loaded =
        co_await all(journal::restartable("dig", coframe::run_on(g.on_worker, dig_cave)), 1200ms);
    journal::once("arrive", [&] {
        g.state.cave = std::get<0>(loaded);
        g.state.underground = true;
        g.state.people[wren].place(cave_entrance, east);
        g.state.moth = throne.position();
        g.tell("Wren climbs down into the Hollow.");
    });
}

task<> hollow(game& g) {
    co_await fade_in(g);
    co_await scene(g, "tunnel", explore(g, ambush_row));
    co_await scene(g, "ambush", ambush(g));
    co_await scene(g, "hall", explore(g, throne_row));
    co_await scene(g, "queen", queens_battle(g));
}

task<> homecoming(game& g) {
    world& w = g.state;
    const hold locked = g.input.block("ending");
    journal::once("come home", [&] {
        w.underground = false;
        w.people = new_world().people;
        w.moth = over_the_cliff;
    });
    co_await fade_in(g);
    co_await take_step(w, wren, north, 400ms);
    co_await 600ms;
    co_await tween(w.flame, 1.0F, 1500ms, ease::out_back);
    co_await say(g, person_names[elder], "Brighter than ever! A hundred gold for our lamplighter.");
    journal::once("shower", [&] { g.decoration.spawn(coin_fountain(g.props.coins, w.people[wren].shown)); });
    co_await add_gold(g, 100);
    co_await tween(w.moth, vec2{10, 6}, 1600ms, ease::out_cubic);
    co_await say(g, fighter_names[queen], "I'm only looking.");
    journal::once("win", [&] {
        w.won = true;
        g.tell("Victory, with " + std::to_string(w.gold) + " gold.");
    });
}

} // namespace

task<> story(game& g) {
    g.has_story = true;
    const card title{"The Last Lantern",
                     "Arrows: walk    Z: talk, choose    Esc: pause    F5: save    F9: load",
                     "Press Z to begin"};
    const coframe::scope& cutscene = g.saves.scope("world/cutscene");
    co_await show_card(g, title);
    co_await scene(g, "opening", cutscene.run(play_opening(g, cutscene)));
    co_await scene(g, "village", village(g));
    co_await scene(g, "descent", descend(g));
    co_await journal::step("hollow", hollow(g));
    co_await scene(g, "homecoming", homecoming(g));

    const card end{"Victory!", "The flame is home, and Wren has " + std::to_string(g.state.gold) + " gold.",
                   "Press Z to play again"};
    co_await show_card(g, end);
    g.wish = request::new_game;
}

} // namespace rpg
