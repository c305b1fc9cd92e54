#include "playing.hpp"
#include "support/catch.hpp"

#include <stdexcept>

using namespace playing;
using namespace std::chrono_literals;

namespace {

task<> note(journal& j, game& g, const char* name) {
    return j.step(name, [&g, name] { g.w.note(name); });
}

task<> note_after(journal& j, game& g, const char* name, int wait) {
    co_await j.wait(name, frames(wait));
    co_await note(j, g, name);
}

task<> pay_and_rest(journal& j, game& g) {
    co_await j.step("pay", [&] { g.w.gold += 100; });
    for (int beat = 0; beat < 8; ++beat) co_await j.wait("beat", 125ms);
    co_await coframe::all(j.wait("rest", 3s), j.tween("fade", g.w.y, 1.0F, 2s));
}

task<> royal_visit(journal& j, game& g) {
    co_await j.tween("walk", g.w.x, 9.0F, 1s, coframe::ease::in_out_cubic);
    co_await pay_and_rest(j, g);
}

task<> hunts(journal& j, game& g) {
    for (int lap = 0; lap < 4; ++lap) {
        const auto won = co_await coframe::race(j.wait("hunt", frames(lap % 2 == 0 ? 10 : 50)),
                                                j.wait("deadline", frames(30)));
        if (won.index() == 0) co_await j.step("win", [&] { ++g.w.gold; });
    }
}

task<> endless_rounds(journal& j, game& g) {
    co_await note(j, g, "open");
    for (int lap = j.restore(0);; j.checkpoint(++lap)) {
        co_await j.step("toll", [&] { g.w.gold = lap; });
        co_await j.wait("round", frames(1));
    }
}

task<> three_rounds(journal& j, game& g) {
    for (int lap = j.restore(0); lap < 3; j.checkpoint(++lap)) co_await note_after(j, g, "round", 2);
}

std::size_t size_without_digits(const game& g) {
    std::string text = g.save()["scripts"].dump();
    std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
    return text.size();
}

} // namespace

TEST_CASE("a scene that is saved after any tick pays once and ends on the same frame") {
    const world end = world_after(royal_visit, 301);
    CHECK(end.gold == 100);
    CHECK(end.ended_on == 300);
    CHECK(end.x == 9.0F);
    CHECK(first_difference(royal_visit, 301) == "");
}

TEST_CASE("races in a loop end as they did") {
    const world end = world_after(hunts, 81);
    CHECK(end.gold == 2);
    CHECK(end.ended_on == 80);
    CHECK(first_difference(hunts, 81) == "");
}

