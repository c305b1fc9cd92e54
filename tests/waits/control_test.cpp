#include "support/fake_clock.hpp"
#include "support/stage.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <random>

namespace {

struct control_stage : stage {
    scope world = s.make_scope();
    bool seen = true;
    event<> click;

    auto sees() {
        return [this] { return seen; };
    }

    task<> chase() {
        const auto guard = local("chase");
        for (;;) {
            co_await next_frame;
            note("chase");
        }
    }

    auto noting(const char* what) {
        return [this, what] { note(what); };
    }
};

struct job_stage : stage {
    std::vector<std::function<void()>> jobs;

    auto pool() {
        return [this](std::function<void()> work) { jobs.push_back(std::move(work)); };
    }
};

struct budget_stage : stage {
    fake_clock clock;
    time_budget budget{2ms, clock.reader()};
    scope world = s.make_scope();

    task<> worker(std::string name, int pieces, std::chrono::microseconds each = 1ms) {
        for (int i = 0; i < pieces; ++i) {
            co_await budget;
            clock.now += each;
            note(name);
        }
    }
};

} // namespace

TEST_CASE_METHOD(control_stage, "while_true cancels its work before its turn, once the test is false") {
    const auto script = s.spawn(while_true(sees(), chase()));
    run_to(2);
    seen = false;
    CHECK(news_by(4) == "chase@1 chase@2 ~chase@3");
    CHECK(*script.result() == false);
}

TEST_CASE_METHOD(control_stage, "while_true gives the result of work that ends, with its credit") {
    CHECK(*s.spawn(while_true(sees(), give(7))).result() == 7);
    CHECK(*s.spawn(while_true(sees(), frames(0))).result() == true);
    CHECK(end_of(s.spawn(in_turn(while_true(sees(), 25ms), while_true(sees(), 25ms)))) == 3);
}

TEST_CASE_METHOD(control_stage, "while_true never starts its work if the test is false, and wins a tie") {
    const auto tied = s.spawn(while_true(sees(), give(7, frames(1))));
    seen = false;
    const auto never_begun = s.spawn(while_true(sees(), chase()));
    CHECK(*never_begun.result() == false);
    CHECK(news_by(1).empty());
    CHECK(*tied.result() == std::nullopt);
}

TEST_CASE_METHOD(control_stage,
                 "while_true tests before its work goes on after a pause, wherever that ends") {
    hold paused;
    s.spawn(then(frames(3), [&] { paused.release(); }));
    const auto script = world.spawn(while_true(sees(), after(click, "went on")));
    paused = world.pause();
    click.notify();
    seen = false;
    const std::string ended_by = GENERATE("a script", "a flush", "a skip");
    run_to(2);
    if (ended_by == "a flush") paused.release();
    if (ended_by == "a skip") s.spawn(then(frames(0), [&] { world.skip(); }));
    s.flush();
    CHECK(news_by(5).empty());
    CHECK(*script.result() == false);
}

TEST_CASE_METHOD(control_stage, "while_true is abandoned with its work, and passes on the test's exception") {
    const auto lost = s.spawn(while_true(sees(), click));
    const auto test = [&] {
        if (s.frame() == 2) throw std::runtime_error("blind");
        return true;
    };
    s.spawn(catching(while_true(test, watched("work"))));
    click = {};
    CHECK(news_by(3) == "~work@2 caught blind@2");
    CHECK(lost.state() == script_state::abandoned);
}

TEST_CASE_METHOD(control_stage, "A true test alone does not keep a skip going") {
    world.spawn(while_true(sees(), in_sequence(1s, click)));
    CHECK(world.skip() == skip_result::blocked);
}

TEST_CASE_METHOD(control_stage, "Laps and steps keep to the clock") {
    const auto script = s.spawn(repeated(3, [&] { return in_sequence(25ms, noting("boom")); }));
    CHECK(end_of(script) == 5);
    CHECK(news() == "boom@2 boom@3 boom@5");
}

