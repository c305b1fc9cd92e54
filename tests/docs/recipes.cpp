#include "playing.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <tuple>
#include <vector>

using namespace std::chrono_literals;

namespace {

struct hero {
    float x = 0;
    coframe::gate input;
};

coframe::task<> step(hero& h, float dx) {
    auto locked = h.input.block("step");
    co_await coframe::tween(h.x, h.x + dx, 200ms);
}

void on_arrow_key(coframe::scope& world, hero& h, float dx) {
    if (h.input.is_open()) world.spawn(step(h, dx));
}

struct health {
    int real = 100;  // what the rules read
    int shown = 100; // what is drawn
    coframe::scope drain;
};

void hurt(health& hp, int damage) {
    hp.real -= damage;
    hp.drain.restart(coframe::tween(hp.shown, hp.real, 500ms));
}

coframe::task<> hit_stop(coframe::scope& world) {
    const coframe::hold frozen = world.pause();
    co_await coframe::frames(4);
}

struct audio_engine {
    std::function<void()> on_end;
    bool playing = false;

    int play(const std::string& /*file*/, std::function<void()> callback) {
        on_end = std::move(callback);
        playing = true;
        return 1;
    }
    void stop(int /*voice*/) { playing = false; }
};

coframe::task<> play_sound(audio_engine& audio, std::string file) {
    coframe::completion<> ended;
    const int voice = audio.play(file, [done = ended.setter()] { done.set(); });
    coframe::finally silence{[&] { audio.stop(voice); }};
    co_await ended;
}

struct position {
    float x = 0;
};

struct behaviour {
    coframe::scope scripts;
};

/// Packed arrays, whose components move when an entity is added or removed.
class registry {
public:
    void add(int id, coframe::scope scripts) {
        rows_.emplace_back(id, position{}, behaviour{std::move(scripts)});
    }

    template <class Component>
    Component& get(int id) {
        return std::get<Component>(*find(id));
    }

    void destroy(int id) {
        std::swap(*find(id), rows_.back());
        rows_.pop_back();
    }

private:
    using row = std::tuple<int, position, behaviour>;

    std::vector<row>::iterator find(int id) {
        return std::find_if(rows_.begin(), rows_.end(),
                            [id](const row& r) { return std::get<int>(r) == id; });
    }

    std::vector<row> rows_;
};

coframe::task<> fly(registry& ecs, int id) {
    co_await coframe::tween([&]() -> float& { return ecs.get<position>(id).x; }, 10.0F, 1s);
    ecs.destroy(id); // and with it this script's own scope
}

void shoot(registry& ecs, coframe::scope& world, int id) {
    ecs.add(id, world.make_scope("arrow"));
    ecs.get<behaviour>(id).scripts.spawn(fly(ecs, id));
}

} // namespace

TEST_CASE("The input lock recipe ignores keys during a step") {
    hero h;
    coframe::scheduler scripts;
    coframe::scope world = scripts.make_scope();

    for (; scripts.frame() < 24; scripts.tick()) on_arrow_key(world, h, 1);

    CHECK(h.x == 2);
    CHECK(h.input.is_open());
}

TEST_CASE("The shown value recipe turns towards the newest real value without a jump") {
    coframe::scheduler scripts;
    health hp;
    hp.drain = scripts.make_scope();

    hurt(hp, 30);
    play_to(scripts, 15);
    hurt(hp, 15);

    CHECK(hp.real == 55);
    CHECK(hp.shown == 85);
    play_to(scripts, 45);
    CHECK(hp.shown == 55);
}

TEST_CASE("The hit-stop recipe's freezes overlap") {
    coframe::scheduler scripts;
    coframe::scope world = scripts.make_scope();
    const auto walk = world.spawn(coframe::frames(10));

    scripts.spawn(hit_stop(world));
    play_to(scripts, 2);
    scripts.spawn(hit_stop(world));

    CHECK(play_out(scripts, walk) == 16);
}

TEST_CASE("The callback recipe resumes on the callback, and is safe when cancelled first") {
    audio_engine audio;
    coframe::scheduler scripts;
    const auto sound = scripts.spawn(play_sound(audio, "fanfare"));
    play_to(scripts, 5);

    SECTION("called back") {
        audio.on_end();
        CHECK(play_out(scripts, sound) == 6);
    }
    SECTION("cancelled") {
        sound.cancel();
        audio.on_end();
        CHECK_FALSE(audio.playing);
    }
    SECTION("never called back") {
        audio.on_end = nullptr;
        scripts.tick();
        CHECK(sound.state() == coframe::script_state::abandoned);
    }
}

TEST_CASE("The ECS recipe's entities move in memory and remove themselves") {
    coframe::scheduler scripts;
    coframe::scope world = scripts.make_scope();
    registry ecs;

    shoot(ecs, world, 1);
    play_to(scripts, 30);
    shoot(ecs, world, 2);
    shoot(ecs, world, 3);
    play_to(scripts, 60);

    CHECK(world.size() == 2);
    CHECK(ecs.get<position>(3).x == 5);
    ecs.destroy(2);
    CHECK(world.size() == 1);
}
