#include "support/fake_clock.hpp"
#include "support/stage.hpp"

static_assert(!std::is_move_constructible_v<scheduler> && !std::is_move_assignable_v<scheduler>);

TEST_CASE("frame counts the ticks begun, and tick and flush never read the clock") {
    fake_clock clock{.broken = true};
    stage play{{.clock = clock.reader()}};
    CHECK(play.s.frame() == 0);
    play.s.spawn(play.after(next_frame, "during"));
    play.s.tick();
    play.s.flush();
    CHECK(play.s.frame() == 1);
    CHECK(play.news() == "during@1");
    CHECK(play.s.timer().frame() == 0);
}

TEST_CASE("update ticks once for each frame that the timer gives") {
    fake_clock clock;
    stage play{{.rate = 50, .max_catch_up = 8, .clock = clock.reader()}};
    play.s.spawn(play.after(100ms, "wait"));
    CHECK(play.s.update() == 0);
    clock.now += 130ms;
    CHECK(play.s.update() == 6);
    CHECK(play.news() == "wait@5");
    CHECK(play.s.timer().alpha() == Approx(0.5));
    clock.now += 1s;
    CHECK(play.s.update() == 8);
    CHECK(play.s.frame() == 14);

    play.s.timer().pause();
    clock.now += 1s;
    CHECK(play.s.update() == 0);
}

TEST_CASE_METHOD(stage, "update takes the host's own time step, and refuses a bad one") {
    CHECK(s.update(10ms) == 0);
    CHECK(s.update(40ms) == 3);
    CHECK(s.update(std::chrono::duration<float>(1.0F / 60)) == 1);
    CHECK_THROWS_AS(s.update(-1ms), std::invalid_argument);
    CHECK(s.frame() == 4);
}

TEST_CASE_METHOD(stage, "flush resumes what is ready, and what that wakes, while no time passes") {
    event<> first;
    event<> second;
    s.spawn(after(second, "second"));
    s.spawn(then(first, [&] { second.notify(); }));
    s.spawn(after(next_frame, "next"));
    s.spawn(after(1ms, "timed"));
    first.notify();
    CHECK(news().empty());
    s.flush();
    s.flush();
    CHECK(news() == "second@0");
}

TEST_CASE_METHOD(stage, "An engine can run scripts before and after its own work in each frame") {
    event<> after_physics;
    s.spawn([&]() -> task<> {
        for (;;) {
            co_await after(next_frame, "before");
            co_await after(after_physics, "after");
        }
    });
    for ([[maybe_unused]] const auto frame : s.timer().run(34ms)) {
        s.tick();
        note("physics");
        after_physics.notify();
        s.flush();
    }
    CHECK(news() == "before@1 physics@1 after@1 before@2 physics@2 after@2");
}

TEST_CASE("run_until_done returns when the last script of any scope has ended") {
    std::chrono::nanoseconds now{};
    stage play{{.rate = 1000, .max_catch_up = 1, .clock = [&] { return now += 1ms; }}};
    play.s.run_until_done();
    CHECK(play.s.frame() == 0);

    const scope inner = play.s.make_scope();
    play.s.spawn(then(frames(2), [&] { inner.spawn(play.after(frames(3), "last")); }));
    play.s.run_until_done();
    CHECK(play.news() == "last@5");
    CHECK(play.s.frame() == 5);
}

TEST_CASE("Driving a scheduler from its own script is a call in the wrong state, which changes nothing") {
    using call = std::pair<const char*, void (*)(scheduler&)>;
    const call misuse = GENERATE(call{"tick", [](scheduler& s) { s.tick(); }},
                                 call{"update", [](scheduler& s) { s.update(); }},
                                 call{"update", [](scheduler& s) { s.update(1s); }},
                                 call{"run_until_done", [](scheduler& s) { s.run_until_done(); }});
    scheduler s;
    std::string refusal;
    const auto attempt = [&] { refusal = thrown_by<std::logic_error>([&] { misuse.second(s); }); };

    SECTION("while it is spawned") {
        s.spawn(attempt);
        s.tick();
    }
    SECTION("in a tick") {
        s.spawn(then(next_frame, attempt));
        s.tick();
    }
    SECTION("from a destructor") {
        s.spawn(on_destruction(attempt)).cancel();
        s.tick();
    }
    CHECK_THAT(refusal, contains(misuse.first) && contains("inside"));
    CHECK(s.frame() == 1);
    CHECK(s.update(0s) == 0);
}

TEST_CASE_METHOD(stage, "A script may own and drive another scheduler") {
    s.spawn([&]() -> task<> {
        scheduler inner;
        inner.spawn(after(frames(4), "inner"));
        inner.spawn(watched("left over"));
        for (int i = 0; i < 3; ++i) {
            co_await next_frame;
            inner.tick();
            inner.tick();
        }
    });
    CHECK(news_by(5) == "inner@2 ~left over@3");
}

TEST_CASE_METHOD(stage, "Destroying a scheduler cancels every script, newest first, and closes its scopes") {
    scope survivor;
    script_handle<> late;
    {
        scheduler doomed;
        survivor = doomed.make_scope();
        doomed.spawn(watched("first"));
        survivor.spawn(watched("second", frames(3)));
        doomed.spawn(watched("third", on_destruction([&] { late = doomed.spawn(watched("late")); })));
    }
    CHECK(news() == "~third@0 ~second@0 ~first@0");
    CHECK(late.state() == script_state::cancelled);
    CHECK(survivor.size() == 0);
    CHECK(survivor.spawn(watched("too late")).state() == script_state::cancelled);
    CHECK(news().empty());
}

TEST_CASE_METHOD(stage, "A flush from inside a script is put off until the scheduler has control") {
    event<> bell;
    const auto ring = [&] {
        bell.notify();
        s.flush();
        note("rang");
    };
    s.spawn(after(bell, "heard"));
    SECTION("in a tick") {
        s.spawn(then(next_frame, ring));
        CHECK(news_by(1) == "rang@1 heard@1");
    }
    SECTION("in a spawn") {
        s.spawn(ring);
        CHECK(news() == "rang@0 heard@0");
    }
    SECTION("in a cancel") {
        s.spawn(on_destruction(ring)).cancel();
        CHECK(news() == "rang@0 heard@0");
    }
    SECTION("in a skip") {
        const scope scene = s.make_scope();
        scene.spawn(then(1s, ring));
        CHECK(scene.skip() == skip_result::done);
        CHECK(news() == "rang@0 heard@0");
    }
    CHECK(s.size() == 0);
}
