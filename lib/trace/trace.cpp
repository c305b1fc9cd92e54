#include "trace_file.hpp"

#include <coframe/detail/support/errors.hpp>
#include <coframe/trace.hpp>

#include <nlohmann/json.hpp>

#include <cstdio>
#include <exception>
#include <map>
#include <optional>
#include <utility>

namespace coframe::detail {

/// Turns what a scheduler reports into slices. It knows which are open, so that each has both of its ends
/// wherever the recording starts and stops.
class trace_recorder final : public observer {
public:
    trace_recorder(scheduler& scripts, std::ostream& out, trace_options options)
        : file_(out, std::move(options)) {
        for (const script_snapshot& script : scripts.snapshot().scripts)
            if (script.waits_for != "start") begin_life({script.id, script.name, script.began});
        scripts.observe(this);
    }

    ~trace_recorder() override {
        if (!failure_ && !closed_ && exception_from([&] { close(); }))
            std::fputs("coframe: the trace is cut short: its end could not be written\n", stderr);
    }

    void close() {
        closed_ = true;
        detach();
        if (failure_) std::rethrow_exception(failure_);
        begin_entered();
        file_.stamp();
        for (auto& [id, slices] : live_) {
            end_slices(id, slices);
            file_.end(id, {{"state", to_string(script_state::running)}});
        }
        end_slice(trace_file::ticks, in_tick_);
        file_.finish();
    }

    void on_tick_begin(std::uint64_t frame) override {
        record([&] { begin_slice(trace_file::ticks, in_tick_, "tick", frame); });
    }

    void on_tick_end(std::uint64_t /*frame*/) override {
        record([&] { end_slice(trace_file::ticks, in_tick_); });
    }

    void on_start(const script_info& script) override { on_resume(script); }

    void on_enter(const script_info& script) override {
        // A script that has not started may not have its name yet.
        const auto found = live_.find(script.id);
        if (found == live_.end()) return;
        record([&] {
            found->second.is_in_zone = true;
            entered_ = {script.id, script.frame};
        });
    }

    void on_resume(const script_info& script) override {
        // The turn takes in the test or the animation's call that led to it.
        const bool began_at_entry = entered_ && entered_->id == script.id;
        if (began_at_entry) entered_.reset();
        const auto begin_turn = [&] {
            bool& is_in_turn = begin_life(script).is_in_turn;
            end_slice(script.id, is_in_turn);
            begin_slice(script.id, is_in_turn, "turn", script.frame);
        };
        began_at_entry ? guard(begin_turn) : record(begin_turn);
    }

    void on_suspend(const script_info& script) override {
        record([&] {
            open_slices& slices = begin_life(script);
            if (!slices.is_in_zone) end_slices(script.id, slices);
        });
    }

    void on_leave(const script_info& script) override {
        const auto found = live_.find(script.id);
        if (found == live_.end() || !std::exchange(found->second.is_in_zone, false)) return;
        record([&] { end_slices(script.id, found->second); });
    }

    void on_end(const script_info& script, script_state state) override {
        record([&] {
            end_slices(script.id, begin_life(script));
            file_.end(script.id, {{"state", to_string(state)}, {"ended", script.frame}});
            live_.erase(script.id);
        });
    }

private:
    struct open_slices {
        bool is_in_zone = false; // its slices then last until on_leave
        bool is_between_turns = false;
        bool is_in_turn = false;
    };

    struct entry {
        std::uint64_t id;
        std::uint64_t frame;
    };

    /// Stops the trace if `write` throws.
    template <class Write>
    void guard(Write write) {
        failure_ = exception_from(write);
        if (!failure_) return;
        detach();
        std::rethrow_exception(failure_);
    }

    /// The same, for events at the present time.
    template <class Write>
    void record(Write write) {
        guard([&] {
            begin_entered();
            file_.stamp();
            write();
        });
    }

    /// Only the event after an on_enter shows that no turn follows. The file's time is still that of the
    /// entry.
    void begin_entered() {
        if (const std::optional<entry> zone = std::exchange(entered_, std::nullopt))
            begin_slice(zone->id, live_.at(zone->id).is_between_turns, "between turns", zone->frame);
    }

    /// Gives the script its track, unless it has one.
    open_slices& begin_life(const script_info& script) {
        const auto [place, is_new] = live_.try_emplace(script.id);
        if (is_new) {
            file_.name_track(script.id, script.name);
            file_.begin(script.id, "script", script.name, {{"id", script.id}, {"began", script.frame}});
        }
        return place->second;
    }

    void end_slices(std::uint64_t id, open_slices& slices) {
        end_slice(id, slices.is_in_turn);
        end_slice(id, slices.is_between_turns);
    }

    void begin_slice(trace_file::track where, bool& is_open, std::string_view kind, std::uint64_t frame) {
        if (!std::exchange(is_open, true)) file_.begin(where, kind, kind, {{"frame", frame}});
    }

    void end_slice(trace_file::track where, bool& is_open) {
        if (std::exchange(is_open, false)) file_.end(where);
    }

    trace_file file_;
    std::map<std::uint64_t, open_slices> live_;
    std::optional<entry> entered_; // the last on_enter, until its slice has been begun
    std::exception_ptr failure_;
    bool in_tick_ = false;
    bool closed_ = false;
};

} // namespace coframe::detail

namespace coframe {

trace_writer::trace_writer(scheduler& scripts, std::ostream& out, trace_options options)
    : recorder_(std::make_unique<detail::trace_recorder>(scripts, out, std::move(options))) {}

trace_writer::trace_writer(trace_writer&&) noexcept = default;
trace_writer& trace_writer::operator=(trace_writer&&) noexcept = default;
trace_writer::~trace_writer() = default;

void trace_writer::close() {
    if (const auto recorder = std::move(recorder_)) recorder->close();
}

} // namespace coframe
