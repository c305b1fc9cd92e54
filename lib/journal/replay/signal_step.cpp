#include "assets.hpp"
#include "journal_run.hpp"
#include "wait_step.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>
#include <coframe/detail/waits/event_state.hpp>
#include <coframe/detail/waits/wait_queue_state.hpp>

// The steps of the waits that the world ends: conditions, signals, and places in a queue.

namespace coframe::detail {
namespace {

using nlohmann::json;

/// What they share: a result that is one value, and a wake that the save may hold already.
class signal_step : public wait_step {
public:
    explicit signal_step(const wait_request& request) noexcept : wait_step(request) {}

    void describe_state(record_state& now) const override {
        if (is_unsettled()) return;
        now = {};
        if (!is_due(runner_)) return;
        now.stage = waiter_access::is_abandoned(*wait_) ? record_stage::doomed : record_stage::ready;
        if (form_ != wait_form::turn || !static_cast<labelled_wait&>(*wait_).is_chosen()) return;
        now.details = json::object();
        now.details.put("chosen", json(true));
    }

protected:
    [[nodiscard]] owned_json write(const counted* item) const {
        json_port port{value_port::mode::write, types_};
        port.item = item;
        port.run(role("result"), [&](value_port& to) { wait_->carry(to); });
        return port.take();
    }

    [[nodiscard]] ref<counted> read(const json& saved) const {
        json_port port{saved, types_};
        port.run(role("result"), [&](value_port& from) { wait_->carry(from); });
        return std::move(port.loaded);
    }

    [[nodiscard]] bool has_flag(const char* key) const {
        const json& details = *record_->details;
        return details.contains(key) && details[key] == true;
    }

    void watch_gate() {
        if (form_ == wait_form::opened) attach(*new gate_asset{static_cast<opened_wait&>(*wait_).gate()});
    }

    void replay(const record& saved, std::uint32_t) override {
        waiter_access::place_on(*wait_, runner_);
        watch_gate();
        if (saved.result) static_cast<void>(read(**saved.result));
    }

    bool start(promise_base& caller) override {
        watch_gate();
        if (!is_resumed_ || was(record_stage::waiting)) return wait_->start_wait(caller);
        if (record_->result) static_cast<void>(read(**record_->result));
        if (form_ == wait_form::turn && has_flag("chosen")) static_cast<labelled_wait&>(*wait_).mark_chosen();
        settle_later();
        return waiter_access::block(*wait_, caller);
    }

    void finish() override {
        if (shape_.has_value) record_->result = write(nullptr);
    }
};

class condition_step final : public signal_step {
public:
    using signal_step::signal_step;

private:
    [[nodiscard]] bool can_throw() const noexcept override { return true; }

    /// After a load it is not tested before the next tick, as it would not have been in the game that was
    /// saved.
    bool start(promise_base& caller) override {
        waiter_access::place_on(*wait_, runner_);
        if (is_resumed_ && !was(record_stage::waiting)) settle_later();
        if (is_resumed_ || std::exchange(owner().starts_again, false))
            return waiter_access::block_until_next_tick(*wait_, caller);
        const journal_run::callback inside{run_};
        return wait_->start_wait(caller);
    }

    void finish() override { runner_.leaf->runtime->rethrow_if_failed(); }
};

/// An event that has values. One that has woken its waiter may have kept more for it.
class event_step final : public signal_step {
public:
    using signal_step::signal_step;

    void describe_state(record_state& now) const override {
        signal_step::describe_state(now);
        if (now.stage != record_stage::ready) return;
        now.stage = record_stage::done;
        now.result = write(listener().value());
        owned_json later = json::array();
        for (const counted* value : listener().later_values()) later.append(write(value));
        now.details = json::object();
        if (!later->empty()) now.details.put("later", std::move(later));
        if (listener().is_collecting()) now.details.put("collects", json(true));
        if (listener().ignores_pauses()) now.details.put("ignores_pauses", json(true));
    }

private:
    [[nodiscard]] value_waiter& listener() const noexcept { return static_cast<value_waiter&>(*wait_); }

