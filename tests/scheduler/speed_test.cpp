#include "support/stage.hpp"

#include <cmath>
#include <limits>

namespace {

struct timed_stage : stage {
    scope home = s.make_scope();
};

} // namespace

TEST_CASE_METHOD(timed_stage, "Frames and durations are measured in the scope's time") {
    const auto [speed, end] = GENERATE(table<double, std::uint64_t>(
        {{2, 6}, {0.5, 24}, {1.0 / 3, 36}, {1.5, 8}, {5, 3}, {1000, 1}, {0.1, 120}, {0.001, 12'000}}));
    home.set_speed(speed);
    SECTION("frame by frame") {
        CHECK(end_of(home.spawn(repeat(12, frames(1)))) == end);
    }
    SECTION("in one wait") {
        CHECK(end_of(home.spawn(200ms)) == end);
    }
    SECTION("in a chain of fractions") {
        CHECK(end_of(home.spawn(repeat(8, 25ms))) == end);
    }
}

TEST_CASE_METHOD(timed_stage, "A loop over one frame runs twice a tick at speed 2, and every other at 0.5") {
    const auto loop = [&]() -> task<> {
        for (int i = 0; i < 4; ++i) co_await after(frames(1), "lap");
    };
    home.set_speed(2);
    home.spawn(loop);
    CHECK(news_by(10) == "lap@1 lap@1 lap@2 lap@2");
    home.set_speed(0.5);
    home.spawn(loop);
    CHECK(news_by(20) == "lap@12 lap@14 lap@16 lap@18");
}

TEST_CASE_METHOD(timed_stage, "A change of speed applies to waits under way") {
    const auto [speed, end] = GENERATE(table<double, int>({{0.5, 90}, {2, 45}, {30, 31}, {0.01, 3030}}));
    const scope inner = home.make_scope();
    home.spawn(after(1s, "a"));
    home.spawn(after(frames(60), "b"));
    inner.spawn(after(all(race(frames(60), never)), "c"));
    run_to(30);
    home.set_speed(speed);
    const std::string at = '@' + std::to_string(end);
    CHECK(news_by(3100) == 'a' + at + " b" + at + " c" + at);
}

TEST_CASE_METHOD(timed_stage, "A speed that is set in a tick counts from the next") {
    s.spawn(then(frames(2), [&] { home.set_speed(4); }));
    home.spawn(after(frames(3), "three"));
    home.spawn(after(frames(10), "ten"));
    const auto during = home.spawn([]() -> task<float> {
        co_await next_frame;
        const tick_info tick = co_await next_frame;
        co_return tick.delta;
    });
    CHECK(news_by(9) == "three@3 ten@4");
    CHECK(*during.result() == Approx(1.0 / 60));
}

TEST_CASE_METHOD(timed_stage, "Speeds multiply, and speed gives the scope's own") {
    const scope inner = home.make_scope();
    home.set_speed(4);
    inner.set_speed(0.125);
    const scope later = inner.make_scope();
    CHECK(inner.speed() == 0.125);
    CHECK(later.speed() == 1);
    CHECK(end_of(later.spawn(frames(10))) == 20);
}

TEST_CASE_METHOD(timed_stage, "next_frame and until are every tick at any speed, and delta follows it") {
    const double speed = GENERATE(0.0, 0.25, 3.0);
    const scope inner = home.make_scope();
    home.set_speed(speed);
    inner.set_speed(2);
    const auto tick = inner.spawn(next_frame);
    inner.spawn(until([&] { return note("test"), false; }));
    CHECK(news_by(2) == "test@0 test@1 test@2");
    CHECK(tick.result()->frame == 1);
    CHECK(tick.result()->delta == Approx(speed * 2 / 60));
}

TEST_CASE_METHOD(timed_stage, "At speed 0 time stands still, but scripts start and wake") {
    event<> bell;
    home.spawn(after(frames(5), "timed"));
    run_to(2);
    home.set_speed(0);
    home.spawn(in_turn(after(frames(0), "started"), after(bell, "woken")));
    home.spawn(after(1ms, "short"));
    bell.notify();
    CHECK(news_by(100) == "started@2 woken@3");
    home.set_speed(1);
    CHECK(news_by(200) == "short@101 timed@103");
}

TEST_CASE_METHOD(timed_stage, "A speed that is set in a pause counts once that is over") {
    home.spawn(after(frames(100), "timed"));
    hold paused = home.pause();
    home.set_speed(10);
    run_to(50);
    paused.release();
    CHECK(news_by(200) == "timed@60");
}

TEST_CASE_METHOD(timed_stage,
                 "Scripts that are due in one tick go in spawn order, and branches by their deadlines") {
    home.set_speed(10);
    home.spawn(after(frames(9), "later deadline"));
    home.spawn(after(frames(2), "earlier deadline"));
    const auto contest = home.spawn(race(frames(8), frames(3)));
    CHECK(news_by(1) == "later deadline@1 earlier deadline@1");
    CHECK(contest.result()->index() == 1);
}

TEST_CASE_METHOD(timed_stage, "A speed is kept to six decimals") {
    home.set_speed(0.999'999);
    CHECK(home.speed() == Approx(0.999'999).epsilon(1e-9));
    home.spawn(after(frames(900), "within a thousandth"));
    home.spawn(after(frames(1100), "past it"));
    CHECK(news_by(1200) == "within a thousandth@900 past it@1101");
}

TEST_CASE_METHOD(timed_stage, "A speed outside 0 to 1000 is a bad value, and the old one stays") {
    const double bad =
        GENERATE(-1e-9, std::nextafter(1000.0, 2000.0), std::numeric_limits<double>::infinity(),
                 std::numeric_limits<double>::quiet_NaN());
    home.set_speed(2);
    CHECK_THAT(thrown_by<std::invalid_argument>([&] { home.set_speed(bad); }), contains("speed"));
    CHECK(home.speed() == 2);
    CHECK(end_of(home.spawn(frames(4))) == 2);
}
