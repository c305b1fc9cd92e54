#include "town.hpp"

#include <array>
#include <bit>
#include <functional>
#include <list>
#include <vector>

// No expression here rolls the dice twice, since compilers evaluate arguments in different orders.

using namespace coframe;
using std::chrono::milliseconds;

namespace {

task<int> count_frames(town& t, int /*who*/) {
    const int length = t.luck.roll(40);
    co_await frames(length);
    co_return length;
}

task<int> nap(town& t, int who) {
    const auto self = co_await this_script;
    co_await milliseconds(t.luck.roll(700));
    t.note(who, self.overshoot().count());
    co_await std::chrono::duration<float>(static_cast<float>(t.luck.roll(50)) / 100);
    co_return static_cast<int>(self.overshoot().count());
}

task<int> watch_the_clock(town& t, int /*who*/) {
    const auto period = static_cast<std::uint64_t>(t.luck.roll(20)) + 1;
    co_await until([&] { return t.frame % period == 0; });
    const tick_info tick = co_await next_frame;
    co_return std::bit_cast<int>(tick.delta);
}

task<int> walk(town& t, int who) {
    // The curves that call libm are left out: they are not promised to the last bit.
    constexpr std::array curves{ease::linear,      ease::in_out_quad, ease::out_cubic,    ease::in_quint,
                                ease::in_out_circ, ease::out_back,    ease::in_out_bounce};
    const auto curve = curves.at(static_cast<std::size_t>(t.luck.roll(curves.size())));
    const float target = static_cast<float>(t.luck.roll(10'000)) / 7;
    const milliseconds length{t.luck.roll(500)};
    float x = 0.1F;
    int coins = -300;
    const auto report = [&](float share) {
        t.note(who, std::bit_cast<int>(share));
        t.note(who, std::bit_cast<int>(x));
        t.note(who, coins);
    };
    co_await all(tween(x, target, length, curve), tween(coins, who, length, curve), animate(length, report));
    co_return coins;
}

task<int> hear_the_bell(town& t, int /*who*/) {
    auto strokes = t.bell.subscribe();
    const int first = co_await t.bell;
    co_await frames(3);
    const int queued = co_await strokes;
    co_return first + queued;
}

task<int> use_the_post(town& t, int who) {
    if (t.luck.roll(2) == 0) t.post.send(who);
    const auto letter = co_await with_timeout(t.post.receive(), milliseconds(400));
    co_return letter ? letter->value_or(-1) : -2;
}

task<int> cross_the_bridge(town& t, int /*who*/) {
    const auto turn = co_await with_timeout(t.bridge.acquire("crossing"), frames(30));
    if (turn) co_await frames(2);
    co_return turn ? 1 : 0;
}

task<int> follow_orders(town& t, int who) {
    std::list<std::function<bool(int&)>> orders(3, [&](int& calls) { return ++calls % (1 + who % 3) == 0; });
    int calls = t.luck.roll(3);
    co_await run_commands(orders, calls);
    co_return calls;
}

task<int> await_a_parcel(town& t, int who) {
    completion<int> parcel;
    const auto self = co_await this_script;
    self.spawn(
        [](auto setter, int delay, int contents) -> task<> {
            co_await frames(delay);
            if (delay % 8 != 0) setter.set(contents); // otherwise it is lost, and the wait abandoned
        },
        parcel.setter(), t.luck.roll(24), who);
    const auto arrived = co_await with_timeout(parcel, frames(30));
    co_return arrived.value_or(-1);
}

task<next_state> change_mood(town& t, int who, int changes) {
    co_await milliseconds(25);
    t.note(who, changes);
    if (changes == 0) co_return {};
    co_return change_mood(t, who, changes - 1);
}

task<int> brood(town& t, int who) {
    const int changes = t.luck.roll(6);
    co_await run_states(change_mood(t, who, changes));
    co_return changes;
}

task<int> combine(town& t, int who, int depth) {
    const auto part = [&] { return errand(t, who, depth - 1); };
    const int way = t.luck.roll(4);
    if (way == 0) {
        const auto results = co_await all(part(), part());
        co_return std::get<0>(results) ^ (std::get<1>(results) / 2);
    }
    if (way == 1) {
        const auto first = co_await race(part(), part(), milliseconds(350));
        co_return static_cast<int>(first.index());
    }
    if (way == 2) co_return co_await alongside(part(), part());

    std::vector<task<int>> rivals;
    for (int count = 1 + t.luck.roll(4); count > 0; --count) rivals.push_back(part());
    const auto winner = co_await race(std::move(rivals));
    co_return winner.value ^ static_cast<int>(winner.index);
}

} // namespace

task<int> errand(town& t, int who, int depth) {
    static constexpr std::array simple{count_frames,   nap,          watch_the_clock,  walk,
                                       hear_the_bell,  use_the_post, cross_the_bridge, follow_orders,
                                       await_a_parcel, brood};
    int result = -1000; // what a cancelled errand leaves in the trace
    const finally report{[&] { t.note(who, result); }};
    if (depth > 0 && t.luck.roll(3) == 0) {
        result = co_await combine(t, who, depth);
    } else {
        const auto chosen = simple.at(static_cast<std::size_t>(t.luck.roll(simple.size())));
        result = co_await chosen(t, who);
    }
    co_return result;
}
