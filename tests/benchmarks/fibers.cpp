#include "measure.hpp"

#include <coframe/coframe.hpp>
#include <coframe/fiber.hpp>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <memory>
#include <utility>
#include <vector>

// Fibers against bare Boost.Context ones in a vector, which switch there and back and do nothing else.
// `each` is the time for one fiber. A frame of a few fibers is too short for measure::frames to time.

namespace {

using benchmark::State;
using coframe::this_fiber::wait;

template <class Frame>
void time_each(State& state, const std::int64_t& total, Frame frame) {
    frame();
    const std::int64_t before = total;
    for ([[maybe_unused]] auto iteration : state) frame();
    measure::expect(state, total - before, state.range() * state.iterations());
    state.counters["each"] = {static_cast<double>(total - before),
                              benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}

template <class Body>
boost::context::fiber bare_fiber(Body body) {
    return {std::allocator_arg,
            boost::context::protected_fixedsize_stack{coframe::fiber_options{}.stack_size}, body};
}

void resume_bare(State& state) {
    std::int64_t total = 0;
    std::vector<boost::context::fiber> fibers(static_cast<std::size_t>(state.range()));
    for (boost::context::fiber& fiber : fibers) {
        fiber = bare_fiber([&](boost::context::fiber&& host) {
            for (; host; host = std::move(host).resume()) ++total;
            return std::move(host);
        });
    }
    time_each(state, total, [&] {
        for (boost::context::fiber& fiber : fibers) fiber = std::move(fiber).resume();
    });
}

void resume_coframe(State& state) {
    std::int64_t total = 0;
    coframe::scheduler scripts;
    for (std::int64_t i = 0; i < state.range(); ++i) {
        scripts.spawn(coframe::fiber([&] {
            for (;; wait(coframe::next_frame)) ++total;
        }));
    }
    time_each(state, total, [&] { scripts.tick(); });
}

/// Starts fibers that wait one frame and end.
void start_coframe(State& state) {
    std::int64_t total = 0;
    coframe::scheduler scripts;
    time_each(state, total, [&] {
        for (std::int64_t i = 0; i < state.range(); ++i)
            scripts.spawn(coframe::fiber([&] { wait(coframe::next_frame), ++total; }));
        scripts.tick();
    });
}

/// Starts fibers and cancels them, which throws an exception through each.
void cancel_coframe(State& state) {
    std::int64_t total = 0;
    coframe::scheduler scripts;
    const coframe::scope victims = scripts.make_scope();
    time_each(state, total, [&] {
        for (std::int64_t i = 0; i < state.range(); ++i) {
            victims.spawn(coframe::fiber([&] {
                const coframe::finally count{[&] { ++total; }};
                wait(coframe::never);
            }));
        }
        victims.cancel();
    });
}

void sizes(benchmark::internal::Benchmark* entry) {
    entry->Arg(100)->Arg(10'000)->Unit(benchmark::kMicrosecond);
    entry->Setup([](const State&) { measure::clean_heap(); });
}

// With one fiber, the whole cost of a tick falls on it.
BENCHMARK(resume_bare)->Name("fiber_resume/bare")->Arg(1)->Apply(sizes);
BENCHMARK(resume_coframe)->Name("fiber_resume/coframe")->Arg(1)->Apply(sizes);
BENCHMARK(start_coframe)->Name("fiber_start/coframe")->Apply(sizes);
BENCHMARK(cancel_coframe)->Name("fiber_cancel/coframe")->Apply(sizes);

} // namespace
