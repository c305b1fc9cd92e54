#include "stage.hpp"

#include <stdexcept>

namespace fiber_tests {
namespace {

using namespace coframe;
using this_fiber::wait;

task<> sleep_with_local(stage& s, const char* name) {
    const auto local = s.local(name);
    co_await never;
}

TEST_CASE("a fiber that swallows its cancellation is unwound by its next wait") {
    stage s;
    const auto script = s.spawn_fiber([&] {
        const auto outer = s.local("outer");
        try {
            const auto inner = s.local("inner");
            wait(frames(100));
        } catch (...) {
            s.note("swallowed");
        }
        wait(frames(0));
        s.note("went on");
    });
    s.tick(30);
    script.cancel();
    CHECK(s.story == lines{"30 ~inner", "30 swallowed", "30 ~outer"});
    CHECK(script.state() == script_state::cancelled);
}

TEST_CASE("a handler of std::exception lets a cancellation pass") {
    stage s;
    const auto script = s.spawn_fiber([&] {
        const auto local = s.local("local");
        try {
            wait(never);
        } catch (const std::exception&) {
            s.note("caught");
        }
        s.note("went on");
    });
    script.cancel();
    CHECK(s.story == lines{"0 ~local"});
}

TEST_CASE("a fiber that swallows its cancellation and returns is still cancelled") {
    stage s;
    const auto script = s.spawn_fiber([] {
        try {
            wait(never);
        } catch (const fiber_cancelled&) {
            return std::string(100, 'x');
        }
        return std::string{};
    });
    script.cancel();
    CHECK(script.state() == script_state::cancelled);
    CHECK(script.result() == nullptr);
}

TEST_CASE("a fiber that swallows every cancellation is reported, and does not hang the game") {
    stage s;
    s.note_failures();
    const auto script = s.spawn_fiber([] {
        for (;;) {
            try {
                wait(next_frame);
            } catch (...) {
            }
        }
    });
    s.tick();
    script.cancel();
    CHECK(script.done());
    REQUIRE(s.story.size() == 1);
    CHECK_THAT(s.story[0], contains("swallowed fiber_cancelled 100,000 times"));
    CHECK(*s.spawn_fiber([] { return 1; }).result() == 1);
}

TEST_CASE("another exception from a fiber that is being unwound goes to on_error") {
    stage s;
    s.note_failures();
    const auto translate = [] {
        try {
            wait(never);
        } catch (...) {
            throw std::runtime_error("interrupted");
        }
    };
    s.scripts.spawn("cancelled", fiber(translate)).cancel();
    const auto racer = s.scripts.spawn("racer", race(fiber(translate), frames(1)));
    s.tick();
    CHECK(s.story == lines{"0 cancelled failed: interrupted", "1 racer failed: interrupted"});
    CHECK(racer.state() == script_state::finished);
}

TEST_CASE("fibers and coroutines are destroyed innermost first, and branches right to left") {
    stage s;
    const auto script = s.spawn_fiber([&] {
        const auto local = s.local("top");
        wait(all(sleep_with_local(s, "left"), fiber([&] {
                     const auto inner = s.local("right");
                     wait(sleep_with_local(s, "right's child"));
                 })));
    });
    script.cancel();
    CHECK(s.story == lines{"0 ~right's child", "0 ~right", "0 ~left", "0 ~top"});
}

TEST_CASE("a fiber that cancels itself or destroys its scope runs to its next wait and no further") {
    const bool by_scope = GENERATE(false, true);
    const int next_wait = GENERATE(0, 1, 2, 3);
    stage s;
    scope home = s.scripts.make_scope();
    script_handle<> script = home.spawn(fiber([&] {
        const auto local = s.local("local");
        wait(next_frame);
        if (by_scope)
            home = {};
        else
            script.cancel();
        s.note(to_string(script.state()));
        if (next_wait == 0) wait(frames(0));
        if (next_wait == 1) wait(next_frame);
        if (next_wait == 2) wait(this_script);
        if (next_wait == 3) wait(sleep_with_local(s, "never started"));
        s.note("went on");
    }));
    s.tick(2);
    CHECK(s.story == lines{"1 running", "1 ~local"});
    CHECK(script.state() == script_state::cancelled);
}

TEST_CASE("a fiber that restarts its scope is unwound before the new script starts") {
    stage s;
    const scope home = s.scripts.make_scope();
    home.spawn(fiber([&] {
        const auto local = s.local("old");
        home.restart(fiber([&] { s.note("new"); }));
        wait(never);
    }));
    CHECK(s.story == lines{"0 ~old", "0 new"});
}

TEST_CASE("a fiber may cancel another, whose destructors may spawn a third") {
    stage s;
    const auto victim = s.spawn_fiber([&] {
        const finally successor{[&] { s.spawn_fiber([&] { wait(next_frame), s.note("third"); }); }};
        wait(never);
    });
    s.spawn_fiber([&] {
        victim.cancel();
        wait(next_frame);
        s.note("canceller");
    });
    s.tick();
    CHECK(s.story == lines{"1 canceller", "1 third"});
}

TEST_CASE("a destructor can ask whether it may wait, and its wait throws during the unwind") {
    stage s;
    const auto play = [&] {
        const finally fade{[&] {
            s.note(this_fiber::can_wait() ? "can wait" : "cannot wait");
            try {
                wait(next_frame);
                s.note("faded");
            } catch (const fiber_cancelled&) {
                s.note("thrown");
            }
        }};
        wait(next_frame);
    };
    s.spawn_fiber(play).cancel();
    s.spawn_fiber(play);
    s.tick(2);
    CHECK(s.story == lines{"0 cannot wait", "0 thrown", "1 can wait", "2 faded"});
}

TEST_CASE("an abandoned wait and the scheduler's end both unwind the fiber") {
    int unwound = 0;
    const auto wait_on = [&](const event<>& signal) {
        return fiber([&] {
            const finally count{[&] { ++unwound; }};
            wait(signal);
        });
    };
    const event<> lasting;
    {
        scheduler scripts;
        scripts.spawn(wait_on(lasting));
        event<> doomed;
        const auto script = scripts.spawn(wait_on(doomed));
        doomed = {};
        scripts.tick();
        CHECK(script.state() == script_state::abandoned);
        CHECK(unwound == 1);
    }
    CHECK(unwound == 2);
}

} // namespace
} // namespace fiber_tests
