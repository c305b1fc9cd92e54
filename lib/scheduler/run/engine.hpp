#pragma once

#include "../../support/hints.hpp"
#include "../lane/lane.hpp"
#include "../state/failure_log.hpp"
#include "../state/observer_list.hpp"
#include "../state/run_queue.hpp"
#include "../state/runaway_guard.hpp"
#include "../state/skip_requests.hpp"

#include <coframe/detail/scheduler/inbox.hpp>
#include <coframe/detail/scheduler/whereabouts.hpp>
#include <coframe/frame_rate.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace coframe {
class scheduler;
}

namespace coframe::detail {

/// The cancels that are under way inside each other's destructors.
struct cancel_nest {
    unsigned depth = 0;
    list<strand> put_off;  // scripts for which it was too deep
    bool are_last = false; // the scheduler is being destroyed
};

/// What is kept for the start of a round, or for a moment when nothing is ready.
struct round_hooks {
    ref<inbox> mail; // made when it is first needed
    list<idle_hook> at_start;
    list<idle_hook> when_idle;
    bool wants_flush = false; // one was asked for while the scheduler was entered
};

/// All that a scheduler keeps for the sake of recorders.
struct recording_state {
    bool has_recorders = false; // some script has had one
    bool is_flushing = false;
    bool is_replaying = false; // scripts are being replayed, so what they ask for has happened already
    const script* abandoning = nullptr; // one of whose branches is being destroyed as abandoned
};

/// How many of each have been made, which gives the next its number.
struct serial_numbers {
    std::uint64_t scripts = 0;
    std::uint64_t scopes = 0;
    std::uint64_t timelines = 0;
};

/// The inside of a scheduler: its parts, none of which knows it. What they do together is in the other files
/// of this folder, whose functions rely on the lane having been interrupted. So code from outside gets an
/// engine that it may change only from enter().
class engine final : public execution, public pooled {
public:
    engine(scheduler& outside, frame_rate frames_per_second) noexcept;
    engine(const engine&) = delete;

    [[nodiscard]] static execution& of(const scheduler& outside) noexcept;

    /// Whether the caller is a script, or anything else that the scheduler has called.
    [[nodiscard]] bool is_entered() const noexcept { return entries_ != 0; }

    template <class Call>
    void tell(Call call) noexcept {
        if (!observers.empty()) [[unlikely]]
            tell_each(call);
    }

    /// `call` is given the observer and the script's script_info.
    template <class Call>
    void tell_of(const script& record, Call call) noexcept {
        if (!observers.empty()) [[unlikely]]
            tell_of(record, observers.newest(), call);
    }

    /// The same for the observers up to that one.
    template <class Call>
    COFRAME_APART void tell_of(const script& record, std::uint64_t newest, Call call) noexcept {
        guard.act_for(record);
        script_info info{record.id, record.name(), frame};
        if (const script_extras* extras = record.extras(); extras && extras->file) {
            info.file = extras->file;
            info.line = extras->line;
        }
        observers.tell_up_to(newest, failures, frame, [&](observer& listener) { call(listener, info); });
    }

    ref<failure_trail> trail; // of `error`
    runaway_guard guard;
    observer_list observers;
    skip_requests skips;
    recording_state recording;
    cancel_nest cancels;
    failure_log failures;
    round_hooks hooks;
    serial_numbers made;
    double time_carried = 0; // by advance, in parts of a frame, from -0.5 to 0.5
    scheduler& owning;
    const frame_rate rate;
    run_queue queue;
    lane fast_lane{*this, queue};

private:
    friend class reentry_guard;

    template <class Call>
    COFRAME_APART void tell_each(Call call) noexcept {
        observers.tell(failures, frame, call);
    }

    unsigned entries_ = 0;
};

/// Where a thread is, whatever the scheduler.
struct whereabouts {
    side_stack* stack = nullptr;
    const execution* scheduler = nullptr; // the innermost that it has entered
};
extern constinit thread_local whereabouts this_threads;

/// Brackets anything that runs the user's code from a call of the user's, which may itself come from a
/// script. It puts that script's state aside, and carries out deferred skips and flushes when the outermost
/// ends.
class reentry_guard {
public:
    COFRAME_INLINE explicit reentry_guard(engine& core) noexcept
        : core_(core), current_(core.current), reason_(core.reason) {
        if (core.entries_++ == 0) {
            core.guard.begin_host_call();
        } else if (current_) {
            core.guard.act_for(owner_of(*current_));
            core.current = nullptr;
        }
        generation_ = core.guard.generation;
        if (core.error || core.trail || core.kept) [[unlikely]]
            set_aside();
    }
    reentry_guard(const reentry_guard&) = delete;

    COFRAME_INLINE ~reentry_guard() {
        if (core_.entries_ == 1 && (core_.skips.any_deferred() || core_.hooks.wants_flush)) [[unlikely]]
            run_deferred();
        --core_.entries_;
        if (aside_) [[unlikely]]
            take_back();
        core_.guard.generation = generation_;
        core_.reason = reason_;
        core_.current = current_;
        this_threads = whereabouts_;
    }

private:
    /// What is on its way to the running strand's next task or wait.
    struct passing_state {
        std::exception_ptr error;
        ref<failure_trail> trail;
        ref<counted> kept;
    };

    void set_aside() noexcept;
    void take_back() noexcept;
    void run_deferred() const noexcept;

    engine& core_;
    strand* current_;
    yield_reason reason_;
    std::uint32_t generation_;
    whereabouts whereabouts_ = std::exchange(this_threads, {nullptr, &core_});
    std::optional<passing_state> aside_;
};

// The ways to an engine from outside this folder. A scope has none once its scheduler is gone.

inline execution& runtime_of(execution& runtime) noexcept {
    return runtime;
}
inline execution& runtime_of(const promise_base& task) noexcept {
    return *task.runtime;
}
inline execution& runtime_of(const scope_state& home) noexcept {
    COFRAME_ASSERT(home.runtime);
    return *home.runtime;
}
inline execution& runtime_of(const strand& runner) noexcept {
    return runtime_of(scope_of(runner));
}
inline execution& runtime_of(const scheduler& outside) noexcept {
    return engine::of(outside);
}

template <class T>
concept in_scheduler = requires(T& part) { detail::runtime_of(part); };

/// To look at it. The running strand may be in the lane.
template <in_scheduler Part>
COFRAME_INLINE const engine& engine_of(Part& part) noexcept {
    return static_cast<const engine&>(runtime_of(part));
}

/// To change it. This is the one place where anything but the lane itself interrupts the lane.
template <in_scheduler Part>
COFRAME_INLINE engine& enter(Part& part) noexcept {
    auto& core = static_cast<engine&>(runtime_of(part));
    if (core.current) core.fast_lane.interrupt();
    return core;
}

/// To wake a strand that is in the general form, which the lane need not know of.
inline run_queue& queue_of(const strand& runner) noexcept {
    return static_cast<engine&>(runtime_of(runner)).queue;
}

} // namespace coframe::detail