TEST_CASE_METHOD(control_stage, "in_sequence calls each function in its turn, and awaits what that returns") {
    gate door;
    s.spawn(in_sequence(
        noting("first"), give(1, frames(1)), [&] { return after(frames(2), "task"); },
        [&]() -> event<>& { return click; }, [] { return 5; }, door.acquire(),
        [&, name = 7]() -> task<> {
            co_await next_frame;
            note(door.is_open() ? name : 0);
        }));
    run_to(5);
    click.notify();
    CHECK(news_by(9) == "first@0 task@3 7@7");
}

TEST_CASE_METHOD(control_stage, "No later step starts after one throws, is abandoned or cancels the script") {
    s.spawn(catching(in_sequence(fail_with("oops"), noting("too far"))));
    const auto lost = s.spawn(in_sequence(click, noting("too far")));
    world.spawn(in_sequence(frames(1), [&] { world.cancel(); }, noting("too far")));
    click = {};
    CHECK(news_by(2) == "caught oops@0");
    CHECK(lost.state() == script_state::abandoned);
}

TEST_CASE_METHOD(control_stage,
                 "repeated makes no lap for zero, refuses less, and otherwise goes on for ever") {
    CHECK(s.spawn(repeated(0U, noting("lap"))).done());
    CHECK(thrown_by<std::invalid_argument>([&] {
              s.spawn(repeated(-1, noting("lap")));
          }).starts_with("coframe: "));
    const auto endless = s.spawn(repeated([&] { return after(frames(2), "lap"); }));
    CHECK(news_by(7) == "lap@2 lap@4 lap@6");
    CHECK_FALSE(endless.done());
}

TEST_CASE_METHOD(control_stage, "A lap that cancels its script is the last") {
    world.spawn(repeated([&] {
        note("lap");
        world.cancel();
    }));
    CHECK(news() == "lap@0");
}

TEST_CASE_METHOD(control_stage, "Each lap counts as a wait toward the limit for runaways") {
    collect_failures();
    int laps = 0;
    s.spawn(repeated([&] { ++laps; }));
    CHECK(laps == 1'000'000);
    CHECK(only_failure<std::length_error>().find("runaway") != std::string::npos);
}

TEST_CASE_METHOD(control_stage, "skippable skips its scene to the end when the trigger comes first") {
    float x = 0;
    const auto script = s.spawn(skippable(give(7, in_sequence(tween(x, 10.0F, 1s), 2s)), click));
    run_to(20);
    click.notify();
    CHECK(end_of(script) == 21);
    CHECK(*script.result() == 7);
    CHECK(x == 10.0F);
}

TEST_CASE_METHOD(control_stage, "A scene plays at its own pace if the trigger is abandoned or never comes") {
    const auto first = s.spawn(skippable(give(1, frames(10)), click));
    const auto second = s.spawn(skippable(give(2, frames(12)), watched("trigger")));
    click = {};
    CHECK(end_of(first) == 10);
    CHECK(end_of(second) == 12);
    CHECK(*first.result() + *second.result() == 3);
    CHECK(news() == "~trigger@12");
}

TEST_CASE_METHOD(control_stage, "What a scene spawns ends with it, and so does the skip") {
    int laps = 0;
    const auto scene = [&]() -> task<> {
        const script_context self = co_await this_script;
        self.spawn(watched("extra", repeated([&] { return then(frames(1), [&] { ++laps; }); })));
        co_await frames(100);
        note(self.is_skipping() ? "skipped" : "played");
    };
    const bool is_skipped = GENERATE(false, true);
    const auto script = s.spawn(skippable(scene(), frames(is_skipped ? 5 : 500)));
    end_of(script);
    CHECK(news() == (is_skipped ? "skipped@5 ~extra@5" : "played@100 ~extra@100"));
    CHECK(laps == 99);
}

TEST_CASE_METHOD(control_stage, "A scene whose skip is blocked goes on at its usual pace") {
    event<> answer;
    const auto script = s.spawn(skippable(in_sequence(1s, noting("asked"), answer, frames(10)), click));
    click.notify();
    CHECK(news_by(5) == "asked@1");
    answer.notify();
    CHECK(end_of(script) == 16);
}

