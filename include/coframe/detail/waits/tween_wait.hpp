#pragma once

#include <coframe/animate.hpp>
#include <coframe/interpolate.hpp>

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

namespace coframe::detail {

template <class Accessor>
using accessed = std::remove_reference_t<std::invoke_result_t<std::decay_t<Accessor>&>>;

template <class T>
concept blends_unaided = std::derived_from<interpolate<T>, built_in_blend<T>>;

/// Throws std::invalid_argument for ends with no way between them. A specialisation judges its own.
template <class T>
void check_ends([[maybe_unused]] const T& from, [[maybe_unused]] const T& to) {
    if constexpr (blends_unaided<T>) detail::check_blendable(from, to);
}

/// The accessor of a value that stays in place.
template <class T>
struct variable {
    T& operator()() const noexcept { return *value; }
    T* value;
};

/// What a tween does to its value, however it is timed.
template <class Accessor, class Easing>
struct tween_path {
    using value = accessed<Accessor>;

    tween_path(Accessor finder, value end, Easing shape)
        : find(std::move(finder)), curve(std::move(shape)), target(std::move(end)) {}

    void begin() {
        from.emplace(find());
        detail::check_ends(*from, target);
    }

    void move_to(float share) {
        value now = interpolate<value>{}(*from, target, static_cast<float>(curve(share)));
        find() = std::move(now);
    }

    void arrive() { find() = std::move(target); }

    void carry(value_port& port) {
        carry_start(port, "from", from);
        carry_target(port, target);
        carry_place(port, find);
    }

    Accessor find;
    Easing curve;
    value target;
    std::optional<value> from;
};

template <class Accessor, class Easing>
class tween_wait final : public animation {
public:
    tween_wait(Accessor find, accessed<Accessor> target, length time, Easing curve)
        : animation(time), path_(std::move(find), std::move(target), std::move(curve)) {
        call = polled_directly<tween_wait>::poll_one;
    }

    bool goes_on() {
        return poll_with([&](float share) { path_.move_to(share); }) != verdict::resume;
    }

private:
    void show_start() override { path_.begin(); }
    void show(float share) override { path_.move_to(share); }
    void show_end() override { path_.arrive(); }
    void carry(value_port& port) override { path_.carry(port); }

    tween_path<Accessor, Easing> path_;
};

/// Takes any argument, a braced list too.
struct any_argument {
    template <class... Parts>
    any_argument(Parts&&...) noexcept {}
};

} // namespace coframe::detail
