// What rewinding costs. It is a program of its own, since it replaces operator new. Each benchmark takes
// turns between two ways to do the same work, and its `ratio` is the median of the first's time over the
// second's.

#include "measure.hpp"

#include <coframe/coframe.hpp>
#include <coframe/rewind.hpp>

#include <array>
#include <cstring>
#include <dlfcn.h>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

namespace {

using benchmark::State;
using coframe::rewindable;
using coframe::task;

template <class Ours, class Theirs>
void compare(State& state, Ours ours, Theirs theirs) {
    // The first call brings its memory back into the cache, which the other side has had.
    const auto seconds_for = [](auto& work) {
        work();
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < 4; ++i) {
            work();
            benchmark::ClobberMemory();
        }
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / 4;
    };
    std::vector<double> ratios;
    for ([[maybe_unused]] auto iteration : state) {
        const double seconds = seconds_for(ours);
        state.SetIterationTime(seconds);
        ratios.push_back(seconds / seconds_for(theirs));
    }
    std::sort(ratios.begin(), ratios.end());
    state.counters["ratio"] = ratios[ratios.size() / 2];
}

enum class load { sleep, busy, churn };

class crowd {
public:
    crowd(load kind, std::int64_t size) : spawns_(kind == load::churn ? size : 0) {
        for (std::int64_t i = spawns_; i < size; ++i)
            scripts_.spawn(kind == load::busy ? worker()
                                              : sleeper(static_cast<std::uint32_t>(i) * 2'654'435'761U));
        for (int i = kind == load::sleep ? 700 : 20; i > 0; --i) play();
    }

    void play() {
        for (std::int64_t i = spawns_; i > 0; --i) scripts_.spawn(errand());
        scripts_.tick();
    }

    /// Adds a script that holds a string, which only a search through the scripts can find.
    void add_talker() { scripts_.spawn(talker(std::string(40, 'x'))); }

    std::int64_t turns = 0;
    std::vector<int> scores;

private:
    static task<> talker([[maybe_unused]] std::string line) { co_await coframe::never; }
    task<> sleeper(std::uint32_t seed) {
        for (;; ++turns) co_await coframe::frames(measure::random_frames(seed));
    }
    task<> worker() {
        for (;; ++turns) co_await coframe::next_frame;
    }
    task<> errand() {
        for (int i = 0; i < 3; ++i) co_await step();
    }
    task<> step() {
        co_await coframe::next_frame;
        ++turns;
    }

    std::int64_t spawns_;
    coframe::scheduler scripts_;
};

/// Compares saving and restoring a world of sleepers with `theirs(used bytes)`.
template <class MakeTheirs>
void compare_rollback(State& state, MakeTheirs make_theirs) {
    rewindable<crowd> world{load::sleep, state.range()};
    coframe::rewind_point point;
    const auto roll_back = [&] {
        world.save(point);
        world.restore(point);
    };
    compare(state, roll_back, make_theirs(world.used()));
    state.counters["bytes_each"] = static_cast<double>(world.used()) / static_cast<double>(state.range());
}

void rollback_against_memcpy(State& state) {
    struct alignas(64) line {
        std::array<char, 64> bytes;
    };
    compare_rollback(state, [](std::size_t used) {
        return [used, live = std::vector<line>(used / 64), saved = std::vector<line>(used / 64)]() mutable {
            std::memcpy(saved.data(), live.data(), used);
            benchmark::ClobberMemory();
            std::memcpy(live.data(), saved.data(), used);
        };
    });
}

enum class owner { game, script };

// A restore after operator new has run, against the same in a world that does not search for strays.
template <owner Owner>
void searched_against_unsearched(State& state) {
    const auto restorer = [&](bool checks_strays) {
        auto world = std::make_shared<rewindable<crowd>>(
            coframe::rewind_options{.checks_strays = checks_strays}, load::sleep, state.range());
        if (Owner == owner::script) world->with(&crowd::add_talker);
        coframe::rewind_point point;
        world->save(point);
        return [world, point] {
            world->with([](crowd& game) { game.scores.push_back(1); });
            world->restore(point);
        };
    };
    compare(state, restorer(true), restorer(false));
}

using command_lists = std::vector<std::list<std::function<bool()>>>;

/// The cheapest that there are: each has one command, whose closure fits inside its std::function.
command_lists sleeping_lists(State& state) {
    command_lists lists(static_cast<std::size_t>(state.range()));
    for (auto& commands : lists) commands.emplace_back([left = 600]() mutable { return --left == 0; });
    return lists;
}

void rollback_against_copied_lists(State& state) {
    compare_rollback(state, [&](std::size_t) {
        return [live = sleeping_lists(state), saved = command_lists{}]() mutable {
            saved = command_lists(live);
            live = command_lists(saved);
        };
    });
}

// Assignment uses the nodes again while the lists keep their lengths, as they do here.
void rollback_against_assigned_lists(State& state) {
    compare_rollback(state, [&](std::size_t) {
        return [live = sleeping_lists(state), saved = command_lists{}]() mutable {
            saved = live;
            live = saved;
        };
    });
}

// The time is that of a frame with its record. The ratio is of memory, to as many full copies.
void history_against_copies(State& state) {
    rewindable<crowd> world{load::sleep, state.range()};
    coframe::rewind_history past{world, 600};
    for ([[maybe_unused]] auto iteration : state) {
        world.with(&crowd::play);
        past.record();
    }
    state.counters["ratio"] =
        static_cast<double>(past.bytes()) / static_cast<double>(past.size() * world.used());
}

template <load Kind>
void tick_inside_against_outside(State& state) {
    rewindable<crowd> world{coframe::rewind_options{.capacity = 64 << 20}, Kind, state.range()};
    crowd plain{Kind, state.range()};
    const auto inside = [&] { world.with(&crowd::play); };
    compare(state, inside, [&] { plain.play(); });
    if (plain.turns != world.get().turns) state.SkipWithError("the two games did not do the same work");
}

// With no world, against the standard library's own operators. Nothing but allocation is the worst case.
void operators_against_standard(State& state) {
    struct operators {
        void* (*make)(std::size_t);
        void (*free)(void*);
    };
    const auto found_in = [](void* objects) {
        return operators{reinterpret_cast<void* (*)(std::size_t)>(dlsym(objects, "_Znwm")),
                         reinterpret_cast<void (*)(void*)>(dlsym(objects, "_ZdlPv"))};
    };
    const operators ours = found_in(RTLD_DEFAULT);
    const operators standard = found_in(RTLD_NEXT);
    if (!standard.make || standard.make == ours.make) {
        state.SkipWithError("the standard library's operator new was not found");
        return;
    }
    std::vector<void*> blocks(static_cast<std::size_t>(state.range()));
    const auto churn = [&](operators use) {
        return [&blocks, use] {
            for (void*& block : blocks) block = use.make(48);
            for (void* block : blocks) use.free(block);
        };
    };
    compare(state, churn(ours), churn(standard));
}

void at_two_sizes(benchmark::internal::Benchmark* entry) {
    entry->Arg(1000)->Arg(10'000)->Iterations(600)->Unit(benchmark::kMicrosecond);
}

void in_turns(benchmark::internal::Benchmark* entry) {
    at_two_sizes(entry->UseManualTime());
}

} // namespace

BENCHMARK(rollback_against_memcpy)->Apply(in_turns);
BENCHMARK(searched_against_unsearched<owner::game>)->Apply(in_turns);
BENCHMARK(searched_against_unsearched<owner::script>)->Apply(in_turns);
BENCHMARK(rollback_against_copied_lists)->Apply(in_turns);
BENCHMARK(rollback_against_assigned_lists)->Apply(in_turns);
BENCHMARK(history_against_copies)->Apply(at_two_sizes);
BENCHMARK(tick_inside_against_outside<load::sleep>)->Apply(in_turns);
BENCHMARK(tick_inside_against_outside<load::busy>)->Apply(in_turns);
BENCHMARK(tick_inside_against_outside<load::churn>)->Apply(in_turns);
BENCHMARK(operators_against_standard)->Apply(in_turns);