TEST_CASE("a loop with a checkpoint keeps its save flat, and the step before it happens once") {
    game g{endless_rounds};
    g.tick(2);
    const std::size_t early = size_without_digits(g);
    g.tick(9998);
    CHECK(size_without_digits(g) == early);

    const auto loaded = g.reload();
    loaded->tick();
    CHECK(loaded->w.gold == 10'001);
    CHECK(loaded->w.log == names{"open on 0"});
}

TEST_CASE("a replay takes no time and has no effect") {
    game g{royal_visit};
    g.tick(GENERATE(61, 130));
    const game loaded{royal_visit, {}, g.save()};
    CHECK(loaded.problems.empty());
    CHECK(loaded.w.gold == 0);
    CHECK(loaded.w.x == 0);
    CHECK(loaded.scripts.frame() == 0);
    CHECK(loaded.save() == g.save());
}

TEST_CASE("the losers of a recorded race never start, and an arm that never started does not count") {
    const script played = [](journal& j, game& g) -> task<> {
        const auto lose = [&]() -> task<> {
            g.w.note("the loser starts");
            co_await frames(9);
        };
        co_await coframe::race(j.restartable("slow", lose), j.wait("quick", frames(2)));
        co_await coframe::race(note(j, g, "first"), note(j, g, "second"));
        co_await j.wait("rest", frames(3));
        co_await note(j, g, "second");
    };
    game g{played};
    g.tick(3);
    const auto loaded = g.reload();
    loaded->tick(3);
    CHECK(loaded->w.log == names{"the loser starts on 0", "first on 2", "second on 5"});
}

TEST_CASE("finished steps give their results in the order in which they had finished") {
    std::string order;
    const script played = [&](journal& j, game&) -> task<> {
        const auto arm = [&](const char* name, int wait) -> task<> {
            co_await j.wait(name, frames(wait));
            order += name;
        };
        co_await coframe::all(arm("a", 3), arm("b", 9), arm("c", 1), arm("d", 2));
    };
    game g{played};
    g.tick(4);
    order.clear();
    const auto loaded = g.reload();
    CHECK(order == "cda");
}

TEST_CASE("an unfinished restartable starts again, and one that a function returns does too") {
    const script played = [](journal& j, game& g) -> task<> {
        const auto ask = [&]() -> task<int> {
            g.w.note("ask");
            co_await frames(5);
            co_return 7;
        };
        g.w.gold = co_await j.restartable("task", ask());
        co_await j.restartable("function", [] { return frames(5); });
    };
    game g{played};
    g.tick(3);
    auto loaded = g.reload();
    loaded->tick(7);
    loaded = loaded->reload();
    loaded->tick(6);
    CHECK(loaded->w.log == names{"ask on 0", "ask on 3"});
    CHECK(loaded->w.gold == 7);
    CHECK(loaded->w.ended_on == 15);
}

TEST_CASE("an animate repeats its last call after a load, and a tween keeps both of its ends") {
    std::vector<float> calls;
    const script played = [&](journal& j, game& g) -> task<> {
        co_await coframe::all(j.animate("glow", frames(4), [&](float t) { calls.push_back(t); }),
                              j.tween("nudge", [&]() -> float& { return g.w.x; }, g.w.x + 8, frames(4)));
    };
    game g{played};
    g.tick(2);
    const auto loaded = g.reload();
    loaded->tick();
    CHECK(loaded->w.x == 6.0F);
    loaded->tick();
    CHECK(loaded->w.x == 8.0F);
    CHECK(calls == std::vector{0.0F, 0.25F, 0.5F, 0.5F, 0.75F, 1.0F});
}

TEST_CASE("very long and endless waits keep what was left of them") {
    const script played = [](journal& j, game& g) -> task<> {
        const auto won = co_await coframe::race(j.wait("ever", 2'000'000h), j.wait("long", 10h + 25ms));
        g.w.gold = static_cast<int>(won.index());
    };
    game g{played};
    g.tick(2);
    const auto loaded = g.reload();
    CHECK(loaded->main.skip(frames(2'159'999)) == coframe::skip_result::limit);
    CHECK(loaded->w.ended_on == -1);
    loaded->tick();
    CHECK(loaded->w.ended_on == 3);
    CHECK(loaded->w.gold == 1);
}

TEST_CASE("a journal that is used inside its own step stands for the inner one") {
    const script played = [](journal& j, game& g) -> task<> {
        for (int fight = 0; fight < 2; ++fight) co_await j.step("fight", three_rounds(j, g));
        co_await j.step("timed", coframe::race(note_after(j, g, "round", 2), j.wait("limit", 1s)));
    };
    CHECK(world_after(played, 15).log.size() == 7);
    CHECK(first_difference(played, 15) == "");
}

TEST_CASE("a checkpoint leaves the steps of the branches beside it") {
    const script played = [](journal& j, game& g) -> task<> {
        co_await coframe::all(note_after(j, g, "left", 1), three_rounds(j, g), note_after(j, g, "right", 3));
    };
    CHECK(world_after(played, 7).log.size() == 5);
    CHECK(first_difference(played, 7) == "");
}

TEST_CASE("an arm with no step after its last checkpoint wins only after its rivals are replayed") {
    const script played = [](journal& j, game& g) -> task<> {
        co_await coframe::alongside(three_rounds(j, g), note_after(j, g, "rival", 1));
        co_await j.wait("rest", frames(4));
    };
    game g{played};
    g.tick(7);
    const auto loaded = g.reload();
    CHECK(loaded->problems.empty());
    loaded->tick(3);
    CHECK(loaded->w == world_after(played, 10));
}

TEST_CASE("a journal has one checkpoint, which restore must come before") {
    const script played = [](journal& j, game& g) -> task<> {
        CHECK_THROWS_AS(j.checkpoint(1), std::logic_error);
        g.w.gold = j.restore(5);
        CHECK_THROWS_AS(j.restore(0), std::logic_error);
        for (;; j.checkpoint(6)) co_await j.wait("lap", frames(2));
    };
    game g{played};
    CHECK(g.w.gold == 5);
    g.tick(5);
    CHECK(g.reload()->w.gold == 6);
}

TEST_CASE("a replay of more steps than a runaway may take is no runaway") {
    const script played = [](journal& j, game& g) -> task<> {
        for (int part = 0; part < 2; ++part) {
            for (int call = 0; call < 600'000; ++call) co_await coframe::this_script;
            co_await j.wait("breathe", frames(1));
        }
        co_await note_after(j, g, "end", 2);
    };
    game g{played};
    g.tick(3);
    const auto loaded = g.reload();
    loaded->tick();
    CHECK(loaded->w.log == names{"end on 4"});
}

// Scripts that have changed since the save

TEST_CASE("a patched script runs its new step, pays no more, and tells which step it has lost") {
    game g{royal_visit};
    g.tick(100);
    const script patched = [](journal& j, game& played) -> task<> {
        co_await note(j, played, "fanfare");
        co_await pay_and_rest(j, played);
    };
    auto loaded = g.reload(patched);
    CHECK(loaded->problems == names{"diverged walk"});
    loaded->scripts.flush();
    loaded = loaded->reload();
    loaded->tick(200);
    CHECK(loaded->w.log == names{"fanfare on 100"});
    CHECK(loaded->w.gold == 100);
    CHECK(loaded->w.ended_on == 300);
}

TEST_CASE("a wait that is added before the saved point is waited in full, and then the replay goes on") {
    game g{pay_and_rest};
    g.tick(100);
    const auto loaded = g.reload([](journal& j, game& played) -> task<> {
        co_await j.wait("new", frames(10));
        co_await pay_and_rest(j, played);
    });
    loaded->scripts.flush();
    loaded->tick(150);
    CHECK(loaded->w.gold == 100);
    CHECK(loaded->w.ended_on == 250);
}

TEST_CASE("a wait under way keeps its time when the script's length changes") {
    game g{[](journal& j, game& played) { return note_after(j, played, "rest", 10); }};
    g.tick(4);
    const auto loaded = g.reload([](journal& j, game& played) { return note_after(j, played, "rest", 1); });
    loaded->tick(7);
    CHECK(loaded->w.log == names{"rest on 10"});
}

TEST_CASE("a step that a loop has lost is forgotten when the next checkpoint is kept") {
    game g{endless_rounds};
    g.tick(3);
    const auto loaded = g.reload([](journal& j, game&) -> task<> {
        for (int lap = j.restore(0);; j.checkpoint(++lap)) co_await j.wait("round", frames(1));
    });
    CHECK(loaded->problems == names{"diverged open"});
    loaded->tick(2);
    CHECK_THAT(loaded->save().dump(), !contains("toll"));
}

TEST_CASE("a step that an inner journal has lost is named with its path") {
    game g{[](journal& j, game& played) { return j.step("visit", royal_visit(j, played)); }};
    g.tick(100);
    const auto loaded = g.reload([](journal& j, game& played) {
        return j.step("visit", [&](journal& inner) { return pay_and_rest(inner, played); });
    });
    CHECK(loaded->problems == names{"diverged visit/walk"});
}

TEST_CASE("a step of another kind is refused by name, finished or not") {
    game g{royal_visit};
    g.tick(GENERATE(30, 100));
    CHECK_THAT(replay_error(g.save(), [](journal& j, game&) { return j.wait("walk", 1s); }),
               contains("step 'walk'") && contains("in the save") && contains("in the script"));
}

// Another rate

TEST_CASE("another rate keeps the time left, and the point on the curve") {
    game g{royal_visit};
    g.tick(20);
    const int rate = GENERATE(30, 144);
    auto loaded = g.reload(royal_visit, rate);
    CHECK(loaded->save()["rate"] == json::array({rate, 1}));
    loaded->tick(rate / 6);
    CHECK(loaded->w.x == Approx(4.5));
    loaded->tick(rate * 5);
    CHECK(loaded->w.gold == 100);
    CHECK(loaded->w.ended_on == 20 + rate * 14 / 3);
}

TEST_CASE("a save with a rounding error in its credit still loads after a change to a far higher rate") {
    const script played = [](journal& j, game& g) -> task<> {
        for (int half = 0; half < 2; ++half) co_await j.wait("half", 500'400us);
        co_await j.tween("walk", g.w.x, 1.0F, 5s);
    };
    game g{played, 1};
    g.tick();
    CHECK(g.reload(played, 100'000)->reload(played, 100'000)->problems.empty());
}
