#include "measure.hpp"

#include <coroutine>
#include <exception>
#include <vector>

// The floor for `busy`: coroutine handles in a vector, with no scheduler at all.

namespace {

struct bare {
    struct promise_type {
        bare get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() const noexcept { return {}; }
        std::suspend_always final_suspend() const noexcept { return {}; }
        void return_void() const noexcept {}
        void unhandled_exception() const noexcept { std::terminate(); }
    };
    std::coroutine_handle<> handle;
};

bare count_frames(std::int64_t& total) {
    for (;;) {
        ++total;
        co_await std::suspend_always{};
    }
}

void busy(benchmark::State& state) {
    std::int64_t total = 0;
    std::vector<std::coroutine_handle<>> handles(static_cast<std::size_t>(state.range()));
    for (std::coroutine_handle<>& handle : handles) handle = count_frames(total).handle;
    measure::frames(state, measure::busy.warm_up, [&] {
        for (const std::coroutine_handle<> handle : handles) handle.resume();
    });
    for (const std::coroutine_handle<> handle : handles) handle.destroy();
    measure::expect(state, total, state.range() * (state.iterations() + measure::busy.warm_up));
}

const measure::entry entry{measure::busy, "bare", busy};

} // namespace
