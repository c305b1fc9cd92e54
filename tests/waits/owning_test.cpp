#include "support/stage.hpp"

#include <memory>
#include <optional>

namespace {

struct owning_stage : stage {
    scope world = s.make_scope();

    task<int> ticker(std::string name) {
        note('+' + name);
        const auto guard = local(name);
        for (;;) {
            co_await next_frame;
            note(name);
        }
    }

    /// Notes its name if it is cut short.
    task<> undoable(std::string name, any_wait wait) {
        const on_cancel undo{[&] { note(name); }};
        co_await std::move(wait.work);
    }

    void shoot(const spawn_target& where) { where.spawn(after(frames(1), "shot")); }
};

} // namespace

static_assert(!std::copy_constructible<scoped_script<int>> && std::movable<scoped_script<int>>);
static_assert(std::copyable<spawn_target>);

TEST_CASE_METHOD(owning_stage, "A scoped_script cancels its script when it is overwritten or destroyed") {
    {
        scoped_script<int> ai = s.spawn(ticker("a"));
        const script_handle<int> free = scoped_script{s.spawn(ticker("free"))}.detach();
        CHECK(news_by(1) == "+a@0 +free@0 a@1 free@1");
        ai = s.spawn(ticker("b"));
        CHECK(news_by(2) == "+b@1 ~a@1 free@2 b@2");
        CHECK_FALSE(free.done());
    }
    CHECK(news_by(3) == "~b@2 free@3");
}

