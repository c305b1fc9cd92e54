#include <coframe/detail/support/floats.hpp>
#include <coframe/frame_timer.hpp>

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

// A nanosecond is `numerator` units and a frame is `denominator` x 10^9, at most 10^15. The timer keeps
// whole frames and the units left over, so nothing is ever rounded and 64 bits are enough.

namespace coframe {
namespace {

using std::chrono::nanoseconds;

constexpr std::uint64_t billion = 1'000'000'000;
constexpr double hundred_years = 100 * 365.25 * 24 * 60 * 60;
constexpr float almost_one = 1.0F - 0x1p-24F;

} // namespace

frame_timer::frame_timer(timer_options options) noexcept : options_(std::move(options)) {}

void frame_timer::start() {
    const nanoseconds now = read_clock();
    *this = frame_timer{std::move(options_)};
    reading_ = now;
    on_clock_ = true;
}

frame_timer::due_frames frame_timer::run() {
    if (!paused_) {
        const nanoseconds now = read_clock();
        advance(span_of_nanoseconds(uncounted_at(now)));
        reading_ = now;
        banked_ = 0;
        on_clock_ = true;
    }
    return due_frames{*this};
}

void frame_timer::pause() {
    if (paused_) return;
    if (on_clock_) banked_ = uncounted_at(read_clock());
    offered_ = 0;
    paused_ = true;
}

void frame_timer::resume() {
    if (!paused_) return;
    if (on_clock_) reading_ = read_clock();
    paused_ = false;
}

float frame_timer::alpha() const noexcept {
    // Where smoothing has moved a frame, the nearest end keeps what is drawn from going backwards.
    if (lead_ != 0) return lead_ > 0 ? 0.0F : almost_one;
    const double share = static_cast<double>(phase_) / static_cast<double>(units_per_frame());
    return std::min(static_cast<float>(share), almost_one);
}

nanoseconds frame_timer::time_until_next() const {
    const auto time_of = [units_per_nanosecond = rate().numerator()](std::uint64_t units) {
        return (units + units_per_nanosecond - 1) / units_per_nanosecond;
    };
    if (paused_) return nanoseconds(time_of(units_per_frame()));
    if (owed_ != 0 || lead_ < 0) return nanoseconds::zero();

    const std::uint64_t wait = time_of((lead_ > 0 ? 2 : 1) * units_per_frame() - phase_);
    const std::uint64_t passed = on_clock_ ? uncounted_at(read_clock()) : 0;
    return nanoseconds(wait - std::min(wait, passed));
}

void frame_timer::sleep_until_next() const {
    std::this_thread::sleep_for(time_until_next());
}

void frame_timer::check_elapsed(double seconds) {
    if (detail::is_nan(seconds)) detail::bad_value("the elapsed time is NaN");
    if (seconds < 0) detail::bad_value("the elapsed time is negative");
    if (!detail::is_finite(seconds)) detail::bad_value("the elapsed time is infinite");
    if (seconds > hundred_years) detail::past_limit("the elapsed time is over 100 years");
}

std::uint64_t frame_timer::units_per_frame() const noexcept {
    return rate().denominator() * billion;
}

frame_timer::span frame_timer::span_of_nanoseconds(std::uint64_t time) const noexcept {
    const std::uint64_t numerator = rate().numerator();
    const std::uint64_t denominator = rate().denominator();
    const std::uint64_t scaled_seconds = time / billion * numerator;
    const std::uint64_t units = scaled_seconds % denominator * billion + time % billion * numerator;
    return {scaled_seconds / denominator + units / units_per_frame(), units % units_per_frame()};
}

frame_timer::span frame_timer::span_of_seconds(double seconds) const noexcept {
    const double frames = seconds * rate().numerator() / rate().denominator();
    const double whole = std::floor(frames);
    // Rounding up makes three steps of a third of a frame reach the frame.
    const double part = std::ceil((frames - whole) * static_cast<double>(units_per_frame()));
    return {static_cast<std::uint64_t>(whole), static_cast<std::uint64_t>(part)};
}

nanoseconds frame_timer::read_clock() const {
    if (options_.clock) return options_.clock();
    return std::chrono::duration_cast<nanoseconds>(std::chrono::steady_clock::now().time_since_epoch());
}

std::uint64_t frame_timer::uncounted_at(nanoseconds now) const noexcept {
    if (!on_clock_ || now < reading_) return banked_;
    // Unsigned, because the distance between two readings may not fit a signed count.
    return banked_ + (static_cast<std::uint64_t>(now.count()) - static_cast<std::uint64_t>(reading_.count()));
}

void frame_timer::advance_by_host(span step) noexcept {
    // The step stands for all the time since the last run, so the clock must not count that again.
    on_clock_ = false;
    banked_ = 0;
    if (paused_) return;

    // This forgives rounding, and not another rate: 59.94 Hz is 1/1000 away from 60.
    const std::uint64_t tolerance = units_per_frame() / 2000;
    if (units_per_frame() - step.part <= tolerance)
        step = {step.frames + 1, 0};
    else if (step.part <= tolerance && step.frames != 0)
        step.part = 0;
    advance(step);
}

void frame_timer::advance(span step) noexcept {
    given_ = ticked_ = 0;
    phase_ += step.part;
    const std::uint64_t crossed = step.frames + phase_ / units_per_frame();
    phase_ %= units_per_frame();
    owed_ += options_.smooth ? smoothed(step, crossed) : crossed;

    offered_ = options_.max_catch_up == 0 ? owed_ : std::min(owed_, options_.max_catch_up);
    if (options_.excess == lag::drop) dropped_ += std::exchange(owed_, offered_) - offered_;
}

// A step of about a frame gives one frame, as long as that is no more than half a frame early or leaves
// one no more than half a frame late. Two timestamps that are each off by a fifth stay inside that margin.
std::uint64_t frame_timer::smoothed(span step, std::uint64_t crossed) noexcept {
    const std::uint64_t frame = units_per_frame();
    const std::uint64_t slack = frame / 100 * 45;
    const bool about_a_frame =
        (step.frames == 0 && step.part >= frame - slack) || (step.frames == 1 && step.part <= slack);
    const bool next_is_near = phase_ >= frame / 2;

    const std::int64_t exact = static_cast<std::int64_t>(crossed) - lead_;
    const bool one_will_do = about_a_frame && exact == (next_is_near ? 0 : 2);
    const std::int64_t given = one_will_do ? 1 : std::max<std::int64_t>(exact, 0);
    lead_ = static_cast<int>(given - exact);
    return static_cast<std::uint64_t>(given);
}

std::uint64_t frame_timer::give(std::uint64_t most) noexcept {
    const std::uint64_t given = std::min(most, offered_);
    offered_ -= given;
    owed_ -= given;
    given_ += given;
    frame_ += given;
    return given;
}

bool frame_timer::count_tick() noexcept {
    return ticked_ < given_ && ++ticked_ > 1;
}

} // namespace coframe
