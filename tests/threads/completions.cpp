#include "support/stage.hpp"

#include <atomic>
#include <memory>
#include <optional>
#include <thread>

namespace {

using shared_int = std::shared_ptr<int>;

/// Runs `here` and, on another thread, `there`, starting as nearly together as they can.
void together(const std::function<void()>& here, const std::function<void()>& there) {
    std::atomic<int> arrived = 0;
    const auto meet = [&] {
        for (++arrived; arrived < 2;) std::this_thread::yield();
    };
    std::thread other{[&] { meet(), there(); }};
    meet();
    here();
    other.join();
}

task<> load(std::vector<completion_setter<shared_int>>& orders) {
    completion<shared_int> loaded;
    orders.push_back(loaded.setter());
    co_await loaded;
}

} // namespace

TEST_CASE_METHOD(stage, "A value from another thread is seen in the next tick, on the scheduler's thread") {
    completion<int> wanted;
    completion<int> unwanted;
    std::thread::id resumed_on;
    s.spawn(then(report(as_task(wanted)), [&] { resumed_on = std::this_thread::get_id(); }));
    s.spawn(report(as_task(unwanted))).cancel();
    run_to(3);
    std::thread{[first = wanted.setter(), second = unwanted.setter()] {
        first.set(42);
        first.set(43);
        second.set(44);
    }}.join();
    CHECK(news().empty());
    CHECK(news_by(9) == "42@4");
    CHECK(resumed_on == std::this_thread::get_id());
}

TEST_CASE_METHOD(stage,
                 "Completions are set, failed and dropped by other threads while waits start and ticks run") {
    constexpr std::size_t count = 1500;
    collect_failures();
    // Held here, since ThreadSanitizer cannot see the C++ runtime count an exception's owners.
    const auto error = std::make_exception_ptr(std::runtime_error("no disk"));
    std::vector<completion<std::string>> loads(count);
    std::vector<completion_setter<std::string>> setters;
    for (auto& each : loads) setters.push_back(each.setter());

    std::vector<std::thread> workers;
    for (std::size_t kind = 0; kind < 3; ++kind)
        workers.emplace_back([&, kind] {
            for (std::size_t i = kind; i < count; i += 3) {
                const auto done = std::move(setters[i]);
                if (kind == 0) done.set(std::string(i, 'x'));
                if (kind == 1) done.fail(error);
                if (i % 16 == 0) std::this_thread::yield();
            }
        });
    std::vector<script_handle<std::string>> scripts;
    for (auto& each : loads) {
        scripts.push_back(s.spawn(each));
        if (scripts.size() % 8 == 0) s.tick();
    }
    for (std::thread& worker : workers) worker.join();
    s.flush();

    const std::array ends{script_state::finished, script_state::failed, script_state::abandoned};
    for (std::size_t i = 0; i < count; ++i) {
        REQUIRE(scripts[i].state() == ends[i % 3]);
        if (i % 3 == 0) REQUIRE(scripts[i].result()->size() == i);
    }
    CHECK(failures.size() == count / 3);
}

TEST_CASE_METHOD(stage, "Of two threads that set at once exactly one counts, and its value arrives") {
    std::vector<completion<int>> loads(2000);
    std::vector<completion_setter<int>> setters;
    std::vector<script_handle<int>> scripts;
    for (auto& each : loads) {
        setters.push_back(each.setter());
        scripts.push_back(s.spawn(each));
    }
    std::array<std::vector<bool>, 2> counted;
    const auto set_all = [&](std::size_t who) {
        for (const auto& done : setters) counted[who].push_back(done.set(static_cast<int>(who)));
    };
    together([&] { set_all(0); }, [&] { set_all(1); });
    s.tick();
    for (std::size_t i = 0; i < scripts.size(); ++i) {
        REQUIRE(counted[0][i] != counted[1][i]);
        REQUIRE(*scripts[i].result() == (counted[0][i] ? 0 : 1));
    }
}

TEST_CASE("Setting and dropping race safely with cancellation and with the scheduler's end") {
    const bool destroys = GENERATE(false, true);
    const auto value = std::make_shared<int>();
    for (int round = 0; round < 30; ++round) {
        std::optional<scheduler> s{std::in_place};
        std::vector<completion_setter<shared_int>> orders;
        std::vector<script_handle<>> scripts;
        for (int i = 0; i < 100; ++i) scripts.push_back(s->spawn(load(orders)));
        together(
            [&] {
                if (destroys) return s.reset();
                for (const auto& script : scripts) script.cancel(), s->flush();
            },
            [&] {
                for (; !orders.empty(); orders.pop_back())
                    if (orders.size() % 3 != 0) orders.back().set(value);
            });
        s.reset();
        REQUIRE(value.use_count() == 1);
    }
}

TEST_CASE("A script that waits for a worker is never left asleep") {
    scheduler s{{.rate = 10'000}};
    const auto script = s.spawn([]() -> task<int> {
        int sum = 0;
        for (int i = 1; i <= 100; ++i) {
            completion<int> loaded;
            std::thread worker{[i, done = loaded.setter()] { done.set(i); }};
            const finally join{[&] { worker.join(); }};
            const int value = co_await loaded;
            sum += value;
        }
        co_return sum;
    });
    s.run_until_done();
    CHECK(*script.result() == 5050);
}
