#pragma once

#include <coframe/detail/waits/contribution.hpp>
#include <coframe/detail/waits/places.hpp>

#include <type_traits>
#include <utility>

// Tweens that add to their value.

namespace coframe::detail {

/// Gives a value back what it is now, when it is destroyed.
template <class T>
class value_restorer final : public counted {
public:
    explicit value_restorer(T& value) : value_(&value), before_(value) {}
    ~value_restorer() override { *value_ = std::move(before_); }

private:
    T* value_;
    T before_;
};

template <class Accessor>
class addition {
public:
    using change = change_of<accessed<Accessor>>;

    addition(Accessor find, change whole) : find_(std::move(find)), whole_(std::move(whole)) {}

    void check() const { detail::check_changes(whole_); }

    void set_share(float share) {
        auto& value = find_();
        value = added_.apply(value, whole_, share);
    }

    [[nodiscard]] ref<counted> lift() {
        using value_type = accessed<Accessor>;
        auto& value = find_();
        // From outside a world, an assignment must not touch memory that the value owns.
        if (!std::is_trivially_copyable_v<value_type> && is_across_border(&value)) return {};
        ref<counted> restorer{new value_restorer<value_type>{value}};
        value = contribution<value_type>{added_}.apply(value, whole_, 0);
        return restorer;
    }

    void carry(value_port& port) {
        if (carries_progress(port)) {
            const bool is_check = port.direction == value_port::mode::check;
            if (!is_check) port.enter("added");
            added_.carry(port);
            if (!is_check) port.leave();
            if (is_check) carried<accessed<Accessor>>::check(port);
        }
        carry_target(port, whole_);
        carry_place(port, find_);
    }

    /// For one that takes its share back. A value that the load has not restored has none of it.
    void carry_with_value(value_port& port) {
        if (port.is_over) return;
        const bool is_read = port.direction == value_port::mode::read;
        if (is_read) {
            port.enter("value");
            port.leave();
        }
        carry(port);
        if (port.direction == value_port::mode::write) carry_member(port, "value", find_());
        if (is_read && !is_as_saved(port, "value", find_())) added_ = {};
    }

private:
    Accessor find_;
    change whole_;
    contribution<accessed<Accessor>> added_;
};

template <class Accessor, class Easing>
class by_wait final : public animation {
public:
    by_wait(Accessor find, change_of<accessed<Accessor>> change, length time, Easing curve)
        : animation(time), addition_(std::move(find), std::move(change)), curve_(std::move(curve)) {}

private:
    void show_start() override { addition_.check(); }
    void show(float share) override { addition_.set_share(static_cast<float>(curve_(share))); }

    void show_end() override {
        addition_.check();
        addition_.set_share(1);
    }

    void carry(value_port& port) override { addition_.carry(port); }
    [[nodiscard]] ref<counted> lift_share() override { return addition_.lift(); }

    addition<Accessor> addition_;
    Easing curve_;
};

/// Five swings to alternate sides, each weaker than the last. It is 0 at both ends.
float dying_swing(float t) noexcept;

template <class Accessor, class Shape>
class punch_wait final : public animation {
public:
    punch_wait(Accessor find, change_of<accessed<Accessor>> amount, length time, Shape shape)
        : animation(time), addition_(std::move(find), std::move(amount)), shape_(std::move(shape)) {}

    // A wait moves only before it starts, when it has nothing to take back.
    punch_wait(punch_wait&&) = default; // NOLINT(performance-noexcept-move-constructor): as its functions do
    ~punch_wait() { take_back(); }

private:
    void show_start() override {
        addition_.check();
        show(0);
    }

    void show(float share) override {
        const auto strength = static_cast<float>(shape_(share));
        is_applied_ = false; // an accessor that throws has lost its value, and must not be asked again
        addition_.set_share(strength);
        is_applied_ = true;
    }

    void show_end() override { take_back(); }
    void take_back_share() override { take_back(); }
    [[nodiscard]] ref<counted> lift_share() override {
        return is_applied_ ? addition_.lift() : ref<counted>{};
    }

    void carry(value_port& port) override {
        addition_.carry_with_value(port);
        if (port.direction == value_port::mode::read && !port.is_over) is_applied_ = true;
    }

    void take_back() {
        if (std::exchange(is_applied_, false)) addition_.set_share(0);
    }

    addition<Accessor> addition_;
    Shape shape_;
    bool is_applied_ = false;
};

} // namespace coframe::detail
