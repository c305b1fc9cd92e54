#include "playing.hpp"
#include "support/catch.hpp"

#include <fstream>
#include <stdexcept>

// Steps that are right wherever the save falls, and saves of awkward shapes.

using namespace playing;
using namespace std::chrono_literals;

namespace {

task<> nested_steps(journal& j, int levels) {
    co_await j.step("mark", [] {});
    if (levels != 0) co_await coframe::all(nested_steps(j, levels - 1), j.wait("rest", frames(1)));
}

// The script of saves/version-2.json. Neither may change: they stand for the saves that players have.
task<> second_release(journal& j, game& g) {
    try {
        co_await j.step("look", [] { throw std::out_of_range("no such page"); });
    } catch (const std::out_of_range&) {
        g.w.y = 1;
    }
    const bool is_new = co_await j.patched("bells");
    const auto rung = co_await j.subscribe("bells", g.bell);
    co_await coframe::race(j.wait("rest", 1s), j.wait("rest", frames(8)));
    co_await coframe::all(j.step("late", coframe::until([&] { return g.w.frame >= 12; })),
                          j.restartable("menu", frames(3)));
    const int value = co_await j.step("hear", rung);
    co_await j.step("earn", [&] { g.w.gold += is_new ? value : 0; });
}

} // namespace

TEST_CASE("an event that comes during a pause is in the save") {
    coframe::event<int> died;
    auto first = std::make_unique<game>(
        [&](journal& j, game& g) -> task<> { g.w.gold = co_await j.step("boss", died); });
    first->saves.set_paused("main", true);
    died.notify(5);
    if (GENERATE(true, false)) first->tick();

    const auto loaded = first->reload();
    CHECK(loaded->problems.empty());
    CHECK(loaded->save() == first->save());
    first.reset();
    if (GENERATE(true, false)) loaded->tick();
    CHECK(loaded->w.gold == 0);
    loaded->saves.set_paused("main", false);
    loaded->tick();
    CHECK(loaded->w.gold == 5);
}

TEST_CASE("an until is not tested by a load") {
    const script played = [](journal& j, game& g) -> task<> {
        const auto set = [&]() -> task<> {
            co_await j.wait("before", frames(3));
            co_await j.step("set", [&] { g.w.gold = 1; });
        };
        co_await coframe::all(j.step("flag", coframe::until([&] { return g.w.gold == 1; })), set());
    };
    CHECK(world_after(played, 6).ended_on == 4);
    CHECK(first_difference(played, 6) == "");
}

TEST_CASE("every lap is paid, wherever its checkpoint stands") {
    const int shape = GENERATE(0, 1, 2, 3);
    const script played = [shape](journal& j, game& g) -> task<> {
        int lap = j.restore(0);
        const auto end_lap = [&]() -> task<> {
            co_await j.wait("round", frames(2));
            j.checkpoint(++lap);
        };
        while (lap < 4) {
            co_await coframe::all(j.step("pay", [&] { ++g.w.gold; }), j.wait("bow", frames(1)));
            if (shape == 0) co_await coframe::race(end_lap(), j.wait("limit", frames(9)));
            if (shape == 1) co_await coframe::all(end_lap(), j.wait("other", frames(4)));
            if (shape >= 2) co_await end_lap();
            if (shape >= 2) co_await j.wait(shape == 2 ? "tail" : "pay", frames(2));
        }
    };
    CHECK(world_after(played, 22).gold == 4);
    CHECK(first_difference(played, 22) == "");
}

TEST_CASE("an exception of the standard's keeps its type and its message") {
    const script played = [](journal& j, game& g) -> task<> {
        std::string seen;
        try {
            co_await j.step("look", [] { throw std::out_of_range("no such page"); });
        } catch (const std::out_of_range& error) {
            seen = error.what();
        }
        try {
            co_await j.step("open",
                            [] { throw std::system_error(make_error_code(std::errc::io_error), "door"); });
        } catch (const std::system_error& error) {
            seen += error.what() + std::to_string(error.code().value());
        }
        co_await j.wait("rest", frames(2));
        co_await j.step("tell", [&] { g.w.note(seen); });
    };
    CHECK(first_difference(played, 4) == "");
}

TEST_CASE("an arm that lost a race stays lost when a patch adds a step to the winner") {
    const auto version = [](bool has_patch) -> script {
        return [has_patch](journal& j, game& g) -> task<> {
            const auto winner = [&]() -> task<> {
                co_await j.wait("run", frames(2));
                if (has_patch) co_await j.step("cheer", [] {});
            };
            const auto won = co_await coframe::race(
                j.step("late", coframe::until([&] { return g.w.frame >= 4; })), winner());
            co_await j.wait("rest", frames(6));
            g.w.gold = static_cast<int>(won.index());
        };
    };
    game g{version(false)};
    g.tick(5);
    const auto loaded = g.reload(version(true));
    loaded->scripts.flush();
    loaded->tick(4);
    CHECK(loaded->w.gold == 1);
    CHECK(loaded->w.ended_on == 8);
}

TEST_CASE("an arm that never started does not win a replay by asking about a patch") {
    const script played = [](journal& j, game& g) -> task<> {
        const auto won = co_await coframe::race(j.step("now", [] {}), j.patched("later"));
        co_await j.wait("rest", frames(2));
        co_await j.step("tell", [&] { g.w.gold = static_cast<int>(won.index()); });
    };
    CHECK(first_difference(played, 3) == "");
}

TEST_CASE("branches that run side by side may use one name") {
    const script played = [](journal& j, game& g) -> task<> {
        const auto first = [&]() -> task<> {
            co_await j.step("bow", [] {});
            co_await j.wait("walk", frames(6));
            co_await j.step("arrive", [&] { g.w.note("first"); });
        };
        co_await coframe::all(first(), j.wait("walk", frames(2)));
    };
    CHECK(first_difference(played, 8) == "");
}

TEST_CASE("steps at 3,000 levels of combinators inside a loop are saved and replayed") {
    const script played = [](journal& j, game&) {
        static_cast<void>(j.restore(0));
        return nested_steps(j, 3000);
    };
    const auto loaded = game{played}.reload();
    CHECK(loaded->problems.empty());
    loaded->tick();
    CHECK(loaded->w.ended_on == 1);
}

TEST_CASE("the kept save of version 2 plays on from where it was") {
    world start;
    start.frame = 9;
    const game adopted{second_release, start, journal::load(std::ifstream{SAVES_FOLDER "/version-2.json"})};
    CHECK(adopted.w.y == 1);
    const auto g = adopted.reload();
    CHECK(g->problems.empty());
    g->tick(4);
    CHECK(g->w.gold == 7);
    CHECK(g->w.ended_on == 12);
}
