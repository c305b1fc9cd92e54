#pragma once

#include <coframe/detail/waits/places.hpp>

#include <concepts>
#include <optional>
#include <utility>

namespace coframe::detail {

/// The weights of a spring's value, its lead and its target in a point that lies among them. They sum to 1.
/// The *lead* stands for its speed: it is where that speed would take the value in one radian of the swing.
struct spring_mix {
    double value, lead, target;
};

/// Where a spring's value and lead are after some time.
struct spring_step {
    spring_mix value, lead;
};

/// The way of a damped spring from rest, as a curve over the time that it takes to settle. It is the solved
/// equation and not a simulation, so no step is too long for it.
class spring_curve {
public:
    /// Throws std::invalid_argument for options that make no spring.
    spring_curve(double frequency, double damping);

    [[nodiscard]] length settling_time() const noexcept { return std::chrono::duration<double>{seconds_}; }
    float operator()(float share) const noexcept;

    /// The same equation, for a spring that is not at rest.
    [[nodiscard]] spring_step after(frame_time time, frame_rate rate) const noexcept;

private:
    double damping_;
    double radians_; // the settling time, times the undamped angular speed
    double seconds_;
};

template <class T>
constexpr void require_springy() noexcept {
    static_assert(!has_integer_parts<T> || !blends_unaided<T>,
                  "coframe: tween_spring needs a floating value; keep a float, and round it to draw");
}

template <class T>
concept can_be_compared = has_parts<T> || std::equality_comparable<T>;

template <can_be_compared T>
bool is_same_point(const T& a, const T& b) {
    if constexpr (has_parts<T>)
        return detail::all_parts(a, b, [](auto of_a, auto of_b) {
            return !detail::is_nan(static_cast<double>(of_a)) && of_a == of_b;
        });
    else
        return a == b;
}

template <class Accessor>
class spring_wait final : public animation {
    using value = accessed<Accessor>;

public:
    spring_wait(Accessor find, value target, spring_curve curve)
        : animation(curve.settling_time()), path_(std::move(find), std::move(target), curve) {}

private:
    [[nodiscard]] countdown plan() const override {
        if constexpr (has_parts<value>)
            if (detail::is_same_point(path_.find(), path_.target)) return {waiting(), frame_time{}};
        return animation::plan();
    }

    void show_start() override { path_.begin(); }
    void show(float share) override { path_.move_to(share); }
    void show_end() override { path_.arrive(); }
    void carry(value_port& port) override { path_.carry(port); }

    mutable tween_path<Accessor, spring_curve> path_; // plan() calls the accessor, which need not be const
};

/// A spring whose target moves. It is over once the target has stood still for the settling time. Its speed
/// is kept as a second point, so that it needs nothing of the type but interpolate.
template <class Accessor, class Target>
class following_spring_wait final : public animation {
    using value = accessed<Accessor>;

public:
    following_spring_wait(Accessor find, Target target, spring_curve curve)
        : animation(curve.settling_time()), find_(std::move(find)), target_(std::move(target)),
          curve_(curve) {}

private:
    struct state {
        value now, lead, goal;
    };

    // One that starts on its target has a frame in which to see it move, so a loop of them follows it.
    void show_start() override {
        auto goal = static_cast<value>(target_());
        const value& start = find_();
        detail::check_ends(start, goal);
        if (detail::is_same_point(start, goal)) start_over(frame_time{1, 0});
        origin_.emplace(state{start, start, std::move(goal)});
    }

    verdict poll() override {
        auto goal = static_cast<value>(target_());
        const frame_time passed = *timing().total() - *timing().left(waiting());
        if (detail::is_same_point(goal, origin_->goal)) {
            shown_at_ = passed;
            return animation::poll();
        }
        detail::check_ends(origin_->goal, goal);
        // The target has moved at some time since the last tick, so on average it was half way.
        state last = later(*origin_, shown_at_);
        last.goal = interpolate<value>{}(last.goal, goal, 0.5F);
        origin_ = later(last, passed - shown_at_);
        origin_->goal = std::move(goal);
        shown_at_ = {};
        start_over(measure(curve_.settling_time(), rate_of(waiting())));
        return animation::poll();
    }

    void show(float) override {
        value now = mix(*origin_, curve_.after(shown_at_, rate_of(waiting())).value);
        find_() = std::move(now);
    }

    void show_end() override {
        value goal = origin_ ? std::move(origin_->goal) : static_cast<value>(target_());
        find_() = std::move(goal);
    }

    void carry(value_port& port) override {
        std::optional<value> now = origin_ ? std::optional<value>{origin_->now} : std::nullopt;
        carry_start(port, "now", now);
        if (now && carries_progress(port)) {
            if (!origin_) origin_.emplace(state{*now, *now, *now});
            carry_field(port, "lead", origin_->lead);
            carry_field(port, "goal", origin_->goal);
            carry_field(port, "frames", shown_at_.frames);
            carry_field(port, "part", shown_at_.part);
            if (port.direction == value_port::mode::read) shown_at_ = within_bounds(shown_at_);
        }
        carry_place(port, find_);
    }

    /// A damaged save may hold any two numbers.
    static frame_time within_bounds(frame_time time) noexcept {
        const bool fits =
            time.frames >= 0 && time.frames < INT32_MAX && time.part < frame_time::parts_per_frame;
        return fits ? time : frame_time{};
    }

    [[nodiscard]] state later(const state& from, frame_time time) const {
        if (time == frame_time{}) return from;
        const spring_step step = curve_.after(time, rate_of(waiting()));
        return {mix(from, step.value), mix(from, step.lead), from.goal};
    }

    // The point with the least weight comes last, so that the other two never sum to nothing.
    static value mix(const state& from, spring_mix by) {
        const auto blend = [](const value& a, const value& b, double of_b, const value& c, double of_c) {
            const value pair = interpolate<value>{}(a, b, static_cast<float>(of_b / (1 - of_c)));
            return static_cast<value>(interpolate<value>{}(pair, c, static_cast<float>(of_c)));
        };
        if (by.target <= by.value && by.target <= by.lead)
            return blend(from.now, from.lead, by.lead, from.goal, by.target);
        if (by.lead <= by.value) return blend(from.now, from.goal, by.target, from.lead, by.lead);
        return blend(from.goal, from.lead, by.lead, from.now, by.value);
    }

    Accessor find_;
    Target target_;
    spring_curve curve_;
    std::optional<state> origin_; // when the target last moved
    frame_time shown_at_;         // since then
};

} // namespace coframe::detail
