#include "playing.hpp"

#include <string>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

namespace {

coframe::task<> take_hits(coframe::event<int>& hit, int& hp) {
    auto hits = hit.subscribe();
    while (hp > 0) {
        const int damage = co_await hits;
        hp -= damage;
        co_await 100ms; // hits that land meanwhile are queued
    }
}

coframe::task<> show_toasts(coframe::channel<std::string>& toasts, std::string& shown) {
    while (std::optional<std::string> toast = co_await toasts.receive()) {
        shown = *toast;
        co_await 2s;
    }
    shown.clear();
}

coframe::task<> speak(coframe::gate& floor, std::string name) {
    const coframe::hold turn = co_await floor.acquire(name);
    co_await 1s;
}

int count_tiles() {
    return 42;
}

coframe::task<int> load_level(std::thread& worker) {
    coframe::completion<int> loaded;
    worker = std::thread{[done = loaded.setter()] { done.set(count_tiles()); }};
    co_return co_await loaded;
}

coframe::task<> flinch(coframe::event<int>& hit, int& hp) {
    const int damage = co_await hit;
    hp -= damage;
}

coframe::task<> attack(coframe::semaphore& attackers, int& swings) {
    const coframe::hold slot = co_await attackers.acquire("attack");
    ++swings;
    co_await 1s;
}

} // namespace

TEST_CASE("The signals page's subscriber sees two hits of one frame") {
    coframe::event<int> hit;
    int hp = 100;
    coframe::scheduler scripts;
    scripts.spawn(take_hits(hit, hp));

    hit.notify(12);
    hit.notify(5);
    CHECK(hp == 100);
    play_to(scripts, 7);
    CHECK(hp == 83);
}

TEST_CASE("The signals page's toasts are all shown, also after the channel closes") {
    coframe::channel<std::string> toasts;
    std::string shown;
    coframe::scheduler scripts;
    toasts.send("Level up");
    toasts.send("New spell");
    toasts.close();

    const auto script = scripts.spawn(show_toasts(toasts, shown));

    CHECK(shown == "Level up");
    play_to(scripts, 120);
    CHECK(shown == "New spell");
    CHECK(play_out(scripts, script) == 240);
}

TEST_CASE("The signals page's speakers take turns") {
    coframe::gate floor;
    coframe::scheduler scripts;
    scripts.spawn(speak(floor, "king"));
    const auto queen = scripts.spawn(speak(floor, "queen"));

    CHECK(floor.holders() == std::vector<std::string>{"king"});
    play_to(scripts, 60);
    CHECK(floor.holders() == std::vector<std::string>{"queen"});
    CHECK(play_out(scripts, queen) == 120);
}

TEST_CASE("The signals page's worker hands its result to the script") {
    std::thread worker;
    coframe::scheduler scripts;
    const auto script = scripts.spawn(load_level(worker));

    worker.join();
    scripts.flush();

    REQUIRE(script.result());
    CHECK(*script.result() == 42);
}

TEST_CASE("As the signals page says, a script that loops on an event hears every hit of a frame") {
    coframe::event<int> hit;
    int hp = 100;
    coframe::scheduler scripts;
    scripts.spawn([&]() -> coframe::task<> {
        for (;;) {
            const int damage = co_await hit;
            hp -= damage;
        }
    });

    hit.notify(12);
    hit.notify(5);
    play_to(scripts, 2);

    CHECK(hp == 83);
}

TEST_CASE("The signals page's first script hears one hit, and one that never comes is logged") {
    std::string log;
    coframe::event<int> hit;
    int hp = 100;
    coframe::scheduler scripts;
    scripts.on_abandoned([&](const coframe::script_failure& lost) { log += to_string(lost); });
    scripts.spawn(flinch(hit, hp));

    hit.notify(12);
    scripts.spawn(flinch(hit, hp));
    hit = {};
    scripts.tick();

    CHECK(hp == 88);
    CHECK_THAT(log, contains("flinch") && contains("abandoned"));
}

TEST_CASE("The signals page's enemies attack two at a time") {
    coframe::semaphore attackers{2};
    int swings = 0;
    coframe::scheduler scripts;
    for (int i = 0; i < 5; ++i) scripts.spawn(attack(attackers, swings));

    CHECK(swings == 2);
    play_to(scripts, 60);
    CHECK(swings == 4);
}