TEST_CASE_METHOD(owning_stage, "A scoped_script moves, to itself and to one without a result too") {
    scoped_script<int> first = s.spawn(ticker("a"));
    scoped_script<int>& same = first;
    first = std::move(same);
    std::vector<scoped_script<>> owners;
    owners.emplace_back(std::move(first));
    for (int i = 0; i < 10; ++i) owners.emplace_back(s.spawn(give(1, never)));
    CHECK(s.size() == 11);
    owners.clear();
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(owning_stage, "A scoped_script has a handle's calls") {
    collect_failures();
    const scoped_script good = s.spawn(give(7, 1s));
    const scoped_script bad = s.spawn(fail_with("oops"));
    const scoped_script stopped = s.spawn(never);
    stopped.cancel();
    CHECK(stopped.done());
    CHECK(message_of(bad.error()) == "oops");
    CHECK(good.time_left() == 1s);
    const auto waiting = s.spawn(good);
    s.spawn(good).cancel();
    CHECK(end_of(good.handle()) == 60);
    CHECK(*good.result() == 7);
    CHECK(*waiting.result() == script_state::finished);
}

TEST_CASE_METHOD(owning_stage, "A wait that is given a scoped_script as an rvalue owns its script") {
    s.spawn(with_timeout(scoped_script{s.spawn(watched("slow"))}, frames(3)));
    CHECK(news_by(5) == "~slow@3");
}

TEST_CASE_METHOD(owning_stage,
                 "A script may overwrite its own scoped_script, and its clean-up sees the new one") {
    scoped_script<> ai;
    ai = s.spawn([&]() -> task<> {
        const finally look{[&] { note(to_string(ai.state())); }};
        co_await next_frame;
        ai = s.spawn(watched("next"));
        note("ran on");
        co_await next_frame;
        note("too far");
    });
    CHECK(news_by(3) == "ran on@1 running@1");
}

TEST_CASE("A scoped_script may outlive its scheduler") {
    scoped_script<> ai;
    {
        const scheduler s;
        ai = s.spawn(never);
    }
    CHECK(ai.state() == script_state::cancelled);
}

TEST_CASE_METHOD(owning_stage, "error() is null unless the script has failed, and on_error is still told") {
    collect_failures();
    const auto failed = s.spawn(fail_with("oops", frames(1)));
    const auto finished = s.spawn(frames(1));
    const auto cancelled = s.spawn(never);
    CHECK_FALSE(failed.error());
    cancelled.cancel();
    run_to(15);
    CHECK(message_of(failed.error()) == "oops");
    CHECK(only_failure<std::runtime_error>() == "oops");
    CHECK_FALSE(finished.error());
    CHECK_FALSE(cancelled.error());
    CHECK_FALSE(script_handle<>{}.error());
}

TEST_CASE_METHOD(owning_stage,
                 "time_left() is what is left of a length or an animation, in the scope's time") {
    float x = 0;
    world.set_speed(0.5);
    const auto sleeping = s.spawn(give(1, 1s));
    const auto napping = s.spawn(repeat(100, frames(2)));
    const auto slow = world.spawn(1s);
    const auto moving = s.spawn(tween(x, 1.0F, 1s));
    const auto in_steps = s.spawn(in_sequence(frames(3), 1s));
    run_to(15);
    CHECK(sleeping.time_left() == 750ms);
    CHECK(napping.time_left() == 16'666'667ns);
    CHECK(moving.time_left() == 750ms);
    CHECK(in_steps.time_left() == 800ms);
    const hold paused = world.pause();
    run_to(60);
    CHECK(slow.time_left() == 875ms);
    CHECK_FALSE(sleeping.time_left());
}

TEST_CASE_METHOD(owning_stage, "time_left() is empty for any other wait") {
    event<> hit;
    CHECK_FALSE(script_handle<>{}.time_left());
    CHECK_FALSE(s.spawn(never).time_left());
    CHECK_FALSE(s.spawn(next_frame).time_left());
    CHECK_FALSE(s.spawn(hit).time_left());
    CHECK_FALSE(s.spawn(until([] { return false; })).time_left());
    CHECK_FALSE(s.spawn(animate(std::chrono::hours::max(), [](float) {})).time_left());
    CHECK_FALSE(s.spawn(all(1s, 2s)).time_left());
    CHECK_FALSE(s.spawn(with_timeout(1s, 2s)).time_left());
}

TEST_CASE_METHOD(owning_stage, "on_cancel runs only if its task is cut short") {
    collect_failures();
    event<> doomed;
    s.spawn(undoable("returned", frames(1)));
    s.spawn(undoable("threw", fail_with("oops", frames(1))));
    s.spawn(race(undoable("lost", never), frames(2)));
    const auto cancelled = s.spawn(
        undoable("cancelled", on_destruction([&] { s.spawn(undoable("returned in a cancel", frames(0))); })));
    s.spawn(undoable("abandoned", doomed));
    s.spawn(all(undoable("beside a failure", never), fail_with("oops", frames(5))));
    run_to(3);
    cancelled.cancel();
    doomed = {};
    CHECK(news_by(6) == "lost@2 cancelled@3 abandoned@4 beside a failure@5");
}

TEST_CASE_METHOD(owning_stage, "on_cancel does not run if its task ends by itself after cancelling itself") {
    collect_failures();
    const std::string ending = GENERATE("returns", "throws", "waits");
    world.spawn([&]() -> task<> {
        const on_cancel undo{[&] { note("undone"); }};
        co_await next_frame;
        world.cancel();
        if (ending == "throws") throw std::runtime_error("oops");
        if (ending == "waits") co_await frames(0);
    });
    CHECK(news_by(2) == (ending == "waits" ? "undone@1" : ""));
}

TEST_CASE_METHOD(owning_stage,
                 "on_cancel does not run when its block ends, even in a destructor during a cancel") {
    const auto guarded_block = [&] { const on_cancel undo{[&] { note("undone"); }}; };
    s.spawn(then(frames(1), guarded_block));
    s.spawn(on_destruction(guarded_block)).cancel();
    guarded_block();
    CHECK(news_by(2).empty());
}

TEST_CASE_METHOD(owning_stage, "on_cancel runs when the scheduler or the scope is destroyed") {
    scheduler{}.spawn(undoable("scheduler", never));
    world.spawn(undoable("scope", 1s));
    world = {};
    CHECK(news() == "scheduler@0 scope@0");
}

TEST_CASE_METHOD(owning_stage, "all of outcomes waits for each, however it ends") {
    event<int> doomed;
    const auto whole = s.spawn(
        all(outcome_of(fail_with("oops", frames(1))), outcome_of(doomed), outcome_of(give(7, frames(5)))));
    run_to(2);
    doomed = {};
    REQUIRE(end_of(whole) == 5);
    const auto& [failed, abandoned, finished] = *whole.result();
    CHECK(failed.state == script_state::failed);
    CHECK(message_of(failed.error) == "oops");
    CHECK(abandoned.state == script_state::abandoned);
    CHECK((!abandoned.value && !abandoned.error));
    CHECK(finished.state == script_state::finished);
    CHECK((finished.value == 7 && !finished.error));
}

TEST_CASE_METHOD(owning_stage,
                 "outcome_of passes credit and move-only values on, and is cancelled with its work") {
    CHECK(end_of(s.spawn(in_turn(outcome_of(25ms), outcome_of(25ms)))) == 3);
    const auto boxed =
        s.spawn(outcome_of([]() -> task<std::unique_ptr<int>> { co_return std::make_unique<int>(4); }()));
    CHECK(**boxed.result()->value == 4);
    s.spawn(outcome_of(watched("work"))).cancel();
    CHECK(news() == "~work@3");

    const auto called = s.spawn(outcome_of(world.run(never)));
    world.cancel();
    s.tick();
    CHECK(called.result()->state == script_state::abandoned);
}

TEST_CASE_METHOD(owning_stage,
                 "on_abandoned is told the name, frame and stack of a script that ends abandoned") {
    std::vector<script_failure> lost;
    collect_failures();
    s.on_abandoned([&](const script_failure& failure) { lost.push_back(failure); });
    event<> doomed;
    s.spawn("listener", after(doomed, "heard"));
    s.spawn(race(doomed, frames(4)));
    s.spawn(outcome_of(doomed));
    s.spawn(never).cancel();
    run_to(2);
    doomed = {};
    run_to(5);
    REQUIRE(lost.size() == 1);
    CHECK(lost[0].name == "listener");
    CHECK(lost[0].frame == 3);
    CHECK(lost[0].stack.at(0).function == "after");
    CHECK_FALSE(lost[0].error);
    CHECK(to_string(lost[0]).find("abandoned") != std::string::npos);
    CHECK(failures.empty());
}

TEST_CASE_METHOD(owning_stage, "emptied goes on at once, or in the tick in which the last script ends") {
    s.spawn(after(world.emptied(), "at once"));
    const scope inner = world.make_scope();
    world.spawn(frames(3));
    s.spawn(after(world.emptied(), "empty"));
    run_to(2);
    world.restart(frames(4));
    run_to(4);
    inner.spawn(frames(5));
    CHECK(news_by(12) == "at once@0 empty@9");
}

TEST_CASE_METHOD(owning_stage, "emptied goes on waiting if the scope has scripts again by its turn") {
    world.spawn(frames(2));
    s.spawn(then(frames(2), [&] { world.spawn(frames(3)); }));
    s.spawn(after(world.emptied(), "empty"));
    CHECK(news_by(8) == "empty@5");
}

TEST_CASE_METHOD(owning_stage, "A scope that is destroyed, or was never open, is empty") {
    world.spawn(never);
    s.spawn(after(world.emptied(), "destroyed"));
    task<> later = after(world.emptied(), "later");
    world = {};
    s.spawn(after(world.emptied(), "closed"));
    s.spawn(std::move(later));
    CHECK(news_by(1) == "closed@0 later@0 destroyed@1");
}

TEST_CASE_METHOD(owning_stage, "Awaiting emptied from inside the scope is refused") {
    collect_failures();
    const scope inner = world.make_scope();
    inner.spawn(world.emptied());
    CHECK(only_failure<std::logic_error>().starts_with("coframe: "));
}

TEST_CASE_METHOD(owning_stage, "A spawn_target spawns in a scheduler, a scope or a script's own scope") {
    shoot(s);
    shoot(world);
    world.spawn([&]() -> task<> { shoot(co_await this_script); });
    CHECK(world.size() == 2);
    CHECK(news_by(1) == "shot@1 shot@1 shot@1");

    const spawn_target kept = world;
    const scope moved = std::move(world);
    const scope inner = kept.make_scope();
    inner.spawn(never);
    CHECK(moved.size() == 1);
}

TEST_CASE_METHOD(owning_stage, "A spawn_target owns nothing, and is closed once its target is gone") {
    const auto lasting = spawn_target{world}.spawn(never);
    CHECK_FALSE(lasting.done());
    const std::vector<spawn_target> gone{world, scheduler{}, {}};
    world = {};
    for (const spawn_target& target : gone) {
        CHECK(target.spawn(after(frames(0), "ran")).state() == script_state::cancelled);
        const scope inner = target.make_scope();
        inner.spawn(after(frames(0), "ran"));
    }
    CHECK(news().empty());
}
