#pragma once

#include <coframe/detail/journal/journal_value.hpp>
#include <coframe/detail/journal/pooled_allocator.hpp>
#include <coframe/detail/journal/record_kind.hpp>
#include <coframe/detail/journal/type_codec.hpp>
#include <coframe/detail/scheduler/call_site.hpp>
#include <coframe/task.hpp>

#include <exception>
#include <optional>
#include <string_view>
#include <type_traits>

// What the templates of journal.hpp need of a script's journal. In a script that is not saved all of it does
// nothing.

namespace coframe::detail {

class journal_run;
class named_step;

/// What a script calls a step, an effect or a wait.
struct mark_label {
    /// Throws std::invalid_argument for a name that is not UTF-8.
    mark_label(std::string_view text, record_kind what, type_finder known = nullptr);

    pooled_string name;
    record_kind kind;
    type_finder types; // those that the waits inside it may carry without define_type
};

/// A step or an effect, from when the script comes to it until it ends. As a wait it holds the script back
/// for its turn in a replay, and gives true if its outcome is known.
class mark {
public:
    /// The label must outlive it.
    explicit mark(const mark_label& label) noexcept : label_(label) {}
    mark(const mark&) = delete;
    ~mark();

    bool suspend(promise_base& caller);
    bool resume();

    /// Instead of being awaited, for an effect that cannot be held back. True if it is not to run.
    [[nodiscard]] bool arrive_at_once(bool has_result, call_site where);

    /// Gives the result, or throws the error, of one whose outcome is known.
    template <class Result>
    Result replay() {
        if constexpr (std::is_void_v<Result>) {
            recorded_result(false);
            end_replay();
        } else {
            Result value = read_value<Result>(*recorded_result(true), result_name());
            end_replay();
            return value;
        }
    }

    /// Comes before the work of one whose outcome is not known.
    void begin_work();

    void finish() noexcept;

    template <class Result>
    void finish(const Result& value) {
        if (step_) finish_with(write_value(value, result_name()));
    }

    /// In a handler: records the exception, and throws it on as a replay would.
    [[noreturn]] void fail();

private:
    [[nodiscard]] value_name result_name() const noexcept { return {"result", label_.name}; }
    const nlohmann::json* recorded_result(bool is_expected);
    void end_replay() noexcept;
    void finish_with(owned_json result) noexcept;

    const mark_label& label_;
    named_step* step_ = nullptr; // null if nothing is recorded
};

/// While it lives, the next wait or subscription of the running script has that label.
class next_label {
public:
    explicit next_label(const mark_label& label) noexcept;
    next_label(const next_label&) = delete;
    ~next_label();

private:
    const mark_label& label_;
    journal_run* run_ = nullptr;
};

/// Runs the work of an effect whose outcome is not known.
template <class Result, class Function>
Result run_effect(mark& effect, Function& function) {
    effect.begin_work();
    try {
        if constexpr (std::is_void_v<Result>) {
            function();
            effect.finish();
        } else {
            Result value = function();
            effect.finish(value);
            return value;
        }
    } catch (...) {
        effect.fail();
    }
}

// The running script's loop.

/// A call_site that also tells a coroutine's own code from a lambda or a helper that it calls.
struct loop_site {
    constexpr loop_site(const char* file = __builtin_FILE(), int line = __builtin_LINE(),
                        const char* in_function = __builtin_FUNCTION()) noexcept
        : place(file, line), function(in_function) {}

    call_site place;
    const char* function;
};

/// False where nothing is recorded.
[[nodiscard]] bool is_recording();
[[nodiscard]] const nlohmann::json* last_checkpoint();
void begin_laps(owned_json value, const loop_site& where);
void end_lap(owned_json value, const loop_site& where);

} // namespace coframe::detail
