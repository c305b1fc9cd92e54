#include "support/stage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace {

using floats = std::vector<float>;

constexpr float infinite = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

float hump(float t) {
    return 4 * t * (1 - t);
}

struct motion_stage : stage {
    using stage::stage;

    /// The value after each tick, until no script is left.
    template <class T>
    std::vector<T> path_of(const T& value) {
        std::vector<T> values;
        for (; s.size() != 0; values.push_back(value)) s.tick();
        return values;
    }
};

/// A type that shows nothing but its operators.
class metres {
public:
    explicit metres(float count) : count_(count) {}
    [[nodiscard]] float count() const { return count_; }
    metres operator+(metres other) const { return metres{count_ + other.count_}; }
    metres operator-(metres other) const { return metres{count_ - other.count_}; }
    metres operator*(float t) const { return metres{count_ * t}; }

private:
    float count_;
};

struct point {
    float x, y;
    point operator+(point other) const { return {x + other.x, y + other.y}; }
    point operator-(point other) const { return {x - other.x, y - other.y}; }
    point operator*(float t) const { return {x * t, y * t}; }
};

struct cell {
    int column, row;
};

/// One of each, from 0 to 8 or so in 4 frames.
task<> family_member(int which, float& x) {
    const auto set = [&x](float value) { x = value; };
    switch (which) {
    case 0: return tween(x, 8, frames(4));
    case 1: return animate(frames(4), set);
    case 2: return tween_from(x, 8, frames(4));
    case 3: return tween_by(x, 8, frames(4));
    case 4: return tween_towards(x, [] { return 8.0F; }, frames(4));
    case 5: return tween_with(set, 0, 8, frames(4));
    case 6: return tween_yoyo(x, 8, frames(2));
    case 7: return tween_punch(x, 8, frames(4));
    default: return tween_spring(x, 8);
    }
}
constexpr int last_family_line = __LINE__ - 3;

} // namespace

TEST_CASE_METHOD(motion_stage, "tween_by adds up with other writers, and with itself") {
    float x = 0;
    s.spawn(tween_by(x, 8, frames(4)));
    s.spawn(then(frames(1), [&] { x += 1; }));
    s.spawn(then(frames(2), [&] { x += 1; }));
    CHECK(path_of(x) == floats{3, 6, 8, 10});

    s.spawn(tween_by([&]() -> float& { return x; }, 8, frames(4)));
    s.spawn(tween_by(x, -2, frames(2)));
    CHECK(path_of(x) == floats{11, 12, 14, 16});
}

TEST_CASE_METHOD(motion_stage, "tween_by alone ends on exactly the sum, however many ticks it takes") {
    float x = 0.1F;
    s.spawn(tween_by(x, 0.7F, frames(GENERATE(0, 1, 997)), ease::out_bounce));
    path_of(x);
    CHECK(x == 0.1F + 0.7F);
}

TEST_CASE_METHOD(motion_stage, "tween_by adds all of its change to a large value that others write") {
    const float start = GENERATE(5000.0F, 20'000.0F, 100'000.0F);
    float x = start;
    double wide = 1e9 * static_cast<double>(start);
    point place{start, 0};
    metres depth{start};
    s.spawn(all(tween_by(x, 1, 10s), tween_by(wide, 1, 10s), tween_by(place, {1, 0}, 10s),
                tween_by(depth, metres{1}, 10s)));
    for (int frame = 0; frame < 600; ++frame) {
        const float push = frame % 2 == 0 ? 1 : -1; // these are exact, and sum to 0
        x += push;
        wide += static_cast<double>(push);
        place.x += push;
        depth = depth + metres{push};
        s.tick();
    }
    CHECK(floats{x, place.x, depth.count()} == floats(3, start + 1));
    CHECK(wide == 1e9 * static_cast<double>(start) + 1);
}

TEST_CASE_METHOD(motion_stage, "Punches that overlap end where they began") {
    float x = 4000.25F;
    point place{x, 0};
    const long double start = 1000.0L / 3;
    long double fine = start;
    for (int i = 0; i < 2000; ++i) {
        s.spawn(all(tween_punch(x, 0.9F, 310ms), tween_punch(place, {0.9F, 0}, 310ms),
                    tween_punch(fine, 0.9L, 310ms)));
        run_to(s.frame() + 5);
    }
    CHECK(path_of(x).back() == 4000.25F);
    CHECK(place.x == 4000.25F);
    CHECK(fine == start);
}

