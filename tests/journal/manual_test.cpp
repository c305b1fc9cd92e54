#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <cstdio>
#include <memory>
#include <sstream>

// The examples of docs/saving.md.

using namespace std::chrono_literals;

namespace {

struct world {
    float king_x = 0;
    int gold = 0;
    int laps = 0;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(world, king_x, gold, laps)
};

coframe::task<> patrol(coframe::journal& j, world& w) {
    for (int lap = j.restore(0);; j.checkpoint(++lap)) {
        co_await j.wait("walk", 4s);
        co_await j.step("report", [&] { w.laps = lap + 1; });
    }
}

coframe::task<> quest(coframe::journal& j, world& w, coframe::event<bool>& answer) {
    co_await j.tween("walk", w.king_x, 9.0F, 3s);
    const bool yes = co_await j.step("ask", answer);
    if (yes) co_await j.step("pay", [&] { w.gold += 100; });
    co_await j.wait("rest", 5s);
    co_await j.step("patrol", [&](coframe::journal& inner) { return patrol(inner, w); });
}

struct game {
    game() {
        saves.keep("world", w);
        saves.define("quest", [this](coframe::journal& j) { return quest(j, w, answer); });
        saves.spawn("town", "quest");
    }

    world w;
    coframe::event<bool> answer;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

void play(game& g, std::uint64_t frame) {
    if (frame == 240) g.answer.notify(true);
    g.scripts.tick();
}

void save_game(std::ostream& file, const game& g) {
    file << g.saves.save();
}

void load_game(std::istream& file, game& g) {
    for (const coframe::load_problem& problem : g.saves.load(file)) std::puts(to_string(problem).c_str());
}

coframe::task<> visit(coframe::journal& j, coframe::saved_scripts& saves) {
    const coframe::hold paused = saves.scope("town").pause();
    const coframe::saved_id king = co_await j.step("call", [&] { return saves.spawn("castle", "king", 2); });
    const coframe::finally dismiss{[&] { saves.cancel(king); }};
    co_await j.step("audience", saves.ended(king));
}

struct save_menu {
    bool is_wanted = false;
};

coframe::task<> save_point(coframe::journal& j, save_menu& menu) {
    co_await j.step("open", [&] { menu.is_wanted = true; });
    co_await j.step("closed", coframe::until([&] { return !menu.is_wanted; }));
}

coframe::task<> patched_quest(coframe::journal& j, world& w) {
    co_await j.wait("travel", 2s);
    const bool is_new = co_await j.patched("bonus");
    if (is_new) co_await j.step("bonus", [&] { w.gold += 5; });
    if (!is_new) co_await j.wait("old rest", 1s);
    co_await j.wait("home", 2s);
}

void tick(coframe::scheduler& scripts, int count) {
    for (; count > 0; --count) scripts.tick();
}

} // namespace

TEST_CASE("the manual's game pays once and keeps its time, wherever it is saved") {
    const auto make_game = [] { return std::make_unique<game>(); };
    const auto bad = coframe::check_saves(make_game, &game::saves, play, {.frames = 800, .follow = 30});
    if (bad) FAIL(to_string(*bad));

    game g;
    std::stringstream file;
    for (std::uint64_t frame = 1; frame <= 1020; ++frame) {
        play(g, frame);
        if (frame == 300) save_game(file, g);
    }
    CHECK(g.w.laps == 2);
    load_game(file, g);
    CHECK(g.w.laps == 0);
    CHECK(g.w.gold == 100);
}

TEST_CASE("the manual's visit has its pause and its king again after a load") {
    game g;
    g.saves.define("king",
                   [](coframe::journal& j, int wait) { return j.wait("talk", coframe::frames(wait)); });
    g.saves.define("visit", [&](coframe::journal& j) { return visit(j, g.saves); });
    g.saves.spawn("castle", "visit");
    CHECK(g.saves.load(g.saves.save()).empty());
    CHECK(g.saves.scope("town").is_paused());
    tick(g.scripts, 2);
    CHECK(!g.saves.scope("town").is_paused());
}

TEST_CASE("the manual's save point does not open its menu again") {
    save_menu menu;
    game g;
    g.saves.define("shrine", [&](coframe::journal& j) { return save_point(j, menu); });
    const coframe::saved_id shrine = g.saves.spawn("town", "shrine");
    const nlohmann::json file = g.saves.save();
    menu = {};
    CHECK(g.saves.load(file).empty());
    g.scripts.tick();
    CHECK(!menu.is_wanted);
    CHECK(!g.saves.is_running(shrine));
}

TEST_CASE("the manual's patch gives the bonus only to saves from before it") {
    const int saved_on = GENERATE(60, 150);
    game shipped;
    shipped.saves.define("trip", [](coframe::journal& j) -> coframe::task<> {
        co_await j.wait("travel", 2s);
        co_await j.wait("old rest", 1s);
        co_await j.wait("home", 2s);
    });
    shipped.saves.spawn("town", "trip");
    tick(shipped.scripts, saved_on);

    game g;
    g.saves.define("trip", [&](coframe::journal& j) { return patched_quest(j, g.w); });
    CHECK(g.saves.load(shipped.saves.save()).empty());
    tick(g.scripts, 300);
    CHECK(g.w.gold == (saved_on == 60 ? 5 : 0));
}

TEST_CASE("the manual tries every answer from one save") {
    game g;
    tick(g.scripts, 200);
    const nlohmann::json at_question = g.saves.save();
    for (const bool yes : {true, false}) {
        REQUIRE(g.saves.load(at_question).empty());
        g.answer.notify(yes);
        g.scripts.tick();
        CHECK(g.w.gold == (yes ? 100 : 0));
    }
}
