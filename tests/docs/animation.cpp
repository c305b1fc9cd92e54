#include "playing.hpp"

#include <cmath>
#include <vector>

using namespace std::chrono_literals;

namespace {

struct sprite {
    float x = 0;
    float alpha = 1;
    void set_alpha(float value) { alpha = value; }
};

coframe::task<> leave(sprite& hero) {
    co_await coframe::tween(hero.x, 5.0F, 200ms, coframe::ease::out_quad);
    co_await coframe::animate(coframe::frames(4), [&](float t) { hero.set_alpha(1 - t); });
}

coframe::task<> slide(std::vector<sprite>& sprites, std::size_t id) {
    co_await coframe::tween([&]() -> float& { return sprites[id].x; }, 5.0F, 200ms);
}

struct view {
    float shake = 0;
    float x = 0;
};

coframe::task<> take_a_hit(sprite& hero, view& camera) {
    co_await coframe::all(coframe::tween_by(hero.x, -2.0F, 150ms, coframe::ease::out_quad),
                          coframe::tween_punch(camera.shake, 8.0F, 300ms));
    co_await coframe::tween_spring(camera.x, [&] { return hero.x; }, {.frequency = 2});
}

struct heading {
    float degrees;
};

} // namespace

template <>
struct coframe::interpolate<heading> {
    heading operator()(heading a, heading b, float t) const {
        return {a.degrees + std::remainder(b.degrees - a.degrees, 360.0F) * t}; // the short way round
    }
};

TEST_CASE("The animation page's sprite slides and then fades") {
    sprite hero;
    coframe::scheduler scripts;
    const auto script = scripts.spawn(leave(hero));

    play_to(scripts, 6);
    CHECK(hero.x == Approx(3.75));
    play_to(scripts, 13);
    CHECK(hero.x == 5);
    CHECK(hero.alpha == 0.75F);
    CHECK(play_out(scripts, script) == 16);
    CHECK(hero.alpha == 0);
}

TEST_CASE("The animation page's hit knocks the hero back, and the camera settles on him") {
    sprite hero;
    view camera;
    coframe::scheduler scripts;
    const auto script = scripts.spawn(take_a_hit(hero, camera));

    play_to(scripts, 2);
    CHECK(camera.shake > 7);
    play_out(scripts, script);
    CHECK(camera.shake == 0);
    CHECK(camera.x == -2);
}

TEST_CASE("The animation page's accessor follows a sprite that moves in memory") {
    std::vector<sprite> sprites(1);
    coframe::scheduler scripts;
    const auto script = scripts.spawn(slide(sprites, 0));

    play_to(scripts, 6);
    sprites.resize(1000);

    CHECK(play_out(scripts, script) == 12);
    CHECK(sprites[0].x == 5);
}

TEST_CASE("The animation page's heading turns the short way") {
    heading facing{350};
    coframe::scheduler scripts;
    scripts.spawn(coframe::tween(facing, heading{10}, coframe::frames(4)));

    scripts.tick();
    CHECK(facing.degrees == 355);
    play_to(scripts, 4);
    CHECK(facing.degrees == 10);
}

namespace {

struct door {
    float angle = 0;
};

coframe::task<> swing(door& d) {
    co_await coframe::tween(d.angle, 90.0F, 500ms, coframe::ease::out_quad);
    co_await 2s;
    co_await coframe::tween(d.angle, 0.0F, 500ms);
}

} // namespace

TEST_CASE("The door of the page for newcomers opens, waits and closes") {
    door front;
    coframe::scheduler scripts;
    const auto script = scripts.spawn(swing(front));

    play_to(scripts, 150);
    CHECK(front.angle == 90);
    CHECK(play_out(scripts, script) == 180);
    CHECK(front.angle == 0);
}
