#include "support/stage.hpp"

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace {

/// Made first, so destroyed last. No test can fail by then, so it fails the program.
struct last_check {
    int spawned = 0;
    int destroyed = 0;

    ~last_check() {
        if (destroyed == spawned) return;
        std::fprintf(stderr, "a global scheduler destroyed %d of its %d scripts\n", destroyed, spawned);
        std::abort();
    }
} counts;

// Some of these outlive the scheduler, and some go before it.
script_handle<int> early_handle;
scope early_scope;
completion_setter<int> early_setter;
scheduler global;
event<int> late_event;
scope late_scope = global.make_scope();

task<int> resident() {
    ++counts.spawned;
    const finally guard{[] { counts.destroyed += *scheduler{}.spawn(give(1)).result(); }};
    completion<int> loaded;
    early_setter = loaded.setter();
    co_await race(late_event, loaded, 1h);
    co_return 0;
}

const script_handle<int> from_before_main = global.spawn(resident());

} // namespace

TEST_CASE("A global scheduler runs before main, and cancels its scripts after it") {
    early_scope = global.make_scope();
    early_handle = early_scope.spawn(resident());
    std::thread{[] {
        for (int i = 0; i < 200; ++i) (i % 2 == 0 ? early_scope : late_scope).spawn(resident());
    }}.join();
    global.tick();
    CHECK(from_before_main.state() == script_state::running);
    CHECK(global.size() == 202);
    CHECK(counts.spawned == 202);
    CHECK(counts.destroyed == 0);
}
