#include "worlds.hpp"

#include <coframe/fiber.hpp>

namespace {

struct village {
    std::vector<int> days;
    scheduler scripts;
};

} // namespace

TEST_CASE("fibers are refused inside a world") {
    rewindable<village> world{one_mebibyte};
    const auto refusal_of = [&](const std::function<void(village&)>& attempt) {
        return thrown_by<std::exception>([&] {
            world.with([&](village& game) {
                attempt(game);
                game.scripts.flush();
            });
        });
    };
    CHECK(mentions(refusal_of([](village& game) { game.scripts.spawn(fiber([] {})); }), "a fiber cannot"));
}

TEST_CASE("a fiber may drive a world, but not wait within with") {
    rewindable<village> world{one_mebibyte};
    std::string refusal;
    scheduler host;
    host.spawn(fiber([&] {
        for (int day = 1; day <= 3; ++day) {
            world.with([&](village& game) { game.days.push_back(day); });
            this_fiber::wait(next_frame);
        }
        refusal =
            thrown_by<std::logic_error>([&] { world.with([](village&) { this_fiber::wait(next_frame); }); });
    }));
    for (int i = 0; i < 3; ++i) host.tick();
    CHECK(world.get().days == std::vector{1, 2, 3});
    CHECK(mentions(refusal, "a fiber cannot"));
}
