#include "journal_run.hpp"
#include "wait_step.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>
#include <coframe/detail/waits/animation.hpp>
#include <coframe/finally.hpp>

#include <algorithm>

namespace coframe::detail {
namespace {

/// The step of any tween, and of an animate.
class animation_step final : public wait_step {
public:
    explicit animation_step(const wait_request& request) noexcept : wait_step(request) {}

    /// One that loses a race leaves its value where it was last shown.
    ~animation_step() override {
        if (!is_cut_short() || !is_local_ || is_cancelled_whole(runner_)) return;
        static_cast<void>(exception_from([&] { final_details_ = write_details(true); }));
    }

    void describe_state(record_state& now) const override {
        now.timing = record_timing{shown().timing().total(), shown().time_left()};
        now.stage = is_unsettled() || is_due(runner_) ? record_stage::ready : record_stage::waiting;
        now.details = write_details(false);
        if (kind_ != record_kind::animate) return;
        if (now.details->is_null()) now.details = nlohmann::json::object();
        now.details.put("shown", nlohmann::json(shown().shown()));
    }

private:
    [[nodiscard]] animation& shown() const noexcept { return static_cast<animation&>(*wait_); }
    [[nodiscard]] bool can_throw() const noexcept override { return true; }

    /// A loser's record is not replayed, so it gives back its local as soon as it has claimed that.
    [[nodiscard]] bool needs_turn() override {
        if (record_ && record_->stage > record_stage::finished && record_->kind == kind_)
            restore_local(*record_);
        return must_be_held();
    }

    [[nodiscard]] owned_json write_details(bool is_over) const {
        json_port port{value_port::mode::write, types_};
        port.is_over = is_over;
        port.is_local = is_local_;
        port.run(role("progress"), [&](value_port& to) { wait_->carry(to); });
        return port.take();
    }

    void find_place() {
        json_port port{value_port::mode::locate, types_};
        // An accessor that throws does so again in the tween's own turn.
        static_cast<void>(exception_from([&] { wait_->carry(port); }));
        is_local_ = port.place && is_local(runner_, port.place);
        has_looked_ = true;
    }

    void restore_local(const record& saved) {
        if (saved.details->is_null()) return;
        json_port port{*saved.details, types_};
        port.is_over = true;
        port.run(role("local"), [&](value_port& from) { wait_->carry(from); });
    }

    void replay(const record& saved, std::uint32_t) override {
        waiter_access::place_on(*wait_, runner_);
        shown().pass();
        restore_local(saved);
    }

    /// False if the record is that of another kind of tween.
    bool read_details() {
        json_port port{*record_->details, types_};
        try {
            port.run(role("progress"), [&](value_port& from) { wait_->carry(from); });
        } catch (const journal_error&) {
            if (!port.lacks_key()) throw;
            return false;
        }
        if (port.has_other_target && !label_) run_.note_unverified(*record_);
        return true;
    }

    bool go_on_from_save(promise_base& caller) {
        if (kind_ == record_kind::animate) repeat_last_call();
        if (was(record_stage::ready)) settle_later();
        return shown().reenter(caller, record_->timing->total, record_->timing->left);
    }

    void repeat_last_call() {
        const nlohmann::json& details = *record_->details;
        const float share =
            details.contains("shown") ? read_value<float>(details["shown"], role("share")) : 0;
        shown().note_shown(std::clamp(share, 0.0F, 1.0F));
        game_context& game = run_.context();
        game.has_repeated = true;
        if (game.repeats_calls) shown().show_again(shown().shown());
    }

    bool start(promise_base& caller) override {
        waiter_access::place_on(*wait_, runner_);
        ++run_.callbacks;
        const finally done{[&] { --run_.callbacks; }};
        const bool goes_on = is_resumed_ && read_details();
        if (is_resumed_ && !goes_on) run_.note_new_step(track_, name());
        if (!goes_on) record_->timing.emplace();
        const bool suspends = goes_on ? go_on_from_save(caller) : wait_->start_wait(caller);
        record_->details = {};
        if (suspends && runner_.wait == wait_) find_place();
        return suspends;
    }

    void finish() override {
        ++run_.callbacks;
        const finally done{[&] { --run_.callbacks; }};
        shown().resume();
        shown().pass();
        if (!has_looked_) find_place();
        if (is_local_) final_details_ = write_details(true);
    }

    bool is_local_ = false;
    bool has_looked_ = false;
};

} // namespace

wait_step* make_animation_step(const wait_request& request) {
    return new animation_step{request};
}

} // namespace coframe::detail
