#include "playing.hpp"
#include "support/catch.hpp"

#include <array>
#include <stdexcept>

// What a host may do with a saved game and its scheduler.

using namespace playing;
using namespace std::chrono_literals;

namespace {

/// Pays on frames 0 and 4, and walks from then until 12.
task<> errand(journal& j, world& w) {
    co_await j.step("pay", [&] { w.gold += 1; });
    co_await j.wait("rest", frames(4));
    co_await j.step("pay", [&] { w.gold += 10; });
    co_await j.tween("walk", w.x, 8.0F, frames(8));
}

/// The errand as a journal of version 2, which has paid once and has `left` frames of its rest to go.
journal resting_errand(int left) {
    json saved = json::parse(R"({"coframe_journal": 2, "rate": [60, 1], "checkpoint": null,
        "steps": [{"name": "pay", "kind": "step", "ended": 1}, {"name": "rest", "kind": "wait"}]})");
    saved["steps"][1]["left"] = left;
    return journal::load(saved);
}

task<> the_errand(journal& j, game& g) {
    return errand(j, g.w);
}

std::unique_ptr<game> errand_after(int ticks) {
    game g{the_errand};
    g.tick(ticks);
    return g.reload();
}

int ticks_to_the_end(game& g) {
    int ticks = 0;
    for (; g.w.ended_on < 0 && ticks < 100; ++ticks) g.tick();
    return ticks;
}

} // namespace

TEST_CASE("a save loads into a scheduler that has ticked") {
    const auto g = errand_after(6);
    const json saved = g->save();
    const world then = g->w;
    g->tick(1000);
    g->w = then;
    CHECK(g->saves.load(saved).empty());
    CHECK(ticks_to_the_end(*g) == 6);
    CHECK(g->w.gold == 11);
}

TEST_CASE("the first tick after a load loses no time") {
    const int saved_on = GENERATE(2, 3, 6, 11);
    const auto g = errand_after(saved_on);
    g->tick();
    CHECK(g->w.x == static_cast<float>(std::max(saved_on - 3, 0)));
    CHECK(ticks_to_the_end(*g) == 11 - saved_on);
}

TEST_CASE("several adopted journals catch up in one flush") {
    std::array<world, 4> worlds;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
    saves.define("errand", [&](journal& j, std::size_t index) { return errand(j, worlds.at(index)); });
    for (std::size_t index = 0; index < worlds.size(); ++index)
        saves.adopt(resting_errand(static_cast<int>(index) + 1), "", "errand", index);
    scripts.flush();
    for (int tick = 0; tick < 8; ++tick) scripts.tick();
    for (std::size_t left = worlds.size(); left-- > 0;) {
        scripts.tick();
        CHECK(scripts.size() == left);
    }
    for (const world& w : worlds) CHECK(w.gold == 10);
}

TEST_CASE("a script that is saved in a pause loses no time") {
    auto g = errand_after(6);
    g->saves.set_paused("main", true);
    g = g->reload();
    g->tick(20);
    g = g->reload();
    CHECK(g->problems.empty());
    g->saves.set_paused("main", false);
    CHECK(ticks_to_the_end(*g) == 6);
    CHECK(g->w.gold == 11);
}

TEST_CASE("a journal that is adopted into a paused scope goes on after the pause") {
    game g{the_errand};
    g.main.cancel();
    g.w = {};
    g.saves.set_paused("main", true);
    g.saves.adopt(resting_errand(2), "main", "script");
    g.tick(5);
    g.saves.set_paused("main", false);
    g.scripts.flush();
    CHECK(ticks_to_the_end(g) == 10);
    CHECK(g.w.gold == 10);
}

TEST_CASE("a script that had paused the world for a menu pauses it again") {
    const script played = [](journal& j, game& g) -> task<> {
        const auto menu = [&]() -> task<> {
            co_await j.wait("before", frames(3));
            const coframe::hold paused = g.slow.pause();
            co_await j.step("menu", g.fast.run(j.wait("choose", frames(9))));
        };
        const auto walk = [&](journal& inner) { return g.slow.run(errand(inner, g.w)); };
        co_await coframe::all(j.step("errand", walk), menu());
    };
    CHECK(world_after(played, 30).ended_on == 28);
    CHECK(first_difference(played, 30) == "");
}

TEST_CASE("a step that runs a script in another scope keeps to that scope's time") {
    const script played = [](journal& j, game& g) {
        return j.step("errand", [&](journal& inner) { return g.slow.run(errand(inner, g.w)); });
    };
    CHECK(world_after(played, 25).ended_on == 24);
    CHECK(first_difference(played, 25) == "");
}

TEST_CASE("a loaded script can be skipped") {
    auto g = errand_after(2);
    CHECK(g->main.skip(frames(4)) == coframe::skip_result::limit);
    CHECK(g->w.x == 2.0F);
    CHECK(ticks_to_the_end(*g->reload()) == 6);
    g->main.skip();
    CHECK(g->w.gold == 11);
    CHECK(g->w.x == 8.0F);
}

TEST_CASE("the steps of a task that has ended are replayed to its end") {
    const game g{the_errand, {}, errand_after(20)->save()};
    CHECK(g.w.ended_on == 0);
    CHECK(g.w.gold == 0);
    CHECK(g.w.x == 0);
}

TEST_CASE("a step that cancels its own script is the last") {
    const script played = [](journal& j, game& g) -> task<> {
        co_await j.step("quit", [&] { g.main.cancel(); });
        co_await j.step("pay", [&] { ++g.w.gold; });
    };
    const auto loaded = game{played}.reload();
    CHECK(loaded->scripts.size() == 0);
    CHECK(loaded->w.gold == 0);
}

TEST_CASE("a callee that cancels its caller still has its inner journal, until it stops") {
    const int calls_between = GENERATE(0, 1, 3);
    names seen;
    const auto quit = [&](journal& inner, game& g) -> task<> {
        const int lap = inner.restore(0);
        co_await inner.step("choose", [] {});
        co_await inner.wait("fade", frames(1));
        g.saves.cancel(coframe::saved_id{1});
        inner.checkpoint(lap + 1);
        seen.emplace_back("went on");
        co_await inner.step("never", [&] { seen.emplace_back("never"); });
    };
    const std::function<task<>(journal&, game&, int)> call = [&](journal& outer, game& g, int more) {
        return outer.step("menu", [&, more](journal& inner) {
            return g.fast.run(more == 0 ? quit(inner, g) : call(inner, g, more - 1));
        });
    };
    game g{[&](journal& j, game& played) { return call(j, played, calls_between); }};
    g.tick();
    CHECK(seen == names{"went on"});
    CHECK(g.scripts.size() == 0);
}

TEST_CASE("save from inside a script is a logic_error") {
    game g{[](journal&, game& played) -> task<> {
        try {
            static_cast<void>(played.save());
        } catch (const std::logic_error& error) {
            played.w.log.emplace_back(error.what());
        }
        co_return;
    }};
    REQUIRE(g.w.log.size() == 1);
    CHECK_THAT(g.w.log[0], contains("between ticks"));
}
