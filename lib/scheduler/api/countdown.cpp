#include "../run/engine.hpp"

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/support/floats.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace coframe::detail {
namespace {

constexpr std::int64_t seconds_in_100_years = 3'155'760'000;

/// For a count that is positive and within 100 years.
COFRAME_INLINE frame_time snapped(double frames) noexcept {
    const auto whole = static_cast<std::int64_t>(frames);
    if (static_cast<double>(whole) == frames) return {whole, 0};
    const frame_time exact = frame_time::from_frames(frames);
    if (exact.part > frame_time::parts_per_frame - frame_time::tolerance) return {exact.frames + 1, 0};
    if (exact.part < frame_time::tolerance && exact.frames >= 1) return {exact.frames, 0};
    return exact;
}

COFRAME_APART bool sleep_for_odd_length(execution& runtime, const length& time) {
    return sleep(runtime, measure(time, engine_of(runtime).rate));
}

} // namespace

std::int64_t longest_wait_at(frame_rate rate) noexcept {
    return seconds_in_100_years * rate.numerator() / rate.denominator();
}

frame_rate rate_of(const strand& runner) noexcept {
    return engine_of(runner).rate;
}

std::optional<frame_time> measure(length time, frame_rate rate) {
    const double amount = time.amount();
    if (is_nan(amount)) bad_value("a length is NaN");
    if (amount <= 0) return frame_time{};
    const std::int64_t most = time.is_in_frames() ? longest_wait_at(rate) : seconds_in_100_years;
    if (!is_finite(amount) || amount > static_cast<double>(most)) return std::nullopt;
    return snapped(time.is_in_frames() ? amount : amount * rate.numerator() / rate.denominator());
}

std::chrono::nanoseconds duration_of(frame_time time, frame_rate rate) noexcept {
    const double count = time.in_frames() * 1e9 * rate.denominator() / rate.numerator();
    return count < 9e18 ? std::chrono::nanoseconds{std::llround(count)} : std::chrono::nanoseconds::max();
}

void set_credit(strand& runner, frame_time credit) noexcept {
    if (credit == runner.time()) return;
    enter(runner);
    runner.set_time(credit);
}

bool sleep(execution& runtime, const length& time) {
    const engine& core = engine_of(runtime);
    // Positive doubles are in the order of their bits, and all others come after them.
    constexpr auto most_bits = std::bit_cast<std::uint64_t>(static_cast<double>(seconds_in_100_years));
    if (time.is_in_frames() || std::bit_cast<std::uint64_t>(time.amount()) > most_bits) [[unlikely]]
        return sleep_for_odd_length(runtime, time);
    const double frames = time.amount() * core.rate.numerator();
    return sleep(runtime, snapped(core.rate.denominator() == 1 ? frames : frames / core.rate.denominator()));
}

float countdown::share_at_odd_time() const noexcept {
    if (total_ == for_ever) return 0;
    const frame_time so_far = passed();
    if ((total_ - so_far).is_used_up()) return -1;
    return so_far.frames < 0 ? 0.0F : static_cast<float>(so_far.in_frames() / total_frames_);
}

} // namespace coframe::detail
