#pragma once

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/detail/waits/carry.hpp>
#include <coframe/length.hpp>

namespace coframe::detail {

/// What an animation reads only at its start and its end. It comes first, so that all which the lane reads in
/// each tick lies together.
struct animation_ends : waiter {
    explicit animation_ends(length time) noexcept : planned(time) {}

    bool is_passed = false;
    float last_share = 0;
    length planned;
    std::optional<frame_time>
        end_credit; // fixed in the tick in which it ends, even if a pause delays its turn

protected:
    animation_ends(const animation_ends&) noexcept = default;
    ~animation_ends() = default;
};

/// A timed wait that shows its progress in every tick, in the strand's turn.
class animation : public animation_ends, public polled_directly<animation> {
public:
    bool suspend(promise_base& caller);
    void resume();

    verdict poll() override;
    bool goes_on() { return poll() != verdict::resume; }
    direct_poll* direct() noexcept final { return this; }
    [[nodiscard]] verdict while_waiting() const noexcept final { return verdict::go_next_tick; }
    [[nodiscard]] frame_time deadline() const noexcept final;
    bool step_aside() noexcept final;
    [[nodiscard]] const char* kind() const noexcept final { return "animation"; }
    void describe(wait_details& details) const final { details.left = clock_.left(waiting()); }

    [[nodiscard]] wait_form form() const noexcept override { return wait_form::tween; }
    bool start_wait(promise_base& caller) final { return suspend(caller); }

    // The rest is for a recorder.

    [[nodiscard]] const countdown& timing() const noexcept { return clock_; }

    /// It is negative once the animation is over, and stays so if a pause delays its turn.
    [[nodiscard]] frame_time time_left() const noexcept;

    /// Instead of suspend(), once carry() has read the rest. It shows nothing.
    bool reenter(promise_base& caller, std::optional<frame_time> total, frame_time left) noexcept;

    /// For the form `animate`: the share in its last call, and that call once more.
    [[nodiscard]] float shown() const noexcept { return last_share; }
    void show_again(float share);
    void note_shown(float share) noexcept { last_share = share; }

    /// For one that adds to its value: takes its share out until the result, if any, is destroyed.
    [[nodiscard]] virtual ref<counted> lift_share() { return {}; }

    /// For a punch: takes its share back now. It adds the next one to whatever the value is by then.
    virtual void take_back_share() {}

    /// From now on resume() only passes on an exception.
    void pass() noexcept { is_passed = true; }

protected:
    explicit animation(length time) noexcept : animation_ends(time) {}
    animation(const animation&) noexcept = default;
    ~animation() = default;

    /// The time that it is to take: by default its length, less the strand's credit.
    [[nodiscard]] virtual countdown plan() const;

    // With no time to wait, only show_end() is called.
    virtual void show_start() = 0;
    virtual void show(float share) = 0;
    virtual void show_end() = 0;

    /// What poll() does, for a class that has a goes_on() of its own to save the virtual calls.
    template <class Show>
    verdict poll_with(Show show_share) {
        const float share = clock_.share_unless_over();
        if (share < 0) return verdict::resume;
        show_share(share);
        return verdict::go_next_tick;
    }

    /// In poll(): it is now to end `time` from this moment.
    void start_over(std::optional<frame_time> time) noexcept {
        clock_ = {waiting(), time, time.value_or(frame_time{})};
        end_credit.reset();
    }

private:
    countdown clock_;
};

} // namespace coframe::detail