TEST_CASE_METHOD(control_stage, "The skip key works again after each prompt") {
    event<> answer;
    event<int> key;
    auto presses = key.subscribe();
    channel<int> keys;
    wait_queue queue;
    bool is_down = false;
    const auto make = [&](int kind) {
        auto scene = in_sequence(1s, noting("one"), answer, 1s, noting("two"), answer, 1s);
        switch (kind) {
        case 0: return skippable(std::move(scene), click);
        case 1: return skippable(std::move(scene), key);
        case 2: return skippable(std::move(scene), presses);
        case 3: return skippable(std::move(scene), keys.receive());
        case 4: return skippable(std::move(scene), queue.wait("key"));
        default: return skippable(std::move(scene), [&] { return until([&] { return is_down; }); });
        }
    };
    const auto script = s.spawn(make(GENERATE(range(0, 6))));
    event<> moved = std::move(click);
    for (std::uint64_t frame = 10; frame <= 30; frame += 10) {
        run_to(frame);
        moved.notify();
        key.notify(1);
        keys.send(1);
        queue.wake_one();
        is_down = true;
        run_to(frame + 1);
        is_down = false;
        answer.notify();
    }
    CHECK(news() == "one@11 two@21");
    CHECK(end_of(script) == 31);
}

TEST_CASE_METHOD(control_stage, "A trigger that stays on, or comes only once, skips once") {
    event<> answer;
    completion<int> loaded;
    loaded.setter().set(1);
    const gate open;
    const auto make = [&](int kind) {
        auto scene = in_sequence(1s, noting("asked"), answer, frames(10));
        switch (kind) {
        case 0: return skippable(std::move(scene), frames(0));
        case 1: return skippable(std::move(scene), loaded);
        case 2: return skippable(std::move(scene), s.spawn(frames(0)));
        case 3: return skippable(std::move(scene), open.opened());
        case 4: return skippable(std::move(scene), until(sees()));
        default: return skippable(std::move(scene), [&] { return until(sees()); });
        }
    };
    const auto script = s.spawn(make(GENERATE(range(0, 6))));
    CHECK(news_by(5) == "asked@0");
    answer.notify();
    CHECK(end_of(script) == 16);
}

TEST_CASE_METHOD(control_stage, "A skip that ends its scene takes one value from its trigger") {
    channel<int> keys;
    const auto script = s.spawn(skippable(10s, keys.receive()));
    keys.send(1);
    keys.send(2);
    CHECK(end_of(script) == 1);
    CHECK(keys.size() == 1);
}

TEST_CASE_METHOD(control_stage, "A scene lives in its caller's scope, and ends as scope::run's script does") {
    world.set_speed(0.5);
    CHECK(end_of(world.spawn(skippable(frames(2), never))) == 4);
    s.spawn(catching(skippable(fail_with("oops", 1s), frames(1))));
    s.spawn(skippable(watched("scene"), never)).cancel();
    const auto lost = s.spawn(skippable(click, never));
    click = {};
    CHECK(news_by(6) == "~scene@4 caught oops@5");
    CHECK(lost.state() == script_state::abandoned);
}

TEST_CASE_METHOD(control_stage, "Credit passes neither into a scene nor out of it") {
    CHECK(end_of(s.spawn(in_sequence(25ms, skippable(25ms, never), 25ms))) == 6);
}

TEST_CASE_METHOD(control_stage, "A trigger that is ready at once skips the whole scene") {
    const auto script = s.spawn(skippable(give(7, 10s), frames(0)));
    s.flush();
    CHECK(script.state() == script_state::finished);
}

TEST_CASE_METHOD(control_stage, "Scripts that start with their emitter's credit do not clump") {
    const auto bullet = [&]() -> task<> {
        const script_context self = co_await this_script;
        co_await 10ms;
        const auto now = std::chrono::nanoseconds{1s} * static_cast<int>(s.frame()) / 60;
        note(static_cast<int>(std::chrono::round<std::chrono::milliseconds>(now - self.overshoot()).count()));
    };
    s.spawn([&]() -> task<> {
        const script_context self = co_await this_script;
        for (int i = 0; i < 6; ++i) {
            co_await 5ms;
            s.spawn(with_credit(self.overshoot(), bullet()));
        }
    });
    CHECK(news_by(4) == "15@1 30@2 20@2 25@2 35@3 40@3");
}

