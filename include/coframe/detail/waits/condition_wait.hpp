#pragma once

#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/detail/support/one_copy.hpp>
#include <coframe/task.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace coframe::detail {

/// Holds a condition that is no more than its bytes, as is a lambda that captures references. All those of
/// one size then share a wait and a coroutine, which would otherwise be compiled for each.
template <std::size_t Size, std::size_t Alignment>
class plain_condition {
public:
    template <class Condition>
    plain_condition(std::in_place_t, const Condition& test) noexcept
        : call_([](plain_condition& self) { return static_cast<bool>(self.as<Condition>()()); }) {
        ::new (static_cast<void*>(bytes_)) Condition(test);
    }

    bool operator()() { return call_(*this); }

    template <class Condition>
    Condition& as() noexcept {
        return *std::launder(reinterpret_cast<Condition*>(bytes_));
    }

private:
    alignas(Alignment) std::byte bytes_[Size] = {};
    bool (*call_)(plain_condition&);
};

template <class Condition>
class condition_wait final : public waiter, public polled_directly<condition_wait<Condition>> {
public:
    explicit condition_wait(Condition test) : test_(std::move(test)) {}

    /// For a plain_condition. The lane still makes one call, to a function for the type that is held.
    template <class Held>
    condition_wait(std::in_place_t tag, const Held& test) noexcept : test_(tag, test) {
        this->call = [](void* self) {
            auto& wait = static_cast<condition_wait&>(*static_cast<direct_poll*>(self));
            if (wait.test_.template as<Held>()()) [[unlikely]]
                wait.end_direct_poll();
        };
    }

    bool suspend(promise_base& caller) {
        if (!begin(caller)) return true;
        if (test_()) return false;
        return block_until_next_tick();
    }

    void resume() const { rethrow_if_failed(); }

    bool goes_on() { return !test_(); }
    verdict poll() override { return goes_on() ? verdict::try_next_tick : verdict::resume; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::condition; }
    bool start_wait(promise_base& caller) override { return suspend(caller); }
    direct_poll* direct() noexcept override { return this; }
    [[nodiscard]] const char* kind() const noexcept override { return "condition"; }

private:
    Condition test_;
};

template <class Condition>
COFRAME_DETAIL_ONE_COPY task<> run_until(condition_wait<Condition>&& wait, call_site where) {
    return hide("until", run_wait<void>(std::move(wait)), where);
}

template <class F>
auto wait_for_condition(F&& test) {
    using held = std::decay_t<F>;
    if constexpr (std::is_trivially_copy_constructible_v<held> &&
                  std::is_trivially_move_constructible_v<held> && std::is_trivially_destructible_v<held>)
        return condition_wait<plain_condition<sizeof(held), alignof(held)>>{std::in_place, held(test)};
    else
        return condition_wait<held>{std::forward<F>(test)};
}

} // namespace coframe::detail
