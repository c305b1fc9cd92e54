#include "stage.hpp"

#include <array>
#include <stdexcept>
#include <thread>

namespace fiber_tests {
namespace {

using namespace coframe;
using this_fiber::wait;

TEST_CASE("a fiber goes on, and is cancelled, on whichever thread has its scheduler", "[threads]") {
    stage s;
    script_handle<> script;
    std::thread{[&] {
        script = s.spawn_fiber([&] {
            const auto local = s.local("local");
            try {
                try {
                    throw std::runtime_error("carried along");
                } catch (...) {
                    for (int lap = 0; lap < 4; ++lap) wait(next_frame);
                    throw;
                }
            } catch (const std::exception& error) {
                s.note(error.what());
            }
            wait(never);
        });
    }}.join();
    for (int lap = 0; lap < 2; ++lap) {
        s.tick();
        CHECK_FALSE(this_fiber::can_wait());
        CHECK_FALSE(std::current_exception());
        std::thread{[&] { s.tick(); }}.join();
    }
    std::thread{[&] { script.cancel(); }}.join();
    CHECK(s.story == lines{"4 carried along", "4 ~local"});
}

TEST_CASE("schedulers on several threads start fibers at the same time", "[threads]") {
    std::array<int, 3> totals{};
    std::vector<std::thread> threads;
    for (int& total : totals) {
        threads.emplace_back([&total] {
            scheduler scripts;
            for (int lap = 0; lap < 200; ++lap) {
                scripts.spawn(fiber([&] { wait(next_frame), ++total; }));
                if (lap % 50 == 0) release_unused_memory();
                scripts.tick();
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(totals == std::array{200, 200, 200});
}

} // namespace
} // namespace fiber_tests
