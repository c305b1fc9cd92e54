#include "stage.hpp"

#include <cstdint>
#include <functional>
#include <stdexcept>

namespace fiber_tests {
namespace {

using namespace coframe;
using this_fiber::wait;

bool wait_is_refused() {
    try {
        wait(frames(0));
    } catch (const std::logic_error&) {
        return !this_fiber::can_wait();
    }
    return false;
}

TEST_CASE("wait outside a fiber is a call in the wrong state, which leaves its task whole") {
    task<> work = as_task(frames(1));
    CHECK_THROWS_WITH(wait(std::move(work)), contains("outside a fiber"));
    CHECK(work); // NOLINT(bugprone-use-after-move)
    CHECK(wait_is_refused());

    stage s;
    s.spawn_fiber([] { wait(never); });
    CHECK(wait_is_refused());
    CHECK(*s.scripts.spawn(wait_is_refused).result());
}

TEST_CASE("what the scheduler calls on a fiber's behalf is not in the fiber") {
    struct watcher final : observer {
        void on_start(const script_info&) override { call(); }
        std::function<void()> call;
    };
    stage s;
    const auto try_in = [&](const std::string& place) {
        s.note(place + (wait_is_refused() ? "" : " waited"));
    };
    const auto victim = s.scripts.spawn([&]() -> task<> {
        const finally probe{[&] { try_in("destructor"); }};
        co_await never;
    });
    s.spawn_fiber([&] {
        s.scripts.spawn([&] { try_in("spawned"); });
        wait(until([&] { return try_in("condition"), true; }));
        victim.cancel();

        scheduler other;
        other.spawn([&]() -> task<> {
            co_await next_frame;
            try_in("other scheduler");
        });
        other.tick();

        s.scripts.on_error([&](const script_failure&) { try_in("handler"); });
        s.scripts.spawn([] { throw std::runtime_error("for the handler"); });

        watcher spy;
        spy.call = [&] { try_in("observer"); };
        s.scripts.observe(&spy);
        s.scripts.spawn(frames(0));
        spy.detach();

        try_in("fiber");
    });
    CHECK(s.story == lines{"0 spawned", "0 condition", "0 destructor", "0 other scheduler", "0 handler",
                           "0 observer", "0 fiber waited"});
}

TEST_CASE("a fiber may tick another scheduler, whose fibers wait on that one") {
    stage s;
    s.spawn_fiber([&] {
        scheduler inner;
        inner.spawn(fiber([&] {
            const auto local = s.local("inner");
            wait(frames(4));
            s.note("four inner frames");
            wait(never);
        }));
        for (int lap = 0; lap < 3; ++lap) {
            wait(next_frame);
            inner.tick();
            inner.tick();
        }
    });
    s.tick(3);
    CHECK(s.story == lines{"2 four inner frames", "3 ~inner"});
}

TEST_CASE("a fiber cannot tick its own scheduler, nor wait on an empty task") {
    stage s;
    s.note_failures();
    s.spawn_fiber([&] { s.scripts.tick(); });
    s.spawn_fiber([] { wait(task<>{}); });
    REQUIRE(s.story.size() == 2);
    CHECK_THAT(s.story[0], contains("tick"));
    CHECK_THAT(s.story[1], contains("the task is empty"));
}

TEST_CASE("a fiber that loops over a wait of no time is unwound as a runaway") {
    stage s;
    s.note_failures();
    s.spawn_fiber([&] {
        const auto local = s.local("local");
        for (;;) wait(frames(0));
    });
    REQUIRE(s.story.size() == 2);
    CHECK(s.story[0] == "0 ~local");
    CHECK_THAT(s.story[1], contains("runaway"));
}

TEST_CASE("a bad stack size is refused by the call") {
    const auto with_stack = [](std::size_t bytes) { return fiber([] { return 1; }, {.stack_size = bytes}); };
    constexpr std::size_t smallest = std::size_t{16} << 10, largest = std::size_t{1} << 30;
    for (const std::size_t bytes : {std::size_t{0}, std::size_t{256}, smallest - 1})
        CHECK_THROWS_AS(with_stack(bytes), std::invalid_argument);
    for (const std::size_t bytes : {largest + 1, std::size_t{SIZE_MAX}})
        CHECK_THROWS_AS(with_stack(bytes), std::length_error);
    CHECK_THROWS_WITH(with_stack(256), contains("in bytes and must be at least 16 KiB, but is 256"));

    stage s;
    for (const std::size_t bytes : {smallest, smallest + 1, std::size_t{100'001}, largest})
        CHECK(*s.scripts.spawn(with_stack(bytes)).result() == 1);
    release_unused_memory();
}

} // namespace
} // namespace fiber_tests
