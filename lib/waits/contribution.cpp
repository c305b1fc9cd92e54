#include "exact_number.hpp"

#include <coframe/detail/support/errors.hpp>
#include <coframe/detail/waits/adding_waits.hpp>

#include <bit>

namespace coframe::detail {

std::int64_t share_of_change(std::int64_t change, float share) noexcept {
    const bool upwards = (change >= 0) == (share >= 0);
    const std::uint64_t size =
        scale_distance(change < 0 ? 0 - widened(change) : widened(change), share < 0 ? -share : share,
                       room_from(std::int64_t{0}, upwards));
    return static_cast<std::int64_t>(upwards ? size : 0 - size);
}

void check_change(double change) {
    if (!is_finite(change)) bad_value("a tween cannot add NaN or infinity");
}

double number_contribution::add(double value, double change, float share) noexcept {
    if (std::bit_cast<std::uint64_t>(value) != std::bit_cast<std::uint64_t>(written_)) {
        // This is what it has really added. What rounding took from the last share is thus still owed.
        const double given = (exact<double>{written_} - base_).get();
        base_ = is_finite(given) ? (exact<double>{value} - given).get() : value;
    }
    const double wanted = (exact<double>{change} * share).get();
    return wanted == 0 ? base_ : (exact<double>{base_} + wanted).get();
}

void number_contribution::carry(value_port& port) {
    constexpr std::size_t count = 3;
    carry_list(port, count, count);
    if (port.direction == value_port::mode::write) {
        put_at(port, 0, given_);
        put_at(port, 1, base_);
        put_at(port, 2, written_);
    } else {
        given_ = get_at<std::int64_t>(port, 0);
        base_ = get_at<double>(port, 1);
        written_ = get_at<double>(port, 2);
    }
}

float dying_swing(float t) noexcept {
    if (is_nan(static_cast<double>(t)) || t <= 0 || t >= 1) return 0;
    using real = exact<float>;
    const real swings = real{5} * t;
    const int done = static_cast<int>(swings.get());
    const real along = swings - done;
    const real left = real{1} - t;
    // The factor brings the first swing to just under the whole amount.
    return (along * (1 - along) * left * left * (done % 2 == 0 ? 4.875F : -4.875F)).get();
}

} // namespace coframe::detail