TEST_CASE_METHOD(control_stage, "An animation shows its credit from its first tick") {
    float x = 0;
    const auto script = s.spawn(with_credit(frames(1), tween(x, 8.0F, frames(4))));
    s.tick();
    CHECK(x == 4.0F);
    CHECK(end_of(script) == 3);
}

TEST_CASE_METHOD(control_stage, "with_credit gives its work's result, and refuses a credit that is no time") {
    collect_failures();
    CHECK(*s.spawn(with_credit(1s, give(7, 500ms))).result() == 7);
    CHECK(end_of(s.spawn(with_credit(-1s, frames(2)))) == 2);
    s.spawn(with_credit(std::chrono::duration<double>{std::numeric_limits<double>::quiet_NaN()}, frames(1)));
    CHECK(only_failure<std::invalid_argument>().find("NaN") != std::string::npos);
}

TEST_CASE_METHOD(job_stage,
                 "A job gives its result, is not called once cancelled, and abandons if it is dropped") {
    int calls = 0;
    const auto job = [&] { return ++calls; };
    const auto run = s.spawn(run_on(pool(), job));
    const auto cancelled = s.spawn(run_on(pool(), job));
    const auto dropped = s.spawn(run_on(pool(), job));
    cancelled.cancel();
    jobs[0]();
    jobs[1]();
    CHECK_FALSE(run.done());
    jobs.clear();
    s.tick();
    CHECK(*run.result() == 1);
    CHECK(calls == 1);
    CHECK(dropped.state() == script_state::abandoned);
}

TEST_CASE_METHOD(job_stage, "A job is submitted when its task starts, and runs once however it is copied") {
    int calls = 0;
    task<> work = run_on(pool(), [&] { ++calls; });
    CHECK(jobs.empty());
    const auto script = s.spawn(std::move(work));
    const std::function<void()> copy = jobs.at(0);
    jobs.clear();
    s.tick();
    copy();
    copy();
    s.tick();
    CHECK(calls == 1);
    CHECK(script.state() == script_state::finished);
}

TEST_CASE_METHOD(job_stage, "The exception of a job or of its executor reaches the script") {
    s.spawn(catching(run_on(pool(), []() -> int { throw std::runtime_error("no file"); })));
    s.spawn(catching(run_on([](const std::function<void()>&) { throw std::runtime_error("full"); }, [] {})));
    jobs.at(0)();
    CHECK(news_by(1) == "caught full@0 caught no file@1");
}

TEST_CASE_METHOD(job_stage, "A job may be move-only, and its captures are gone before the script goes on") {
    struct doubler {
        std::unique_ptr<int> value;
        std::shared_ptr<int> witness;
        doubler(int start, std::shared_ptr<int> shared)
            : value(std::make_unique<int>(2 * start)), witness(std::move(shared)) {}
        std::unique_ptr<int> operator()() { return std::move(value); }
    };
    const auto witness = std::make_shared<int>();
    const auto script = s.spawn(run_on(pool(), doubler{4, witness}));
    jobs.at(0)();
    CHECK(witness.use_count() == 1);
    s.tick();
    CHECK(**script.result() == 8);
}

TEST_CASE_METHOD(job_stage, "A job that its executor runs at once does not suspend the script") {
    CHECK(*s.spawn(run_on([](const std::function<void()>& work) { work(); }, [] { return 3; })).result() ==
          3);
}

TEST_CASE_METHOD(job_stage, "A job's stop_flag turns true when its wait is cancelled") {
    CHECK_FALSE(stop_flag{}.stop_requested());
    script_handle<> script;
    script = s.spawn(run_on(pool(), [&](const stop_flag& stop) {
        note(stop.stop_requested() ? "stop" : "go");
        script.cancel();
        note(stop.stop_requested() ? "stop" : "go");
    }));
    jobs.at(0)();
    CHECK(news() == "go@0 stop@0");
}

TEST_CASE_METHOD(budget_stage, "A budget lets through as many pieces in each tick as fit") {
    s.spawn(worker("a", 10, 500us));
    clock.now += 16ms;
    CHECK(news_by(5) == "a@0 a@0 a@0 a@0 a@1 a@1 a@1 a@1 a@2 a@2");
}

