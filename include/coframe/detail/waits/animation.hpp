#pragma once

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/length.hpp>

namespace coframe::detail {

/// A timed wait that shows its progress in every tick, in the strand's turn.
class animation : public waiter {
public:
    bool suspend(promise_base& caller);
    void resume();

    verdict poll() override;
    [[nodiscard]] verdict while_waiting() const noexcept final { return verdict::go_next_tick; }
    [[nodiscard]] frame_time deadline() const noexcept final;
    bool step_aside() noexcept final;
    [[nodiscard]] const char* kind() const noexcept final { return "animation"; }
    void describe(wait_details& details) const final { details.left = clock_.left(waiting()); }

    /// What it overshot, if it has ended and a pause has delayed its turn.
    [[nodiscard]] const std::optional<frame_time>& fixed_credit() const noexcept { return credit_; }

protected:
    explicit animation(length time) noexcept : length_(time) {}
    animation(const animation&) noexcept = default;
    ~animation() = default;

    /// The time that it is to take: by default its length, less the strand's credit.
    [[nodiscard]] virtual countdown plan() const;

    // With no time to wait, only show_end() is called.
    virtual void show_start() = 0;
    virtual void show(float share) = 0;
    virtual void show_end() = 0;

    /// What poll() does, for a class that saves the second virtual call.
    template <class Show>
    verdict poll_with(Show show_share) {
        const float share = clock_.share_unless_over();
        if (share < 0) return verdict::resume;
        show_share(share);
        return verdict::go_next_tick;
    }

    [[nodiscard]] const countdown& timing() const noexcept { return clock_; }

    /// In poll(): it is now to end `time` from this moment.
    void start_over(std::optional<frame_time> time) noexcept {
        clock_ = {waiting(), time, time.value_or(frame_time{})};
        credit_.reset();
    }

private:
    length length_;
    std::optional<frame_time> credit_; // fixed in the tick in which it ends, even if a pause delays its turn
    countdown clock_;
};

} // namespace coframe::detail
