#include "journal_run.hpp"
#include "wait_step.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>
#include <coframe/detail/waits/animation.hpp>

#include <algorithm>

namespace coframe::detail {
namespace {

/// The step of any tween, and of an animate.
class animation_step final : public wait_step {
public:
    explicit animation_step(const wait_request& request) noexcept : wait_step(request) {}

    /// One that loses a race leaves its value where it was last shown.
    ~animation_step() override {
        if (!is_cut_short() || is_cancelled_whole(runner_)) return;
        static_cast<void>(exception_from([&] { note_locals(); }));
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
        has_looked_ = true;
        if (!port.place || !is_local(runner_, port.place)) return;
        is_local_ = true;
        for (record_tree* step = &owner(); step->outer && !is_local(runner_, port.place, step->frame);
             step = step->outer->home->owner)
            step->sets_outer_local = true;
    }

    /// Runs some of the animation's own code, in which marks need no record.
    template <class Function>
    void call_back(Function function) {
        const journal_run::callback inside{run_};
        const std::uint64_t before = locals();
        function();
        is_local_ = is_local_ || locals() != before;
    }

    /// What an animate sets shows only as a change in the script's frames.
    [[nodiscard]] std::uint64_t locals() const noexcept {
        return kind_ == record_kind::animate ? sum_of_locals(runner_, nullptr, 0) : 0;
    }

    /// A tween's record keeps the local that it has set. That of an animate has its last call repeated.
    void note_locals() {
        if (kind_ == record_kind::tween) {
            if (is_local_) final_details_ = write_details(true);
        } else if (is_local_ || locals() != first_locals_) {
            final_details_ = nlohmann::json::object();
            final_details_.put("local", nlohmann::json(is_local_)); // or else another branch may have set it
            final_details_.put("shown", nlohmann::json(shown().shown()));
        }
    }

    /// False if the load is to leave that out.
    [[nodiscard]] bool may_repeat_call(const nlohmann::json& details) {
        const float share =
            details.contains("shown") ? read_value<float>(details["shown"], role("share")) : 0;
        shown().note_shown(std::clamp(share, 0.0F, 1.0F));
        game_context& game = run_.context();
        game.has_repeated = true;
        return game.repeats_calls || (details.contains("local") && details["local"] == true);
    }

    void restore_local(const record& saved) {
        if (saved.details->is_null()) return;
        if (kind_ == record_kind::animate) {
            if (!may_repeat_call(*saved.details)) return;
            if (saved.stage != record_stage::finished)
                return call_back([&] { shown().show_again(shown().shown()); });
            shown().end_credit.emplace();
            return call_back([&] { shown().resume(); });
        }
        json_port port{*saved.details, types_};
        port.is_over = true;
        port.run(role("local"), [&](value_port& from) { wait_->carry(from); });
        find_place();
    }

    void replay(const record& saved, std::uint32_t) override {
        waiter_access::place_on(*wait_, runner_);
        restore_local(saved);
        shown().pass();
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
        if (kind_ == record_kind::animate && may_repeat_call(*record_->details))
            call_back([&] { shown().show_again(shown().shown()); });
        if (was(record_stage::ready)) settle_later();
        return shown().reenter(caller, record_->timing->total, record_->timing->left);
    }

    bool start(promise_base& caller) override {
        waiter_access::place_on(*wait_, runner_);
        const journal_run::callback inside{run_};
        first_locals_ = locals();
        const bool goes_on = is_resumed_ && read_details();
        if (is_resumed_ && !goes_on) run_.note_new_step(track_, name());
        if (!goes_on) record_->timing.emplace();
        const bool suspends = goes_on ? go_on_from_save(caller) : wait_->start_wait(caller);
        record_->details = {};
        if (suspends && runner_.wait == wait_) find_place();
        return suspends;
    }

    void finish() override {
        call_back([&] {
            shown().resume();
            if (!has_looked_) find_place();
        });
        shown().pass();
        note_locals();
    }

    std::uint64_t first_locals_ = 0;
    bool is_local_ = false; // it is known to set a local
    bool has_looked_ = false;
};

} // namespace

wait_step* make_animation_step(const wait_request& request) {
    return new animation_step{request};
}

} // namespace coframe::detail
