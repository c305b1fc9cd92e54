#include "stage.hpp"

#include <cstdint>
#include <functional>
#include <list>
#include <memory>

namespace fiber_tests {
namespace {

using namespace coframe;
using namespace std::chrono_literals;
using this_fiber::wait;

int wait_from_below(int levels) {
    if (levels > 0) return wait_from_below(levels - 1) + 1;
    for (int i = 0; i < 100; ++i) wait(25ms);
    return 0;
}

task<> note_after(stage& s, int count, const char* what) {
    co_await frames(count);
    s.note(what);
}

task<int> twice(int n) {
    co_await frames(2);
    co_return 2 * n;
}

int nest(int levels) {
    if (levels > 0) return wait(fiber([levels] { return nest(levels - 1); })) + 1;
    wait(next_frame);
    return 0;
}

struct menu {
    bool picked = false;
    int choice = 0;
};

int old_menu(menu& m) {
    while (!m.picked) coframe::this_fiber::wait(coframe::next_frame);
    return m.choice;
}

coframe::task<> shop(menu& m, int& bought) {
    bought = co_await coframe::fiber([&] { return old_menu(m); });
}

TEST_CASE("an ordinary function waits, and a coroutine gets its result in that tick") {
    stage s;
    menu m;
    int bought = 0;
    const auto script = s.scripts.spawn(shop(m, bought));
    s.tick(5);
    CHECK_FALSE(script.done());
    m = {true, 3};
    s.tick();
    CHECK(bought == 3);
    CHECK(script.state() == script_state::finished);
}

TEST_CASE("waits from 50 calls deep do not drift, and keep their place between coroutines") {
    stage s;
    s.scripts.spawn(note_after(s, 150, "before"));
    s.spawn_fiber([&] { s.note(std::to_string(wait_from_below(50))); });
    s.scripts.spawn(note_after(s, 150, "after"));
    s.tick(151);
    CHECK(s.story == lines{"150 before", "150 50", "150 after"});
}

TEST_CASE("a fiber does not start until it is awaited or spawned") {
    stage s;
    task<> later = fiber([&] { s.note("ran"); });
    {
        const task<> dropped = fiber([&] { s.note("dropped"); });
    }
    s.tick(2);
    const auto script = s.scripts.spawn(std::move(later));
    CHECK(script.state() == script_state::finished);
    CHECK(s.story == lines{"2 ran"});
}

TEST_CASE("a fiber may race another fiber, and gets its value") {
    stage s;
    const auto script = s.spawn_fiber([&] {
        const auto first = wait(race(frames(10), fiber([] { return wait(twice(21)); })));
        s.note("won");
        return std::get<1>(first);
    });
    s.tick(3);
    REQUIRE(script.result());
    CHECK(*script.result() == 42);
    CHECK(s.story == lines{"2 won"});
}

TEST_CASE("fibers nest to any depth without using each other's stacks") {
    stage s;
    const auto script = s.spawn_fiber([] { return nest(500); }, {.stack_size = 16 * 1024});
    s.tick();
    REQUIRE(script.result());
    CHECK(*script.result() == 500);
}

TEST_CASE("a fiber that a fiber spawns starts at once, and each goes on by itself") {
    stage s;
    s.spawn_fiber([&] {
        const auto child = wait(this_script).spawn(fiber([&] {
            s.note("child starts");
            wait(frames(2));
            s.note("child ends");
        }));
        s.note("spawned");
        wait(next_frame);
        s.note("between");
        s.note(to_string(wait(child)));
    });
    s.tick(2);
    CHECK(s.story == lines{"0 child starts", "0 spawned", "1 between", "2 child ends", "2 finished"});
}

TEST_CASE("results may be move-only or over-aligned, and a reference is copied") {
    struct alignas(64) wide {
        explicit wide(int n) : value(n) {}
        wide(wide&& other) noexcept
            : value(other.value), aligned(other.aligned && reinterpret_cast<std::uintptr_t>(this) % 64 == 0) {
        }
        int value;
        bool aligned = reinterpret_cast<std::uintptr_t>(this) % 64 == 0;
    };
    stage s;
    std::string name = "slime";
    const auto owned = s.spawn_fiber([] { return wait(fiber([] { return std::make_unique<int>(7); })); });
    const auto aligned = s.spawn_fiber([] { return wait(fiber([] { return wide{8}; })); });
    const script_handle<std::string> copied = s.spawn_fiber([&]() -> std::string& { return name; });
    CHECK(**owned.result() == 7);
    CHECK(aligned.result()->value == 8);
    CHECK(aligned.result()->aligned);
    CHECK(*copied.result() == "slime");
    CHECK(name == "slime");
}

TEST_CASE("a fiber keeps a copy of its function until it ends") {
    stage s;
    auto shared = std::make_shared<int>(5);
    const std::weak_ptr<int> watched = shared;
    script_handle<int> script;
    {
        auto function = [kept = std::move(shared)] { return wait(twice(*kept)) + *kept; };
        script = s.scripts.spawn(fiber(function));
    }
    CHECK_FALSE(watched.expired());
    s.tick(2);
    CHECK(*script.result() == 15);
    CHECK(watched.expired());
}

TEST_CASE("a fiber runs as a command in a list") {
    std::list<std::function<bool()>> list;
    list.emplace_back(as_command<bool>(fiber([] { wait(frames(2)); })));
    CHECK(update_commands(list));
    CHECK(update_commands(list));
    CHECK_FALSE(update_commands(list));
}

TEST_CASE("ten thousand fibers run at once") {
    stage s;
    int steps = 0;
    for (int i = 0; i < 10'000; ++i) {
        s.spawn_fiber(
            [&] {
                for (int lap = 0; lap < 3; ++lap, ++steps) wait(next_frame);
            },
            {.stack_size = 64 * 1024});
    }
    s.tick(2);
    CHECK(s.scripts.size() == 10'000);
    s.tick();
    CHECK(steps == 30'000);
    CHECK(s.scripts.size() == 0);
    release_unused_memory();
}

} // namespace
} // namespace fiber_tests
