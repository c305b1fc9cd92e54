#include "support/catch.hpp"

#include <coframe/counter_clock.hpp>
#include <coframe/frame_timer.hpp>

namespace {

struct short_game {
    std::uint64_t last_frame = 0;
    float last_alpha = -1;

    [[nodiscard]] bool playing() const { return last_frame < 3; }
    void step(std::uint64_t frame) { last_frame = frame; }
    void draw(float alpha) { last_alpha = alpha; }
};

} // namespace

TEST_CASE("The timer page's main loop steps and draws") {
    short_game game;

    coframe::frame_timer timer{{.rate = 60, .max_catch_up = 8}};
    while (game.playing()) {
        for (std::uint64_t frame : timer.run()) game.step(frame);
        game.draw(timer.alpha());
        timer.sleep_until_next();
    }

    CHECK(game.last_frame == timer.frame());
    CHECK(game.last_alpha == timer.alpha());
}

TEST_CASE("The timer page's host step gives whole frames") {
    coframe::frame_timer timer;
    const float dt = 1.0F / 30;

    const std::uint64_t due = timer.run(std::chrono::duration<float>(dt)).count();

    CHECK(due == 2);
}

TEST_CASE("The timer page's counter drives a timer") {
    std::uint32_t ticks = 0;
    const auto read_milliseconds = [&] { return ticks; };

    coframe::frame_timer timer{{.clock = coframe::counter_clock(read_milliseconds, 1000, 32)}};

    timer.start();
    ticks += 500;
    CHECK(timer.run().count() == 30);
}