TEST_CASE_METHOD(motion_stage, "tween_by gives an integer exactly its change, within its type's range") {
    int whole = 0;
    s.spawn(tween_by(whole, 10, frames(3)));
    CHECK(path_of(whole) == std::vector{3, 7, 10});

    unsigned health = 20;
    s.spawn(tween_by(health, -10, frames(2)));
    CHECK(path_of(health) == std::vector{15U, 10U});

    std::uint8_t light = 0; // the curves begin below 0
    s.spawn(tween_by(light, 100, frames(30), ease::in_back));
    s.spawn(tween_by(light, 55, frames(20), ease::in_back));
    CHECK(path_of(light).back() == 155);
    s.spawn(tween_by(light, 1000, frames(2)));
    CHECK(path_of(light).back() == 255);

    std::int64_t vast = INT64_MAX;
    s.spawn(tween_by(vast, INT64_MIN, frames(3)));
    CHECK(path_of(vast).back() == -1);
}

TEST_CASE_METHOD(motion_stage, "Structs and types with operators add up too") {
    cell place{1, 1};
    metres depth{0.1F};
    s.spawn(all(tween_by(place, {10, -10}, frames(3)), tween_punch(place, {7, 7}, frames(5))));
    s.spawn(tween_punch(depth, metres{1000}, frames(9)));
    run_to(9);
    CHECK(place.column == 11);
    CHECK(place.row == -9);
    CHECK(depth.count() == 0.1F);

    depth = metres{1};
    s.spawn(all(tween_by(depth, metres{8}, frames(4)), tween_by(depth, metres{2}, frames(2))));
    CHECK(path_of(depth).back().count() == 11);
}

TEST_CASE_METHOD(motion_stage, "tween_from jumps to its start and comes back") {
    float x = 8;
    s.spawn(tween_from(x, 0, frames(4)));
    CHECK(x == 0);
    CHECK(path_of(x) == floats{2, 4, 6, 8});
    CHECK(s.spawn(tween_from(x, 0, 0s)).done());
    CHECK(x == 8);
}

TEST_CASE_METHOD(motion_stage, "tween_towards follows a target that moves") {
    float x = 0;
    s.spawn(tween_towards(x, [&] { return s.frame() <= 1 ? 8.0F : 16.0F; }, frames(4)));
    CHECK(path_of(x) == floats{2, 8, 12, 16});
}

TEST_CASE_METHOD(motion_stage, "tween_with blends in the type that its setter takes") {
    floats alphas;
    s.spawn(tween_with([&](float alpha) { alphas.push_back(alpha); }, 0, 1, frames(2)));
    s.spawn(tween_with([&](auto count) { note(count); }, 0, 3, frames(2)));
    s.spawn(tween_with([&](const cell& at) { note(at.row); }, {0, 10}, {0, 20}, frames(2)));
    CHECK(news_by(2) == "0@0 10@0 2@1 15@1 3@2 20@2");
    CHECK(alphas == floats{0, 0.5F, 1});
}