TEST_CASE_METHOD(budget_stage, "The ticks of one run of the timer share a budget") {
    const int loop = GENERATE(0, 1, 2);
    s.spawn(worker("a", 100));
    for (int picture = 0; picture < 2; ++picture) {
        if (loop == 0) s.update(500ms);
        if (loop == 1)
            for ([[maybe_unused]] const std::uint64_t frame : s.timer().run(500ms)) s.tick();
        if (loop == 2) run_to(s.frame() + s.timer().run(500ms).count());
    }
    CHECK(news_by(62) == "a@0 a@0 a@1 a@1 a@31 a@31 a@61 a@61 a@62 a@62");
}

TEST_CASE_METHOD(budget_stage, "Those that were put off go on longest waiter first, while time is left") {
    s.spawn(in_turn(next_frame, in_turn(next_frame, worker("late", 1))));
    s.spawn(in_turn(next_frame, worker("hog", 1, 5ms)));
    s.spawn(worker("opener", 1, 5ms));
    for (const char* name : {"a", "b", "c", "d"}) s.spawn(worker(name, 1));
    CHECK(news_by(6) == "opener@0 hog@1 a@1 late@2 b@2 c@3 d@3");
}

TEST_CASE_METHOD(budget_stage,
                 "A waiter that was spawned earlier goes on behind an older one, in the same tick") {
    s.spawn(in_turn(next_frame, in_turn(worker("hog", 1, 5ms), worker("younger", 1, 100us))));
    s.spawn(worker("opener", 1, 5ms));
    s.spawn(worker("first", 1, 100us));
    const bool in_branches = GENERATE(false, true);
    if (in_branches)
        s.spawn(all(worker("a", 1, 100us), worker("b", 1, 100us)));
    else
        for (const char* name : {"a", "b"}) s.spawn(worker(name, 1, 100us));
    CHECK(news_by(4) == "opener@0 hog@1 first@1 a@2 b@2 younger@2");
}

TEST_CASE_METHOD(budget_stage, "Scripts that each want more than the budget take turns") {
    for (const char* name : {"a", "b", "c"}) s.spawn(worker(name, 3, 3ms));
    CHECK(news_by(10) == "a@0 a@1 b@2 c@3 a@4 b@5 c@6 b@7 c@8");
}

TEST_CASE_METHOD(budget_stage, "A budget passes over waiters that are paused or cancelled, at any moment") {
    hold paused;
    script_handle<> doomed;
    const auto meddle = [&] {
        paused = world.pause();
        doomed.cancel();
    };
    event<> queued;
    s.spawn(in_turn(queued, worker("behind", 1)));
    const bool in_the_tick = GENERATE(false, true);
    if (in_the_tick) s.spawn(then(next_frame, meddle));
    s.spawn(worker("opener", 1, 5ms));
    world.spawn(worker("paused", 1, 5ms));
    doomed = s.spawn(worker("doomed", 1));
    queued.notify();
    s.flush();
    if (!in_the_tick) meddle();
    CHECK(news_by(3) == "opener@0 behind@1");
    s.spawn(worker("opener", 1, 5ms));
    s.spawn(worker("newer", 1));
    paused.release();
    CHECK(news_by(6) == "opener@3 paused@4 newer@5");
}

TEST_CASE_METHOD(budget_stage, "Each tick of a skip has a budget of its own, whoever waits outside") {
    s.spawn(worker("outside", 2, 5ms));
    world.spawn(worker("inside", 4, 5ms));
    CHECK(world.skip(frames(1)) == skip_result::limit);
    CHECK(world.skip(frames(1)) == skip_result::limit);
    CHECK(news() == "outside@0 inside@0 inside@0");
    CHECK(world.skip() == skip_result::done);
    CHECK(news_by(1) == "inside@0 inside@0 outside@1");
}

TEST_CASE_METHOD(budget_stage, "Skips of two scopes, one after the other, do not share a budget's tick") {
    const scope cave = s.make_scope();
    s.spawn(worker("opener", 1, 5ms));
    s.spawn(worker("outside", 1, 5ms));
    world.spawn(worker("world", 1, 5ms));
    cave.spawn(worker("cave", 1, 5ms));
    CHECK(world.skip(frames(1)) == skip_result::done);
    CHECK(cave.skip(frames(1)) == skip_result::done);
    CHECK(news() == "opener@0 world@0 cave@0");
}

