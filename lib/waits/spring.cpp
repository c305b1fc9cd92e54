#include <coframe/detail/support/errors.hpp>
#include <coframe/detail/waits/spring_wait.hpp>

#include <cmath>
#include <numbers>

// Time is counted in radians of the undamped swing, which leaves the damping as the only parameter.

namespace coframe::detail {
namespace {

constexpr double spring_at_rest = 1e-4;
constexpr double longest_spring_seconds = 100 * 365.25 * 24 * 60 * 60;

/// The share of the way that is left.
double spring_offset(double damping, double time) noexcept {
    if (damping < 1) {
        const double speed = std::sqrt((1 - damping) * (1 + damping));
        return std::exp(-damping * time) *
               (std::cos(speed * time) + damping * std::sin(speed * time) / speed);
    }
    // Written with the slower of its two decays outside, so that nothing overflows or cancels.
    const double spread = std::sqrt(damping - 1) * std::sqrt(damping + 1);
    const double slow = 1 / (damping + spread);
    const double lag = spread == 0 ? time : -std::expm1(-2 * spread * time) / (2 * spread);
    return std::exp(-slow * time) * (1 + slow * lag);
}

/// How far a spring that starts on its target, at a speed of 1, is from it.
double spring_recoil(double damping, double time) noexcept {
    if (damping < 1) {
        const double speed = std::sqrt((1 - damping) * (1 + damping));
        return std::exp(-damping * time) * std::sin(speed * time) / speed;
    }
    const double spread = std::sqrt(damping - 1) * std::sqrt(damping + 1);
    const double lag = spread == 0 ? time : -std::expm1(-2 * spread * time) / (2 * spread);
    return std::exp(-time / (damping + spread)) * lag;
}

/// The most that is left at this time or later.
double spring_envelope(double damping, double time) noexcept {
    if (damping >= 1) return spring_offset(damping, time);
    const double peak = 1 / std::sqrt((1 - damping) * (1 + damping));
    return std::exp(-damping * time) * std::fmin(peak, 1 + damping * time);
}

/// It goes up in coarse steps, so that libm's last bit does not decide in which tick a spring ends.
double spring_settling(double damping, double longest) noexcept {
    double time = 8;
    while (time <= longest && spring_envelope(damping, time) > spring_at_rest) time = pinned(time * 1.03125);
    return time;
}

} // namespace

spring_curve::spring_curve(double frequency, double damping) : damping_(damping) {
    if (!is_finite(frequency) || frequency <= 0) bad_value("a spring's frequency must be finite and over 0");
    if (!is_finite(damping) || damping <= 0) bad_value("a spring's damping must be finite and over 0");
    // Past a billion swings a second it is at rest within any tick, and the search for that stays short.
    const double speed = pinned(2 * std::numbers::pi * std::fmin(frequency, 1e9));
    radians_ = spring_settling(damping, longest_spring_seconds * speed);
    seconds_ = radians_ / speed;
    if (seconds_ > longest_spring_seconds)
        bad_value("a spring with this frequency and damping would not come to rest in 100 years");
}

float spring_curve::operator()(float share) const noexcept {
    return static_cast<float>(1 - spring_offset(damping_, radians_ * static_cast<double>(share)));
}

spring_step spring_curve::after(frame_time time, frame_rate rate) const noexcept {
    const double radians = time.in_frames() * rate.denominator() / rate.numerator() * radians_ / seconds_;
    const double offset = spring_offset(damping_, radians);
    const double recoil = spring_recoil(damping_, radians);
    const double speed = offset - 2 * damping_ * recoil; // what is left of a speed of 1
    const auto mix = [](double of_offset, double of_speed) {
        return spring_mix{of_offset - of_speed, of_speed, 1 - of_offset};
    };
    return {mix(offset, recoil), mix(offset - recoil, recoil + speed)};
}

} // namespace coframe::detail
