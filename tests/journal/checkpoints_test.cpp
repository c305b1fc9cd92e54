#include "playing.hpp"

#include <catch2/catch.hpp>

#include <array>
#include <optional>
#include <random>

// Loops whose checkpoint stands anywhere, among waits and effects that some laps leave out.

namespace {

using namespace playing;

enum class in_laps : std::uint8_t { none, all, odd, even, later, first };

bool has(in_laps which, int lap) {
    return std::array{false, true, lap % 2 == 1, lap % 2 == 0, lap > 0, lap == 0}.at(
        static_cast<std::size_t>(which));
}

/// A lap has three parts. Each may have the checkpoint, then an effect, and then a wait.
struct loop_plan {
    static constexpr std::size_t at_the_end = 3;
    static constexpr std::size_t in_the_header = 4;

    std::array<in_laps, 3> effects{};
    std::array<in_laps, 3> waits{};
    std::size_t place = 0;
    in_laps checkpoints = in_laps::all;
    bool saves_own_number = false;
    bool shares_names = false;
    bool names_waits = false;
    bool has_helper = false;
    bool is_in_race = false;
    int laps = 6;

    [[nodiscard]] bool marks(std::size_t at, int lap) const { return at == place && has(checkpoints, lap); }
    [[nodiscard]] int value(int lap) const { return saves_own_number ? lap : lap + 1; }
    [[nodiscard]] std::string name(std::size_t part) const {
        return shares_names ? "it" : std::to_string(part);
    }

    [[nodiscard]] task<> wait(std::size_t part) const {
        const auto time = frames(1 + static_cast<int>(part % 2));
        return names_waits ? journal::wait("rest " + name(part), time) : coframe::as_task(time);
    }

