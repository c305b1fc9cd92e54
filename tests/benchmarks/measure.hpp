#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

// What the rivals share, so that each is measured in the same way. A benchmark is named
// <workload>/<rival>/<size>, and one iteration is one frame.

namespace measure {

/// The lengths of the sleep workload: 1 to 600 frames, from a generator that costs next to nothing.
inline int random_frames(std::uint32_t& seed) {
    seed = seed * 1'664'525U + 1'013'904'223U;
    return 1 + static_cast<int>((std::uint64_t{seed} * 600) >> 32);
}

/// Gives back what earlier benchmarks have freed, so that none starts on another's fragments.
void clean_heap();

/// The bytes that malloc has given out, with its own overhead.
std::size_t heap_bytes();

/// Times `frame` after `warm_up` calls, and notes the slowest call as `worst_us`.
template <class Frame>
void frames(benchmark::State& state, int warm_up, Frame frame) {
    using clock = std::chrono::steady_clock;
    for (int i = 0; i < warm_up; ++i) frame();
    clock::duration worst{};
    clock::time_point before = clock::now();
    for ([[maybe_unused]] auto iteration : state) {
        frame();
        const clock::time_point after = clock::now();
        worst = std::max(worst, after - before);
        before = after;
    }
    state.counters["worst_us"] = std::chrono::duration<double, std::micro>(worst).count();
}

/// Fails the benchmark if it did not do the work that it claims.
void expect(benchmark::State& state, std::int64_t done, std::int64_t wanted);

struct workload {
    const char* name;
    std::int64_t size; // it is measured at ten times this too
    std::int64_t iterations;
    int warm_up;
};

inline constexpr workload busy{"busy", 10'000, 3000, 20};
inline constexpr workload deep{"deep", 10'000, 3000, 20};
inline constexpr workload sleep{"sleep", 100'000, 1200, 700};
inline constexpr workload churn{"churn", 1000, 1500, 50};
inline constexpr workload race{"race", 1000, 1500, 50};
inline constexpr workload memory{"memory", 100'000, 1, 0};

/// Registers `run` when the program starts.
struct entry {
    entry(const workload& work, const std::string& rival, void (*run)(benchmark::State&));
};

} // namespace measure
