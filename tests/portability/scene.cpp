#include "town.hpp"

#include <array>

using namespace coframe;
using namespace std::chrono_literals;

namespace {

constexpr int district_count = 8;
constexpr int actor_count = 400;
constexpr int host = -1;

task<> live(town& t, int who) {
    for (int chores = 5 + t.luck.roll(40); chores > 0; --chores) co_await errand(t, who, 3);
}

/// Owns the scopes, and disturbs them as a game does: pauses, slow motion, skips and deaths.
class director {
public:
    director(town& t, scheduler& scripts) : town_(t) {
        for (scope& district : districts_) district = scripts.make_scope();
        for (int who = 0; who < actor_count; ++who) move_in(who);
    }

    void disturb() {
        const int who = town_.luck.roll(actor_count);
        const auto place = static_cast<std::size_t>(town_.luck.roll(district_count));
        switch (town_.luck.roll(24)) {
        case 0: pauses_.at(place) = districts_.at(place).pause(); break;
        case 1:
        case 2:
        case 3: pauses_.at(place).release(); break;
        case 4: districts_.at(place).set_speed((1 + town_.luck.roll(6)) / 3.0); break;
        case 5: home_of(who).set_speed((1 + town_.luck.roll(20)) / 10.0); break;
        case 6: town_.note(host, static_cast<int>(home_of(who).skip(2s))); break;
        case 7:
        case 8:
        case 9: home_of(who).restart(live(town_, who)); break;
        case 10:
        case 11:
        case 12: move_in(who); break;
        case 13:
        case 14: town_.bell.notify(who); break;
        case 15: town_.post.send(who); break;
        default: break;
        }
    }

private:
    scope& home_of(int who) { return homes_.at(static_cast<std::size_t>(who)); }

    void move_in(int who) {
        home_of(who) = districts_.at(static_cast<std::size_t>(town_.luck.roll(district_count))).make_scope();
        home_of(who).spawn(live(town_, who));
    }

    town& town_;
    std::array<scope, district_count> districts_;
    std::array<hold, district_count> pauses_;
    std::array<scope, actor_count> homes_;
};

void play(town& t) {
    std::chrono::nanoseconds now{};
    scheduler scripts{
        {.rate = {60000, 1001}, .max_catch_up = 4, .smooth = true, .clock = [&] { return now; }}};
    director game{t, scripts};
    while (now < 2min) {
        const bool stalls = t.luck.roll(200) == 0;
        now += stalls ? 150ms : 13ms + std::chrono::microseconds(t.luck.roll(7000));
        for (const std::uint64_t frame : scripts.timer().run()) {
            t.frame = frame;
            scripts.tick();
            game.disturb();
            scripts.flush();
            t.note(host, static_cast<std::int64_t>(scripts.size()));
        }
    }
}

} // namespace

scene_trace play_scene(std::uint64_t seed) {
    town t{seed};
    play(t); // the order in which its scripts are destroyed is in the trace too
    return t.trace;
}
