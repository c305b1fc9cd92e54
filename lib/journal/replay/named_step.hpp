#pragma once

#include "step.hpp"

namespace coframe::detail {

/// What is behind a `mark`: a step, an effect or a patch. A step that awaits its work has an inner tree
/// meanwhile.
class named_step final : public journal_step {
public:
    /// Null where nothing is recorded. Throws journal_error where a mark is refused.
    [[nodiscard]] static named_step* begin_in(strand& runner, const mark_label& label);

    named_step(journal_run& run, strand& runner, record_track& base, const mark_label& label) noexcept;
    ~named_step();

    bool suspend(promise_base& caller);
    bool resume();
    [[nodiscard]] bool arrive_at_once(call_site where);

    [[nodiscard]] const nlohmann::json* recorded_result(bool is_expected);
    void end_replay() noexcept { close_as_loaded(); } // NOLINT(bugprone-exception-escape): it has no error
    void begin_work();
    void finish(std::optional<owned_json> result) noexcept;
    [[noreturn]] void fail();

    void describe_state(record_state& now) const override;

private:
    [[nodiscard]] replay_rank rank() const noexcept override;
    void release() noexcept override;
    void settle() noexcept override;

    [[nodiscard]] bool is_pending() const noexcept;
    void check_kind();
    void move_wait_inside();
    void answer_patch();
    void end_work() noexcept;

    record_track& base_; // that of its strand's branch
    promise_base* frame_ = nullptr;
    call_site effect_site_{nullptr, 0};
    bool is_working_ = false;
};

} // namespace coframe::detail
