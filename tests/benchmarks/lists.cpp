#include "measure.hpp"

#include <functional>
#include <list>
#include <vector>

// Command lists in their cheapest form: only the front command is called, and it returns whether it has
// finished. Every closure fits inside its std::function.

namespace {

using benchmark::State;
using process = std::list<std::function<bool()>>;

void update(process& commands) {
    if (!commands.empty() && commands.front()()) commands.pop_front();
}

void busy(State& state) {
    std::int64_t total = 0;
    std::vector<process> processes(static_cast<std::size_t>(state.range()));
    for (process& commands : processes) {
        commands.emplace_back([&total] {
            ++total;
            return false;
        });
    }
    measure::frames(state, measure::busy.warm_up, [&] {
        for (process& commands : processes) update(commands);
    });
    measure::expect(state, total, state.range() * (state.iterations() + measure::busy.warm_up));
}

std::vector<process> make_sleepers(std::int64_t count, std::int64_t& wakes) {
    std::vector<process> processes(static_cast<std::size_t>(count));
    std::uint32_t index = 0;
    for (process& commands : processes) {
        std::uint32_t seed = index++ * 2'654'435'761U;
        const int first = measure::random_frames(seed);
        commands.emplace_back([&wakes, seed, left = first]() mutable {
            if (--left == 0) {
                ++wakes;
                left = measure::random_frames(seed);
            }
            return false;
        });
    }
    return processes;
}

void sleep(State& state) {
    std::int64_t wakes = 0;
    std::vector<process> processes = make_sleepers(state.range(), wakes);
    measure::frames(state, measure::sleep.warm_up, [&] {
        for (process& commands : processes) update(commands);
    });
    state.counters["wakes"] = static_cast<double>(wakes);
}

template <class Fill>
void start_in_each_frame(State& state, int counts_each, Fill fill) {
    std::int64_t total = 0;
    std::vector<process> processes;
    const auto update_all = [&] {
        for (process& commands : processes) update(commands);
        std::erase_if(processes, [](const process& commands) { return commands.empty(); });
    };
    measure::frames(state, measure::churn.warm_up, [&] {
        for (std::int64_t i = state.range(); i > 0; --i) fill(processes.emplace_back(), total);
        update_all();
    });
    while (!processes.empty()) update_all();
    measure::expect(state, total,
                    counts_each * state.range() * (state.iterations() + measure::churn.warm_up));
}

void churn(State& state) {
    start_in_each_frame(state, 3, [](process& commands, std::int64_t& total) {
        for (int child = 0; child < 3; ++child) {
            commands.emplace_back([&total] {
                ++total;
                return true;
            });
        }
    });
}

/// A list has no way to run two things side by side, so one command counts both the work and its timeout.
void race(State& state) {
    start_in_each_frame(state, 1, [](process& commands, std::int64_t& total) {
        commands.emplace_back([&total, work = 3, timeout = 600]() mutable {
            if (--work == 0) ++total;
            return work == 0 || --timeout == 0;
        });
    });
}

void memory(State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        std::int64_t wakes = 0;
        const std::size_t before = measure::heap_bytes();
        const std::vector<process> processes = make_sleepers(state.range(), wakes);
        state.counters["bytes"] =
            static_cast<double>(measure::heap_bytes() - before) / static_cast<double>(state.range());
    }
}

const measure::entry entries[] = {
    {measure::busy, "lists", busy}, {measure::sleep, "lists", sleep},   {measure::churn, "lists", churn},
    {measure::race, "lists", race}, {measure::memory, "lists", memory},
};

} // namespace
