// The examples of docs/rewinding.md.

#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/rewind.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace {

using namespace std::chrono_literals;

struct game {
    int health = 100;
    coframe::scheduler scripts;

    coframe::task<> poison() {
        for (int i = 0; i < 5; ++i) {
            co_await 100ms;
            health -= 10;
        }
    }

    void play(bool drinks) {
        if (drinks) scripts.spawn(poison());
        scripts.tick();
    }
};

void wait_a_second(game& g) {
    for (int i = 0; i < 60; ++i) g.play(false);
}

/// What a rollback library's two callbacks call.
struct match {
    coframe::rewindable<game> world;
    std::array<coframe::rewind_point, 16> points; // more than the library keeps states

    void save_state(std::size_t frame, unsigned char* buffer) {
        world.save(points[frame % points.size()]);
        std::memcpy(buffer, &frame, sizeof frame);
    }
    void load_state(const unsigned char* buffer) {
        std::size_t frame = 0;
        std::memcpy(&frame, buffer, sizeof frame);
        world.restore(points[frame % points.size()]);
    }
};

} // namespace

TEST_CASE("the manual's poison is rewound in the middle of its loop") {
    coframe::rewindable<game> world;
    world.with([](game& g) { g.play(true); }); // the poison starts

    coframe::rewind_point before;
    world.save(before);
    world.with(wait_a_second); // world.get().health is 50
    world.restore(before);     // it is 100 again, and the script is back in its first wait

    CHECK(world.get().health == 100);
    world.with(wait_a_second);
    CHECK(world.get().health == 50);
}

TEST_CASE("the manual's log is not rewound") {
    std::vector<std::string> log;
    coframe::rewindable<game> world;
    coframe::rewind_point before;
    world.save(before);
    world.with([&](game& g) {
        const std::string line = "The hero's health is " + std::to_string(g.health);
        coframe::outside_rewind([&] { log.push_back(line); });
    });
    world.restore(before);
    CHECK(log == std::vector<std::string>{"The hero's health is 100"});
}

TEST_CASE("the manual's rollback corrects a wrong guess") {
    coframe::rewindable<game> world;
    std::vector<bool> inputs(21, false);

    coframe::rewind_history past{world, 9}; // the present, and eight frames before it
    past.record();

    const auto play = [&](std::size_t frame) {
        world.with([&](game& g) { g.play(inputs[frame]); });
        past.record();
    };
    const auto correct = [&](std::size_t wrong, std::size_t now) {
        past.go_back(now - wrong + 1);
        for (std::size_t frame = wrong; frame <= now; ++frame) play(frame);
    };

    for (std::size_t frame = 1; frame <= 20; ++frame) play(frame);
    inputs[13] = true;
    correct(13, 20);
    CHECK(world.get().scripts.frame() == 20);
    CHECK(world.get().health == 90);
}

TEST_CASE("the manual's callbacks serve a library that keeps buffers, and rolls back in each frame") {
    match session;
    game plain;
    std::vector<std::array<unsigned char, sizeof(std::size_t)>> buffers(61);
    const auto advance = [&](std::size_t frame, bool drinks) {
        session.save_state(frame, buffers[frame].data());
        session.world.with([&](game& g) { g.play(drinks); });
    };
    for (std::size_t frame = 0; frame < 50; ++frame) {
        for (std::size_t guessed = frame; guessed < frame + 8; ++guessed) advance(guessed, true);
        session.load_state(buffers[frame].data());
        advance(frame, frame == 3);
        plain.play(frame == 3);
        REQUIRE(session.world.get().health == plain.health);
    }
    CHECK(plain.health == 50);
}

TEST_CASE("the manual's look-ahead tries a move and takes it back") {
    coframe::rewindable<game> world;
    coframe::rewind_point now;

    world.save(now);
    const int health_if_drunk = world.with([](game& g) {
        g.play(true);
        wait_a_second(g);
        return g.health;
    });
    world.restore(now);

    CHECK(health_if_drunk == 50);
    CHECK(world.get().scripts.size() == 0);
}

TEST_CASE("the manual's game passes check_rewind") {
    coframe::rewindable<game> world;

    const auto play = [](game& g, std::uint64_t frame) { g.play(frame % 100 == 0); };
    const auto hash = [](const game& g) { return g.health; };
    const auto bad_frame = coframe::check_rewind(world, play, hash, {.frames = 600, .depth = 8});

    CHECK(bad_frame == std::nullopt);
    CHECK(world.get().health == -150);
}
