#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/rewind.hpp>
#include <coframe/saved_scripts.hpp>

#include <filesystem>

// The game around the README's script.

namespace readme {

using namespace std::chrono_literals;

struct game;
coframe::task<> attack(game& g);

struct game {
    game() {
        saves.keep("hero_x", hero_x);
        saves.keep("hp", hp);
        saves.keep("shown_hp", shown_hp);
        saves.define("attack", [this] { return attack(*this); });
    }

    float hero_x = 0;
    int hp = 30;
    int shown_hp = 30;
    coframe::gate input;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

coframe::task<> attack(game& g) {
    auto locked = g.input.block("attack"); // until the script ends, however it ends
    co_await coframe::tween(g.hero_x, 3.0F, 200ms, coframe::ease::out_quad);
    coframe::journal::once("hit", [&] { g.hp -= 12; }); // a load must not do this again
    co_await coframe::all(coframe::tween(g.hero_x, 0.0F, 300ms), coframe::tween(g.shown_hp, g.hp, 500ms));
}

/// As if a line had been added to the attack, and built as a plug-in.
coframe::task<> attack_and_rest(game& g) {
    co_await attack(g);
    const auto resting = g.input.block("rest");
    co_await 100ms;
}

void define_edited(game& g) {
    g.saves.define("attack", [&g] { return attack_and_rest(g); });
}

void tick(coframe::rewindable<game>& world, int frames) {
    for (int frame = 0; frame < frames; ++frame) world.with([](game& g) { g.scripts.tick(); });
}

TEST_CASE("the README's attack is saved, loaded, rewound and edited on any frame, and hits once") {
    constexpr int attack_frames = 42;
    constexpr int rest_frames = 6;
    const std::filesystem::path slot = "readme_save.json";
    for (int frame = 0; frame < attack_frames; ++frame) {
        CAPTURE(frame);
        coframe::rewindable<game> world{coframe::rewind_options{.capacity = 1U << 20U}};
        world.with([](game& g) { g.saves.spawn("battle", "attack"); });
        tick(world, frame / 2);
        coframe::rewind_point earlier;
        world.save(earlier);
        tick(world, frame - frame / 2);

        world.get().saves.save_file(slot);                                 // save it
        const auto problems = load_into(world, &game::saves, slot);        // load it, also in a later release
        world.restore(earlier);                                            // rewind it
        const auto edit = reload_into(world, &game::saves, define_edited); // go on in new code

        CHECK(problems.empty());
        CHECK(edit.is_taken);
        tick(world, attack_frames + rest_frames - frame / 2 - 1);
        CHECK_FALSE(world.get().input.is_open());
        tick(world, 1);
        CHECK(world.get().input.is_open());
        CHECK(world.get().hp == 18);
        CHECK(world.get().shown_hp == 18);
        CHECK(world.get().hero_x == 0);
    }
    std::filesystem::remove(slot);
}

} // namespace readme
