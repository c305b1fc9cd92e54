#pragma once

#include "../format/json_port.hpp"
#include "step.hpp"

namespace coframe::detail {

/// A wait of a saved script that is to be recorded.
struct wait_request {
    journal_run* run;
    strand* runner;
    record_track* track;
    waiter* wait; // null for a length or next_frame
    wait_form form;
    wait_shape shape;
    frame_time length;
    const mark_label* label;
    known_types types;
};

/// The kind of record that a wait of that form has. It is neither opaque nor `none`.
[[nodiscard]] record_kind kind_of_wait(wait_form form) noexcept;

/// The hidden task that runs in the wait's place. It replays the wait or enters it, and records how it ends.
[[nodiscard]] promise_base* stand_in_for(const wait_request& request);

/// The step of a wait. The real wait stays where the script has made it, and its resume() runs last in any
/// case, so a replay leaves the recorded outcome there. Each family of waits has a class of its own.
class wait_step : public journal_step {
public:
    virtual ~wait_step();

    /// Claims a record, and holds the strand back for that record's turn. False if it goes straight on.
    bool arrive(promise_base& caller);

    /// In its turn: ends the wait as it had ended, and gives false, or else takes up its record.
    [[nodiscard]] bool begin_wait();

    /// The real wait's suspend(), or what stands for that after a load.
    bool enter_wait(promise_base& caller);
    void end_wait();

    /// In a handler. The real wait passes on the exception if it can, and otherwise the script fails.
    void on_exception();

protected:
    explicit wait_step(const wait_request& request) noexcept;

    /// Has the real wait's resume() give the outcome of a record. `later` waits of its run are still to come.
    virtual void replay(const record& saved, std::uint32_t later) = 0;

    /// `is_resumed_` says whether the record was under way in the save, and is to be gone on with.
    virtual bool start(promise_base& caller) = 0;

    /// Puts the outcome of the wait, which is over, into the record.
    virtual void finish() = 0;

    /// Whether the real wait's resume() would throw an exception that has left this task.
    [[nodiscard]] virtual bool can_throw() const noexcept { return false; }

    /// Whether it runs its work again, though its record has an outcome.
    [[nodiscard]] virtual bool runs_again() const noexcept { return false; }
    [[nodiscard]] virtual bool needs_turn() { return must_be_held(); }

    void settle() noexcept override;

    [[nodiscard]] value_name role(const char* what) const noexcept { return {what, name()}; }
    [[nodiscard]] bool was(record_stage stage) const noexcept {
        return is_resumed_ && record_->stage == stage;
    }

    waiter* const wait_;
    const wait_form form_;
    const wait_shape shape_;
    const known_types types_;
    bool is_resumed_ = false;

private:
    void claim_record();
    void take_inner_wait() noexcept;
    void check_kind() const;
    void replay_one_of_run();
};

// Each is defined with its class.
[[nodiscard]] wait_step* make_time_step(const wait_request& request);
[[nodiscard]] wait_step* make_animation_step(const wait_request& request);
[[nodiscard]] wait_step* make_signal_step(const wait_request& request);
[[nodiscard]] wait_step* make_call_step(const wait_request& request);

} // namespace coframe::detail