    /// An effect that is given another lap's result is noted as such.
    void pay(game& g, std::size_t part, int lap) const {
        const int paid = journal::once(name(part), [&] {
            g.w.note("part " + std::to_string(part) + " of lap " + std::to_string(lap));
            return lap;
        });
        if (paid != lap) g.w.note("the wrong result");
    }
};

/// With `only`, it plays just that lap for its caller.
task<> play_laps(const loop_plan& p, game& g, std::optional<int> only = {}) {
    const auto goes_on = [&](int lap) { return only ? lap == *only : lap < p.laps; };
    const auto ends = [&](int lap) { return !only && p.marks(loop_plan::in_the_header, lap); };
    for (int n = only ? *only : journal::restore(0); goes_on(n);
         ends(n++) ? journal::checkpoint(n) : void()) {
        if (p.has_helper && !only) {
            co_await play_laps(p, g, n);
            continue;
        }
        if (p.marks(0, n)) journal::checkpoint(p.value(n));
        if (has(p.effects[0], n)) p.pay(g, 0, n);
        if (has(p.waits[0], n)) co_await p.wait(0);
        if (p.marks(1, n)) journal::checkpoint(p.value(n));
        if (has(p.effects[1], n)) p.pay(g, 1, n);
        if (has(p.waits[1], n)) co_await p.wait(1);
        if (p.marks(2, n)) journal::checkpoint(p.value(n));
        if (has(p.effects[2], n)) p.pay(g, 2, n);
        if (has(p.waits[2], n)) co_await p.wait(2);
        if (p.marks(loop_plan::at_the_end, n)) journal::checkpoint(p.value(n));
    }
}

task<> rival(game& g) {
    journal::once("rival", [&] { g.w.note("rival"); });
    co_await frames(1000);
}

script script_of(const loop_plan& plan) {
    return [&plan](journal&, game& g) -> task<> {
        if (plan.is_in_race) co_await coframe::race(play_laps(plan, g), rival(g));
        if (!plan.is_in_race) co_await play_laps(plan, g);
    };
}

loop_plan random_plan(unsigned seed) {
    std::mt19937 random{seed};
    const auto some_laps = [&] {
        return static_cast<in_laps>(random() % 3 == 0 ? random() % 6 : random() % 2);
    };
    loop_plan plan;
    for (in_laps& effect : plan.effects) effect = some_laps();
    for (in_laps& wait : plan.waits) wait = some_laps();
    plan.place = random() % 5;
    if (random() % 4 == 0) plan.checkpoints = static_cast<in_laps>(2 + random() % 3);
    // Further down, the number of the lap that is under way is not what the next one begins with.
    plan.saves_own_number = plan.place == 0 && random() % 2 == 0;
    plan.shares_names = random() % 2 == 0;
    plan.names_waits = random() % 3 == 0;
    plan.has_helper = random() % 3 == 0;
    plan.is_in_race = random() % 4 == 0;
    return plan;
}

void try_plans(unsigned count) {
    for (unsigned seed = 0; seed < count; ++seed) {
        const loop_plan plan = random_plan(seed);
        CAPTURE(seed, plan.effects, plan.waits, plan.place, plan.checkpoints, plan.saves_own_number,
                plan.shares_names, plan.names_waits, plan.has_helper, plan.is_in_race);
        CHECK(first_difference(script_of(plan), 14).empty());
    }
}

TEST_CASE("no lap is paid twice or left out, whatever stands around its checkpoint") {
    try_plans(15);
}

TEST_CASE("the same holds for thousands of loops", "[.long]") {
    try_plans(3000);
}

std::size_t records_after(const script& played, int ticks) {
    game g{played};
    g.tick(ticks);
    return g.save()["scripts"][0]["steps"].size();
}

TEST_CASE("laps are forgotten, wherever the checkpoint stands among their waits and effects") {
    loop_plan plan;
    plan.effects = plan.waits = {in_laps::all, in_laps::all, in_laps::all};
    plan.laps = 1000;
    plan.place = GENERATE(0U, 1U, 2U, 3U, 4U);
    plan.saves_own_number = plan.place == 0 && GENERATE(false, true);
    plan.names_waits = GENERATE(false, true);
    plan.has_helper = plan.names_waits && GENERATE(false, true);
    plan.is_in_race = GENERATE(false, true);
    CAPTURE(plan.place, plan.saves_own_number, plan.names_waits, plan.has_helper, plan.is_in_race);
    CHECK(records_after(script_of(plan), 80) < 30);
}

void pay(game& g, int lap) {
    journal::once("pay", [&] { g.w.note("lap " + std::to_string(lap)); });
}

task<> begins_on_the_line_of_restore(journal&, game& g) {
    // clang-format off
    for (int lap = journal::restore(0);;) { journal::checkpoint(++lap);
        co_await frames(2);
        pay(g, lap);
    }
    // clang-format on
}

task<> has_an_effect_before_the_loop(journal&, game& g) {
    int lap = journal::restore(0);
    journal::once("welcome", [&] { g.w.note("welcome"); });
    for (;;) {
        co_await frames(2);
        journal::checkpoint(++lap);
        pay(g, lap);
    }
}

task<> marks_through_a_lambda(journal&, game& g) {
    int lap = journal::restore(0);
    const auto mark = [&] { journal::checkpoint(++lap); };
    for (;;) {
        co_await frames(1);
        pay(g, lap);
        mark();
        co_await frames(2);
    }
}

task<> has_its_header_on_another_line(journal&, game& g) {
    int lap = journal::restore(0);
    for (;; journal::checkpoint(++lap)) {
        co_await frames(2);
        pay(g, lap);
    }
}

TEST_CASE("loops that are laid out otherwise are exact, and stay small") {
    const auto played = GENERATE(&begins_on_the_line_of_restore, &has_an_effect_before_the_loop,
                                 &marks_through_a_lambda, &has_its_header_on_another_line);
    CHECK(first_difference(played, 14).empty());
    CHECK(records_after(played, 80) < 10);
}

task<> waits_only_at_first() {
    for (int lap = journal::restore(0); lap < 4; journal::checkpoint(++lap))
        co_await coframe::race(frames(1), coframe::until([&] { return lap > 0; }));
}

TEST_CASE("a loop in a branch keeps the lap that let the other branches begin") {
    const auto played = [](journal&, game& g) -> task<> {
        co_await coframe::race(waits_only_at_first(), rival(g));
    };
    CHECK(first_difference(played, 3).empty());
}

TEST_CASE("a checkpoint of a counter that is raised after it repeats no lap") {
    const auto played = [](journal&, game& g) -> task<> {
        for (int lap = journal::restore(0);; journal::checkpoint(lap++)) {
            co_await frames(2);
            pay(g, lap);
        }
    };
    CHECK(first_difference(played, 14).empty());
}

} // namespace
