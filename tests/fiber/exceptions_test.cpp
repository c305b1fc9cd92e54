#include "stage.hpp"

#include <exception>
#include <limits>
#include <memory>
#include <stdexcept>

namespace fiber_tests {
namespace {

using namespace coframe;
using this_fiber::wait;

task<> note_error(stage& s, task<> work) {
    try {
        co_await std::move(work);
    } catch (const std::exception& error) {
        s.note(error.what());
    }
}

task<> fail_after(int count) {
    co_await frames(count);
    throw std::runtime_error("from a coroutine");
}

void wait_in_handler(const char* message, int count) {
    try {
        throw std::runtime_error(message);
    } catch (...) {
        wait(frames(count));
        throw;
    }
}

TEST_CASE("exceptions pass between fibers and coroutines in both directions") {
    stage s;
    s.scripts.spawn(note_error(s, fiber([] { throw std::runtime_error("at once"); })));
    s.scripts.spawn(note_error(s, fiber([] { wait(fail_after(2)); })));
    s.spawn_fiber([&] {
        try {
            wait(std::chrono::duration<double>{std::numeric_limits<double>::quiet_NaN()});
        } catch (const std::invalid_argument&) {
            wait(next_frame);
            s.note("recovered");
        }
    });
    s.tick(2);
    CHECK(s.story == lines{"0 at once", "1 recovered", "2 from a coroutine"});
}

TEST_CASE("fibers that wait inside catch blocks each rethrow their own exception") {
    stage s;
    s.scripts.spawn(note_error(s, fiber([] { wait_in_handler("first", 2); })));
    s.scripts.spawn(note_error(s, fiber([] { wait_in_handler("second", 3); })));
    s.scripts.spawn(note_error(s, fiber([] { wait_in_handler("third", 1); })));
    CHECK_FALSE(std::current_exception());
    s.tick(3);
    CHECK(s.story == lines{"1 third", "2 first", "3 second"});
}

TEST_CASE("cancelling a fiber in a catch block frees its exception, and leaves the host's alone") {
    stage s;
    auto payload = std::make_shared<int>();
    const std::weak_ptr<int> watched = payload;
    const auto script = s.spawn_fiber([&] {
        try {
            throw std::shared_ptr<int>{std::move(payload)};
        } catch (...) {
            wait(never);
        }
    });
    CHECK_FALSE(watched.expired());
    try {
        throw std::runtime_error("the host's");
    } catch (...) {
        CHECK(*s.spawn_fiber([] { return !std::current_exception(); }).result());
        script.cancel();
        CHECK_THROWS_WITH(std::rethrow_exception(std::current_exception()), "the host's");
    }
    CHECK(watched.expired());
}

TEST_CASE("a fiber counts only its own uncaught exceptions") {
    stage s;
    const auto note_count = [&](const char* who) {
        s.note(who + std::to_string(std::uncaught_exceptions()));
    };
    s.scripts.spawn(note_error(s, fiber([&] {
                                   const finally slow_clean_up{[&] {
                                       wait(next_frame);
                                       note_count("thrower ");
                                   }};
                                   throw std::runtime_error("delayed");
                               })));
    note_count("host ");
    s.spawn_fiber([&] { note_count("other "); });
    s.tick();
    CHECK(s.story == lines{"0 host 0", "0 other 0", "1 thrower 1", "1 delayed"});
}

TEST_CASE("a fiber is unwound properly while an exception destroys its scheduler") {
    int in_flight = 0;
    const auto play = [&] {
        scheduler scripts;
        scripts.spawn(fiber([&] {
            const finally count{[&] { in_flight = std::uncaught_exceptions(); }};
            wait(never);
        }));
        throw std::runtime_error("the host's");
    };
    CHECK_THROWS_WITH(play(), "the host's");
    CHECK(in_flight == 1);
    CHECK(std::uncaught_exceptions() == 0);
}

TEST_CASE("a branch's exception reaches the parent although a sibling fiber is unwound on the way") {
    stage s;
    s.scripts.spawn(note_error(s, fiber([&] {
                                   wait(all(fiber([&] {
                                                const auto local = s.local("sibling");
                                                wait(never);
                                            }),
                                            fail_after(4)));
                               })));
    s.tick(4);
    CHECK(s.story == lines{"4 ~sibling", "4 from a coroutine"});
}

} // namespace
} // namespace fiber_tests