    void replay(const record& saved, std::uint32_t) override {
        waiter_access::place_on(*wait_, runner_);
        listener().pass(read(**saved.result));
    }

    bool start(promise_base& caller) override {
        if (was(record_stage::doomed)) return signal_step::start(caller);
        if (!was(record_stage::done)) return wait_->start_wait(caller);
        values_.push_back(read(**record_->result));
        if (const json& details = *record_->details; details.contains("later"))
            for (const json& value : details["later"]) values_.push_back(read(value));
        settle_later();
        return waiter_access::block(*wait_, caller);
    }

    void settle() noexcept override {
        if (values_.empty()) return signal_step::settle();
        // Without memory it has only the first value.
        if (exception_from(
                [&] { listener().wake_with(values_, has_flag("collects"), has_flag("ignores_pauses")); })) {
            listener().pass(values_.front());
            wait_->wake();
        }
        values_.clear();
    }

    void finish() override { record_->result = write(listener().value()); }

    pooled_vector<ref<counted>> values_; // that it is to be woken with
};

/// A channel, a subscription, a gate or a semaphore. What it has a claim on stays there until its turn.
class queue_step final : public signal_step {
public:
    using signal_step::signal_step;

    void describe_state(record_state& now) const override {
        if (is_unsettled()) return;
        now = {};
        if (in_queue().has_claim())
            now.stage = record_stage::ready;
        else if (is_due(runner_) && waiter_access::is_abandoned(*wait_))
            now.stage = record_stage::doomed;
    }

private:
    [[nodiscard]] queue_waiter& in_queue() const noexcept { return static_cast<queue_waiter&>(*wait_); }
    [[nodiscard]] mailbox_waiter& receiver() const noexcept { return static_cast<mailbox_waiter&>(*wait_); }
    [[nodiscard]] acquire_wait& taker() const noexcept { return static_cast<acquire_wait&>(*wait_); }

    void watch_source() {
        if (form_ == wait_form::acquire)
            attach(*new gate_asset{taker().gate()});
        else if (!receiver().box().is_saved())
            run_.loose.add(receiver().box());
    }

    void watch_hold() noexcept { static_cast<gate_asset&>(*record_->asset).watch(taker().future_hold()); }

    void replay(const record& saved, std::uint32_t) override {
        waiter_access::place_on(*wait_, runner_);
        watch_source();
        if (form_ == wait_form::acquire) {
            watch_hold();
            return in_queue().pass();
        }
        if (form_ == wait_form::subscription)
            return receiver().pass_value(saved.result ? read(**saved.result) : ref<counted>{});
        const json& items = **saved.result;
        if (!items.is_array() || items.size() > 1)
            refuse_to_read(role("result"), "expected an array of at most 1");
        if (!items.empty()) receiver().pass_value(read(items.front()));
    }

    bool start(promise_base& caller) override {
        watch_source();
        if (!is_resumed_) return wait_->start_wait(caller);
        settle_later();
        if (was(record_stage::doomed)) return waiter_access::block(*wait_, caller);
        return in_queue().reenter(caller, was(record_stage::ready));
    }

    void settle() noexcept override { was(record_stage::doomed) ? wait_->abandon() : in_queue().settle(); }

    void finish() override {
        if (form_ == wait_form::acquire) {
            watch_hold();
            owner().note_asset(*record_);
        } else if (form_ == wait_form::receive) {
            owned_json items = json::array();
            if (in_queue().has_claim()) items.append(write(receiver().box().front()));
            record_->result = std::move(items);
        } else if (shape_.has_value) {
            record_->result = write(receiver().box().front());
        }
    }
};

} // namespace

wait_step* make_signal_step(const wait_request& request) {
    if (request.form == wait_form::condition) return new condition_step{request};
    if (request.form == wait_form::event) return new event_step{request};
    if (request.shape.kind >= record_kind::receive) return new queue_step{request};
    return new signal_step{request};
}

} // namespace coframe::detail
