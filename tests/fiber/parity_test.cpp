#include "stage.hpp"

#include <array>
#include <cmath>
#include <random>

// One script is written twice, with co_await and with this_fiber::wait. Whatever the host does to them, the
// two must tell the same story.

namespace fiber_tests {
namespace {

using namespace coframe;
using namespace std::chrono_literals;
using this_fiber::wait;

struct world : stage {
    event<int> hit;
    channel<int> talk;
    gate door;
    int shown = 0;
    std::array<scope, 3> scopes;
};

task<int> child(world& w, int id) {
    const auto local = w.local("child");
    co_await 40ms;
    co_return id;
}

// clang-format off
#define SCRIPT(AWAIT)                                                                              \
    const auto local = w.local("script");                                                          \
    const auto self = AWAIT(this_script);                                                          \
    for (int step = id;; ++step) {                                                                 \
        std::int64_t got = 0;                                                                      \
        switch (step % 14) {                                                                       \
        case 0: { const tick_info t = AWAIT(next_frame); got = std::lround(t.delta * 600); break; }\
        case 1: AWAIT(25ms); got = self.overshoot().count(); break;                                \
        case 2: AWAIT(frames(id % 3)); break;                                                      \
        case 3: got = AWAIT(child(w, id)); break;                                                  \
        case 4: got = AWAIT(w.hit); break;                                                         \
        case 5: { const auto value = AWAIT(w.talk.receive()); got = *value; break; }               \
        case 6: { const hold turn = AWAIT(w.door.acquire()); AWAIT(30ms); break; }                 \
        case 7: AWAIT(until([&] { return w.shown % 2 == 0 || self.frame() % 4 == 0; })); break;    \
        case 8: AWAIT(tween(w.shown, step, 70ms)); got = w.shown; break;                           \
        case 9: { const auto both = AWAIT(all(child(w, id), 10ms)); got = std::get<0>(both); break; } \
        case 10: { const auto hit = AWAIT(with_timeout(w.hit, 50ms)); got = hit.value_or(-1); break; } \
        case 11: got = AWAIT(w.scopes[0].run(child(w, id))); break;                                \
        case 12: { const auto end = AWAIT(self.spawn(child(w, id))); got = int(end); break; }      \
        default: if (id % 4 == 0) w.scopes[static_cast<std::size_t>(id % 3)].cancel();             \
        }                                                                                          \
        w.note(std::to_string(id) + " step " + std::to_string(step) + ": " + std::to_string(got)); \
    }
// clang-format on

task<> as_coroutine(world& w, int id) {
    SCRIPT(co_await)
}

void as_function(world& w, int id){SCRIPT(wait)}

/// `fiber_share` of every two scripts are fibers.
lines play(unsigned seed, int fiber_share) {
    std::mt19937 random{seed};
    world w;
    for (scope& place : w.scopes) place = w.scripts.make_scope();
    hold paused;
    for (int id = 0; id < 200; ++id) {
        const scope& place = w.scopes[random() % 3];
        switch (random() % 12) {
        case 0: w.hit.notify(id); break;
        case 1: w.talk.send(id); break;
        case 2: paused = paused ? hold{} : place.pause(); break;
        case 3: place.set_speed(0.5 * static_cast<double>(random() % 5)); break;
        case 4: place.skip(frames(3)); break;
        case 5: w.hit = event<int>{}; break;
        case 6: w.scripts.flush(); break;
        case 7:
        case 8:
            place.spawn(id % 2 < fiber_share ? fiber([&w, id] { as_function(w, id); }) : as_coroutine(w, id));
            break;
        default: w.hit.notify(0), w.talk.send(0);
        }
        w.tick();
    }
    for (const scope& place : w.scopes) place.cancel();
    return w.story;
}

TEST_CASE("fibers, coroutines and a mix of both tell one story under pause, speed, skip and cancel") {
    const auto seed = GENERATE(range(1U, 21U));
    CAPTURE(seed);
    const lines coroutines = play(seed, 0);
    CHECK(coroutines.size() > 100);
    CHECK(play(seed, 1) == coroutines);
    CHECK(play(seed, 2) == coroutines);
}

} // namespace
} // namespace fiber_tests