TEST_CASE_METHOD(motion_stage, "tween_yoyo comes back along its path, in the time of two such waits") {
    float x = 0;
    s.spawn(tween_yoyo(x, 16, frames(2), ease::in_quad));
    CHECK(path_of(x) == floats{4, 16, 4, 0});
    s.spawn(tween_yoyo(x, 3, 25ms));
    CHECK(path_of(x).size() == 3);
    s.spawn(tween_yoyo(x, 3, 16'680us));
    CHECK(path_of(x) == floats{3, 0});
}

TEST_CASE_METHOD(motion_stage, "A punch takes back what it added, however it ends") {
    float x = 1;
    s.spawn(tween_punch(x, 8, frames(4), hump));
    CHECK(path_of(x) == floats{7, 9, 7, 1});

    const auto punch = s.spawn(tween_punch(x, 8, frames(4), hump));
    s.tick();
    x += 100;
    punch.cancel();
    CHECK(x == 101);

    x = 0.1F;
    s.spawn(race(tween_punch(x, 1e6F, 1s), frames(3)));
    CHECK(path_of(x).back() == 0.1F);

    collect_failures();
    s.spawn(tween_punch(x, 8, frames(4),
                        [](float t) { return t < 0.5F ? 1 : throw std::runtime_error("shape"); }));
    CHECK(path_of(x) == floats{8.1F, 0.1F});
    CHECK(only_failure<std::runtime_error>() == "shape");

    std::uint8_t light = 250;
    s.spawn(tween_punch(light, 20, frames(2), hump));
    CHECK(path_of(light) == std::vector<std::uint8_t>{255, 250});
}

TEST_CASE_METHOD(motion_stage, "A punch whose accessor throws fails its script and does not ask again") {
    collect_failures();
    floats values{1};
    s.spawn(tween_punch([&]() -> float& { return values.at(0); }, 8, frames(4)));
    values.clear();
    s.tick();
    CHECK(only_failure<std::out_of_range>() != "another exception");
    CHECK(failures.size() == 1);
}

TEST_CASE_METHOD(motion_stage, "The default punch swings to both sides, within its amount, and dies away") {
    float x = 0;
    s.spawn(tween_punch(x, 1, frames(100)));
    const floats path = path_of(x);
    CHECK(std::ranges::max(path) == Approx(0.99).margin(0.01));
    CHECK(std::ranges::min(path) < -0.5F);
    CHECK(std::abs(path[90]) < 0.02F);
}

TEST_CASE("A spring overshoots a little and ends on its target, at any rate") {
    const int rate = GENERATE(2, 60, 1000);
    motion_stage at{{.rate = rate}};
    float x = 0;
    at.s.spawn(tween_spring(x, 10));
    const floats path = at.path_of(x);
    CHECK(std::ranges::max(path) < 11);
    CHECK((rate == 2 || std::ranges::max(path) > 10.4F));
    CHECK(x == 10);
    CHECK(path.size() <= static_cast<std::size_t>(rate));
    CHECK(at.s.spawn(tween_spring(x, 10)).done());
}

TEST_CASE_METHOD(motion_stage, "A spring moves as a finely simulated one does, until that is at rest") {
    const double damping = GENERATE(0.05, 0.7, 0.999'999, 1.0, 1.000'001, 5.0);
    double x = 0;
    s.spawn(tween_spring(x, 1, {.frequency = 2, .damping = damping}));
    const double pull = 4 * std::acos(-1.0);
    const double step = 1.0 / 60 / 2000;
    double place = 0;
    double speed = 0;
    double worst = 0;
    for (const double shown : path_of(x)) {
        for (int i = 0; i < 2000; ++i, place += speed * step)
            speed += pull * (pull * (1 - place) - 2 * damping * speed) * step;
        worst = std::max(worst, std::abs(shown - place));
    }
    CHECK(worst < 2e-4);
}

TEST_CASE_METHOD(motion_stage,
                 "A spring trails a steady target as a real one does, and ends when that stops") {
    const int rate = GENERATE(20, 60, 240);
    const double damping = GENERATE(0.5, 1.0, 2.0);
    point camera{0, 0};
    point hero{0, 0};
    const auto spring =
        s.spawn(tween_spring(camera, [&] { return hero; }, {.frequency = 2, .damping = damping}));
    for (int i = 0; i < 3 * rate; ++i) {
        hero.x += 100.0F / static_cast<float>(rate);
        s.advance(std::chrono::duration<double>{1.0 / rate});
    }
    const double lag = 2 * damping * 100 / (2 * std::numbers::pi * 2);
    CHECK(std::abs(static_cast<double>(hero.x - camera.x) - lag) < 0.05 * lag);
    CHECK_FALSE(spring.done());

    const floats path = path_of(camera.x);
    CHECK(std::abs(path[path.size() - 2] - hero.x) < 0.01F);
    CHECK(camera.x == hero.x);
}

TEST_CASE_METHOD(motion_stage, "A spring whose function gives one target moves as with a fixed one") {
    const spring_options options{.frequency = 3, .damping = GENERATE(0.1, 1.0, 4.0)};
    float fixed = 0;
    float follower = 0;
    const auto first = s.spawn(tween_spring(fixed, 10, options));
    const auto second = s.spawn(tween_spring(follower, [] { return 10; }, options));
    while (!first.done()) {
        s.tick();
        REQUIRE(std::abs(fixed - follower) < 1e-4F);
    }
    CHECK(second.done());
    const std::uint64_t start = s.frame();
    CHECK(end_of(s.spawn(tween_spring(follower, [] { return 10; }))) == start + 1);
}

TEST_CASE_METHOD(motion_stage, "A spring keeps its speed when its target jumps, and refuses NaN") {
    float x = 0;
    float target = 100;
    s.spawn(catching(tween_spring(x, [&] { return target; }, {.frequency = 1, .damping = 1})));
    run_to(10);
    const float before = x;
    target = 0;
    run_to(11);
    const float after = x;
    CHECK(after > before + 2);
    target = not_a_number;
    CHECK(news_by(12).starts_with("caught coframe: "));
    CHECK(x == after);
}

TEST_CASE("A spring's options must make a spring") {
    float x = 0;
    const double bad = GENERATE(0.0, -1.0, double{infinite}, double{not_a_number}, 1e-300);
    CHECK_THROWS_AS(tween_spring(x, 1, {.frequency = bad}), std::invalid_argument);
    CHECK_THROWS_AS(tween_spring(x, 1, {.damping = bad}), std::invalid_argument);
    CHECK_THROWS_WITH(tween_spring(x, 1, {.damping = 1e308}), contains("100 years"));
}

TEST_CASE("A bezier curve is that of CSS") {
    CHECK(ease::bezier(0.25, 0.1, 0.25, 1)(0.5F) == Approx(0.8024).margin(0.0001));
    CHECK(ease::bezier(0, 0, 1, 1)(0.3F) == Approx(0.3));
    CHECK(ease::bezier(1, 0, 0, 1)(0.5F) == 0.5F);
    const ease::bezier overshooting{0.3, -1, 0.7, 2};
    CHECK(floats{overshooting(-1), overshooting(0), overshooting(1), overshooting(2)} == floats{0, 0, 1, 1});
    CHECK(overshooting(0.85F) > 1);
    CHECK_THROWS_AS(ease::bezier(1.1, 0, 0, 1), std::invalid_argument);
    CHECK_THROWS_AS(ease::bezier(0, double{not_a_number}, 0, 1), std::invalid_argument);
}

TEST_CASE_METHOD(motion_stage, "An end that is NaN or infinite fails the script and leaves the value alone") {
    collect_failures();
    const float bad = GENERATE(as<float>{}, infinite, -infinite, not_a_number);
    float x = 5;
    float lost = bad;
    s.spawn(tween(lost, 50, frames(2)));
    s.spawn(tween(x, bad, frames(2)));
    s.spawn(tween_from(x, bad, frames(2)));
    s.spawn(tween_by(x, bad, frames(2)));
    s.spawn(tween_towards(x, [bad] { return bad; }, frames(2)));
    s.spawn(tween_with([&](float value) { x = value; }, 0.0F, bad, frames(2)));
    s.spawn(tween_yoyo(x, bad, frames(2)));
    s.spawn(tween_punch(x, bad, frames(2)));
    s.spawn(tween_spring(x, bad));
    CHECK(path_of(x) == floats{5});
    CHECK_FALSE(std::isfinite(lost));
    REQUIRE(failures.size() == 9);
    for (const script_failure& failure : failures)
        CHECK_THAT(message_of<std::invalid_argument>(failure.error), contains("a tween cannot"));
}

TEST_CASE_METHOD(motion_stage, "A value that stays infinite, or goes very far, is never NaN") {
    float x = infinite;
    s.spawn(all(tween(x, infinite, frames(2)), tween_by(x, 1, frames(2)), tween_punch(x, 1, frames(2))));
    CHECK(path_of(x) == floats{infinite, infinite});
    x = -3e38F;
    s.spawn(tween(x, 3e38F, frames(2)));
    CHECK(path_of(x) == floats{0, 3e38F});
    CHECK(interpolate<double>{}(-1e308, 1e308, 0.5F) == 0);
}

TEST_CASE_METHOD(motion_stage, "Every tween follows its scope's pause, speed and skip") {
    const int which = GENERATE(range(0, 9));
    float x = 0;
    s.spawn(family_member(which, x));
    const floats plain = path_of(x);

    x = 0;
    const scope home = s.make_scope();
    home.spawn(family_member(which, x));
    home.set_speed(0.5);
    run_to(s.frame() + 2);
    CHECK(x == plain.front());
    const hold paused = home.pause();
    run_to(s.frame() + 5);
    CHECK(x == plain.front());
    home.skip();
    CHECK(s.size() == 0);
    CHECK(x == plain.back());
}

TEST_CASE_METHOD(motion_stage, "Every tween that is spawned directly shows where it was made") {
    const int which = GENERATE(range(0, 9));
    float x = 0;
    const scope home = s.make_scope();
    home.spawn(family_member(which, x));
    CHECK_THAT(to_string(s.snapshot()),
               contains("tween_family_test.cpp:" + std::to_string(last_family_line - 8 + which)));
}
