#include "playing.hpp"

using namespace std::chrono_literals;

namespace {

coframe::task<> patrol(int& steps) {
    for (;;) {
        co_await coframe::frames(1);
        ++steps;
    }
}

coframe::task<int> choose_item() {
    co_await 100ms;
    co_return 2;
}

coframe::task<int> open_menu(coframe::scope& world, coframe::scope& ui) {
    const coframe::hold paused = world.pause();
    co_return co_await ui.run(choose_item());
}

coframe::task<> reward(int& gold, float& x) {
    co_await coframe::tween(x, 9.0F, 3s);
    gold += 100;
}

} // namespace

TEST_CASE("The scopes page's enemy is slowed, and ends with its world") {
    int steps = 0;
    coframe::scheduler scripts;

    coframe::scope world = scripts.make_scope("world");
    coframe::scope enemy = world.make_scope("slime");
    enemy.spawn(patrol(steps));
    enemy.set_speed(0.5);

    play_to(scripts, 10);
    CHECK(steps == 5);
    world.set_speed(4);
    play_to(scripts, 20);
    CHECK(steps == 25);
    world = {};
    CHECK(scripts.size() == 0);
    CHECK(enemy.spawn(patrol(steps)).state() == coframe::script_state::cancelled);
}

TEST_CASE("The scopes page's menu runs while the world stands still") {
    int steps = 0;
    coframe::scheduler scripts;
    coframe::scope world = scripts.make_scope();
    coframe::scope ui = scripts.make_scope();
    world.spawn(patrol(steps));

    const auto menu = scripts.spawn(open_menu(world, ui));

    CHECK(play_out(scripts, menu) == 6);
    CHECK(*menu.result() == 2);
    CHECK(steps == 0);
    CHECK_FALSE(world.is_paused());
}

TEST_CASE("The scopes page's skip has every effect and moves no frame") {
    int gold = 0;
    float x = 0;
    coframe::scheduler scripts;
    coframe::scope cutscene = scripts.make_scope();
    cutscene.spawn(reward(gold, x));

    const coframe::skip_result result = cutscene.skip();

    CHECK(result == coframe::skip_result::done);
    CHECK(gold == 100);
    CHECK(x == 9);
    CHECK(scripts.frame() == 0);
}

TEST_CASE("The scopes page's fast-forward is fourfold") {
    int steps = 0;
    coframe::scheduler scripts;
    coframe::scope world = scripts.make_scope();
    world.spawn(patrol(steps));

    scripts.tick();
    world.skip(coframe::frames(3));

    CHECK(steps == 4);
}

TEST_CASE("As the scopes page says, speed 0 stops lengths but not next_frame") {
    coframe::scheduler scripts;
    coframe::scope world = scripts.make_scope();
    world.set_speed(0);
    const auto timed = world.spawn(coframe::frames(1));
    const auto ticking = world.spawn(coframe::next_frame);

    play_to(scripts, 10);

    CHECK_FALSE(timed.done());
    REQUIRE(ticking.result());
    CHECK(ticking.result()->delta == 0);
}

TEST_CASE("As the scopes page says, a script that pauses its own scope stops at a wait that suspends") {
    int reached = 0;
    coframe::scheduler scripts;
    coframe::scope world = scripts.make_scope();
    world.spawn([&]() -> coframe::task<> {
        const coframe::hold paused = world.pause();
        co_await coframe::frames(0);
        reached = 1;
        co_await coframe::next_frame;
        reached = 2;
    });

    play_to(scripts, 10);

    CHECK(reached == 1);
}
