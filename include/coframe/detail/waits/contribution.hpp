#pragma once

#include <coframe/detail/waits/carry.hpp>
#include <coframe/detail/waits/tween_wait.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>

// What one tween has added to a value that others may write too. Each `apply(value, change, share)` gives the
// value with `change * share` in it, in place of what the last call put there.

namespace coframe::detail {

/// `change * share`, rounded to nearest.
[[nodiscard]] std::int64_t share_of_change(std::int64_t change, float share) noexcept;

/// Throws std::invalid_argument for NaN and infinity.
void check_change(double change);

class number_contribution {
public:
    /// What the type's range cuts off is still owed, so a curve that overshoots loses nothing.
    template <std::integral Whole, std::integral Change>
    Whole apply(Whole value, Change change, float share) noexcept {
        const std::int64_t wanted = share_of_change(static_cast<std::int64_t>(+change), share);
        const bool upwards = wanted > given_;
        const std::uint64_t owed =
            upwards ? widened(wanted) - widened(given_) : widened(given_) - widened(wanted);
        const std::uint64_t room = room_from(value, upwards);
        const std::uint64_t size = owed < room ? owed : room;
        const std::uint64_t step = upwards ? size : 0 - size;
        given_ = static_cast<std::int64_t>(widened(given_) + step);
        return static_cast<Whole>(widened(value) + step);
    }

    template <std::floating_point Real>
    Real apply(Real value, Real change, float share) noexcept {
        const auto coarse = static_cast<double>(value);
        const auto sum = static_cast<Real>(add(coarse, static_cast<double>(change), share));
        written_ = static_cast<double>(sum);
        // The digits of a long double that a double cannot hold are passed through.
        if constexpr (sizeof(Real) > sizeof(double))
            if (detail::is_finite(coarse)) return sum + (value - static_cast<Real>(coarse));
        return sum;
    }

    void carry(value_port& port);

private:
    double add(double value, double change, float share) noexcept;

    std::int64_t given_ = 0;
    // Sums start from the value as others left it, so that no rounding builds up from tick to tick.
    double base_ = 0;
    double written_ = 0;
};

template <class T>
class parts_contribution {
public:
    template <class Change>
    T apply(const T& value, const Change& change, float share) {
        if constexpr (number<T>) {
            return parts_[0].apply(value, change, share);
        } else {
            number_contribution* next = parts_;
            return detail::zip_parts(value, change,
                                     [&](auto part, auto by) { return (next++)->apply(part, by, share); });
        }
    }

    void carry(value_port& port) {
        if (port.direction == value_port::mode::check) return;
        carry_list(port, count, count);
        for (std::size_t index = 0; index < count; ++index) {
            port.enter(index);
            parts_[index].carry(port);
            port.leave();
        }
    }

private:
    static constexpr std::size_t count = number<T> ? 1 : most_parts;

    number_contribution parts_[count]; // NOLINT(*-avoid-c-arrays): <array> is slow to compile
};

template <class T>
class operators_contribution {
public:
    T apply(const T& value, const T& change, float share) {
        if (!base_)
            base_.emplace(value);
        else if constexpr (!has_parts<T>) // the difference is zero if nobody else wrote
            base_.emplace(static_cast<T>(*base_ + (value - *written_)));
        else if (!detail::all_parts(value, *written_, [](auto now, auto then) { return now == then; }))
            base_.emplace(static_cast<T>(value + (*base_ - *written_)));
        return written_.emplace(share == 0 ? *base_ : static_cast<T>(*base_ + change * share));
    }

    void carry(value_port& port) {
        carry_member(port, "base", base_);
        carry_member(port, "written", written_);
        if (port.direction == value_port::mode::read && !written_) base_.reset();
    }

private:
    std::optional<T> base_;
    std::optional<T> written_;
};

template <class T>
concept adds_by_operators =
    !number<T> && !has_integer_parts<T> && !narrows_share<T> && requires(const T& value, float share) {
        static_cast<T>(value + (value - value));
        static_cast<T>(value + value * share);
    };

/// Integers in a type with its own interpolate may be anything, such as a packed colour.
template <class T>
concept adds_by_parts = has_parts<T> && (blends_unaided<T> || !has_integer_parts<T>);

template <class T>
using contribution =
    std::conditional_t<adds_by_operators<T>, operators_contribution<T>, parts_contribution<T>>;

/// True, or else it fails to compile and says why.
template <class T>
constexpr bool can_add() {
    constexpr bool adds = !rotation<T> && (adds_by_operators<T> || adds_by_parts<T>);
    static_assert(adds,
                  "coframe: tween_by and tween_punch need a number, a plain struct of numbers, or a type "
                  "with a + b * t; rotations do not add up, so tween an angle instead");
    return adds;
}

/// An integer's change has a sign, even if the integer has none.
template <class T>
using change_of = std::conditional_t<std::integral<T>, std::int64_t, T>;

template <class T>
void check_changes([[maybe_unused]] const T& change) {
    if constexpr (has_parts<T>) {
        detail::all_parts(change, change, [](auto part, auto) {
            check_change(static_cast<double>(part));
            return true;
        });
    }
}

} // namespace coframe::detail