TEST_CASE_METHOD(budget_stage, "A budget moves with its waiters, and abandons them when it is destroyed") {
    collect_failures();
    s.spawn(worker("opener", 1, 5ms));
    s.spawn(worker("a", 1, 5ms));
    const auto lost = s.spawn(worker("b", 1));
    CHECK(s.snapshot().scripts.at(0).waits_for == "budget");
    {
        const time_budget moved = std::move(budget);
        CHECK(news_by(1) == "opener@0 a@1");
    }
    s.tick();
    CHECK(lost.state() == script_state::abandoned);
    s.spawn(worker("c", 1));
    CHECK(only_failure<std::logic_error>() == "coframe: this time_budget has been moved from");
}

TEST_CASE_METHOD(budget_stage,
                 "An exception from a budget's clock reaches the script, and the next goes on") {
    s.spawn(worker("opener", 1, 5ms));
    s.spawn(then(catching(budget), [&] { clock.broken = false; }));
    s.spawn(worker("next", 1));
    clock.broken = true;
    CHECK(news_by(1) == "opener@0 caught the clock is broken@1 next@1");
}

TEST_CASE_METHOD(budget_stage,
                 "A budget of nothing lets one piece through in each tick, and less is refused") {
    using seconds = std::chrono::duration<double>;
    budget = time_budget{0ms, clock.reader()};
    s.spawn(worker("a", 3, 0us));
    CHECK(news_by(3) == "a@0 a@1 a@2");
    budget = time_budget{seconds{std::numeric_limits<double>::infinity()}};
    s.spawn(worker("b", 2));
    CHECK(news() == "b@3 b@3");
    const double bad = GENERATE(-1.0, std::numeric_limits<double>::quiet_NaN());
    CHECK(thrown_by<std::invalid_argument>([&] { budget = time_budget{seconds{bad}}; }) ==
          "coframe: a time_budget cannot be negative or NaN");
}

TEST_CASE_METHOD(budget_stage,
                 "Whatever is paused, skipped or cancelled, each tick serves the longest waiter") {
    struct ticket {
        script_handle<> script;
        const scope* home;
    };
    std::minstd_rand dice{GENERATE(1U, 2U, 3U, 4U)};
    const std::array homes{s.make_scope(), s.make_scope(), s.make_scope()};
    std::array<hold, 3> pauses;
    std::vector<ticket> line;
    for (int round = 0; round < 1500; ++round) {
        const std::size_t which = dice() % 3;
        const auto action = dice() % 12;
        if (action < 3) pauses[which] = pauses[which] ? hold{} : homes[which].pause();
        if (action == 3 && !line.empty()) line[dice() % line.size()].script.cancel();
        if (action == 4) {
            const std::size_t before = homes[which].size();
            homes[which].skip(frames(2));
            REQUIRE(homes[which].size() == before - std::min<std::size_t>(before, 2));
        }
        std::erase_if(line, [](const ticket& each) { return each.script.done(); });
        const auto first = std::find_if(line.begin(), line.end(),
                                        [](const ticket& each) { return !each.home->is_paused(); });
        const std::size_t before = s.size();
        s.tick();
        REQUIRE(s.size() == before - (first != line.end() ? 1 : 0));
        if (first != line.end()) REQUIRE(first->script.done());

        for (auto i = dice() % 3 + (round % 300 < 60 ? 1 : 0); i > 0; --i)
            if (const scope& home = homes[dice() % 3]; !home.is_paused())
                line.push_back({home.spawn(worker("", 1, 5ms)), &home});
    }
}

TEST_CASE_METHOD(control_stage, "scope::run and skippable take a signal's wait as it is") {
    wait_queue ready;
    const auto run = s.spawn(world.run(ready.wait()));
    const auto scene = s.spawn(skippable(ready.wait(), click));
    ready.wake_all();
    s.tick();
    CHECK(run.state() == script_state::finished);
    CHECK(scene.state() == script_state::finished);
}
