#pragma once

#include <coframe/detail/waits/places.hpp>

#include <optional>
#include <type_traits>
#include <utility>

// Tweens that assign their value, and differ in where its path begins and ends.

namespace coframe::detail {

template <class Accessor, class Easing>
class from_wait final : public animation {
    using value = accessed<Accessor>;

public:
    from_wait(Accessor find, value start, length time, Easing curve)
        : animation(time), find_(std::move(find)), curve_(std::move(curve)), start_(std::move(start)) {}

private:
    void show_start() override {
        home_.emplace(find_());
        detail::check_ends(start_, *home_);
        find_() = start_;
    }

    void show(float share) override {
        value now = interpolate<value>{}(start_, *home_, static_cast<float>(curve_(share)));
        find_() = std::move(now);
    }

    void show_end() override {
        if (home_) find_() = std::move(*home_);
    }

    void carry(value_port& port) override {
        carry_start(port, "home", home_);
        carry_field(port, "from", start_);
        carry_place(port, find_);
    }

    Accessor find_;
    Easing curve_;
    value start_;
    std::optional<value> home_;
};

template <class Accessor, class Target, class Easing>
class towards_wait final : public animation {
    using value = accessed<Accessor>;

public:
    towards_wait(Accessor find, Target target, length time, Easing curve)
        : animation(time), find_(std::move(find)), target_(std::move(target)), curve_(std::move(curve)) {}

private:
    void show_start() override { from_.emplace(find_()); }

    void show(float share) override {
        const auto goal = static_cast<value>(target_());
        detail::check_ends(*from_, goal);
        value now = interpolate<value>{}(*from_, goal, static_cast<float>(curve_(share)));
        find_() = std::move(now);
    }

    void show_end() override {
        auto goal = static_cast<value>(target_());
        if (from_) detail::check_ends(*from_, goal);
        find_() = std::move(goal);
    }

    void carry(value_port& port) override {
        carry_start(port, "start", from_);
        carry_place(port, find_);
    }

    Accessor find_;
    Target target_;
    Easing curve_;
    std::optional<value> from_;
};

template <class Setter, class Value, class Easing>
class setter_wait final : public animation {
public:
    setter_wait(Setter set, Value from, Value to, length time, Easing curve)
        : animation(time), set_(std::move(set)), curve_(std::move(curve)), from_(std::move(from)),
          to_(std::move(to)) {}

private:
    void show_start() override {
        detail::check_ends(from_, to_);
        set_(Value(from_));
    }

    void show(float share) override {
        note_shown(share);
        set_(Value(interpolate<Value>{}(from_, to_, static_cast<float>(curve_(share)))));
    }

    void show_end() override { set_(std::move(to_)); }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::animate; }

    void carry(value_port& port) override {
        carry_field(port, "from", from_);
        carry_target(port, to_);
    }

    Setter set_;
    Easing curve_;
    Value from_;
    Value to_;
};

// The parameter of a function that has just one.
template <class Result, class Parameter>
Parameter parameter_of(Result (*)(Parameter));
template <class Result, class Class, class Parameter>
Parameter parameter_of(Result (Class::*)(Parameter));
template <class Result, class Class, class Parameter>
Parameter parameter_of(Result (Class::*)(Parameter) const);
template <class Function>
auto parameter_of(const Function&) -> decltype(detail::parameter_of(&Function::operator()));

template <class Setter>
using setter_parameter =
    std::remove_cvref_t<decltype(detail::parameter_of(std::declval<std::decay_t<Setter>>()))>;

/// The type that tween_with blends. The setter's own number comes first, so that the ends 0 and 1 give a
/// setter of floats the values in between.
template <class Setter, class From, class To>
struct setter_value : std::common_type<From, To> {};

template <class Setter, number From, number To>
    requires number<setter_parameter<Setter>>
struct setter_value<Setter, From, To> : std::type_identity<setter_parameter<Setter>> {};

template <class Accessor, class Easing>
class yoyo_wait final : public animation {
public:
    yoyo_wait(Accessor find, accessed<Accessor> target, length time, Easing curve)
        : animation(time), one_way_(time), path_(std::move(find), std::move(target), std::move(curve)) {}

private:
    // The length is doubled after it has been snapped to whole frames, as two waits in a row would be.
    [[nodiscard]] countdown plan() const override {
        const std::optional<frame_time> half = measure(one_way_, rate_of(waiting()));
        return {waiting(), half ? std::optional{*half + *half} : std::nullopt};
    }

    void show_start() override { path_.begin(); }

    void show(float share) override {
        if (share == 0.5F)
            path_.find() = path_.target;
        else
            path_.move_to(2 * (share < 0.5F ? share : 1 - share));
    }

    void show_end() override {
        if (path_.from) path_.find() = std::move(*path_.from);
    }

    void carry(value_port& port) override { path_.carry(port); }

    length one_way_;
    tween_path<Accessor, Easing> path_;
};

} // namespace coframe::detail
