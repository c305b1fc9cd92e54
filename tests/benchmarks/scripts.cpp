#include "measure.hpp"

#include <coframe/coframe.hpp>

namespace {

using benchmark::State;
using coframe::task;
using namespace std::chrono_literals;

task<> count_frames(std::int64_t& total) {
    for (;;) {
        ++total;
        co_await coframe::next_frame;
    }
}

task<> count_frames_below(int levels, std::int64_t& total) {
    task<> inner = levels == 1 ? count_frames(total) : count_frames_below(levels - 1, total);
    co_await std::move(inner);
}

task<> sleeper(std::uint32_t seed, std::int64_t& wakes) {
    for (;;) {
        co_await coframe::frames(measure::random_frames(seed));
        ++wakes;
    }
}

task<> one_frame(std::int64_t& total) {
    co_await coframe::next_frame;
    ++total;
}

task<> three_children(std::int64_t& total) {
    for (int i = 0; i < 3; ++i) co_await one_frame(total);
}

task<> three_frames(std::int64_t& total) {
    co_await coframe::frames(3);
    ++total;
}

template <class Make>
void count_in_each_frame(State& state, Make make) {
    std::int64_t total = 0;
    coframe::scheduler scripts;
    for (std::int64_t i = 0; i < state.range(); ++i) scripts.spawn(make(total));
    measure::frames(state, measure::busy.warm_up, [&] { scripts.tick(); });
    measure::expect(state, total, state.range() * (static_cast<std::int64_t>(scripts.frame()) + 1));
}

template <class Make>
void spawn_in_each_frame(State& state, int counts_each, Make make) {
    std::int64_t total = 0;
    coframe::scheduler scripts;
    measure::frames(state, measure::churn.warm_up, [&] {
        for (std::int64_t i = state.range(); i > 0; --i) scripts.spawn(make(total));
        scripts.tick();
    });
    const auto spawned = state.range() * static_cast<std::int64_t>(scripts.frame());
    while (scripts.size() != 0) scripts.tick();
    measure::expect(state, total, spawned * counts_each);
}

void spawn_sleepers(coframe::scheduler& scripts, std::int64_t count, std::int64_t& wakes) {
    for (std::int64_t i = 0; i < count; ++i)
        scripts.spawn(sleeper(static_cast<std::uint32_t>(i) * 2'654'435'761U, wakes));
}

void busy(State& state) {
    count_in_each_frame(state, count_frames);
}

void deep(State& state) {
    count_in_each_frame(state, [](std::int64_t& total) { return count_frames_below(8, total); });
}

void sleep(State& state) {
    std::int64_t wakes = 0;
    coframe::scheduler scripts;
    spawn_sleepers(scripts, state.range(), wakes);
    measure::frames(state, measure::sleep.warm_up, [&] { scripts.tick(); });
    state.counters["wakes"] = static_cast<double>(wakes);
}

void churn(State& state) {
    spawn_in_each_frame(state, 3, three_children);
}

void race(State& state) {
    spawn_in_each_frame(state, 1,
                        [](std::int64_t& total) { return coframe::with_timeout(three_frames(total), 10s); });
}

void memory(State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        std::int64_t wakes = 0;
        const std::size_t before = measure::heap_bytes();
        coframe::scheduler scripts;
        spawn_sleepers(scripts, state.range(), wakes);
        state.counters["bytes"] =
            static_cast<double>(measure::heap_bytes() - before) / static_cast<double>(state.range());
    }
}

const measure::entry entries[] = {
    {measure::busy, "coframe", busy},   {measure::deep, "coframe", deep},
    {measure::sleep, "coframe", sleep}, {measure::churn, "coframe", churn},
    {measure::race, "coframe", race},   {measure::memory, "coframe", memory},
};

} // namespace
