#pragma once

#include <coframe/detail/support/list.hpp>
#include <coframe/script_handle.hpp>

#include <cstdint>
#include <string_view>

namespace coframe {
namespace detail {
class observer_list;
class observer_seat;
} // namespace detail

/// The script that an observer is told about. `name` is valid during the call only.
struct script_info {
    std::uint64_t id;      ///< From 1, in spawn order, as in a snapshot.
    std::string_view name; ///< The name that it was given, or else its function's.
    std::uint64_t frame;   ///< scheduler::frame()
    const char* file = ""; ///< The source of its first task. It is empty if that is one of coframe's own.
    int line = 0;          ///< That task's first line, or with g++ its last.
};

/// Override what you want to hear of, and pass it to scheduler::observe(). An observer may do what a script
/// may. An exception from one is reported like a script's failure, and disturbs no script.
class observer {
public:
    observer() noexcept = default;
    observer(const observer&) = delete;
    observer& operator=(const observer&) = delete;
    virtual ~observer() { detach(); }

    /// A tick begins. It is not called for the ticks of a skip, nor for a flush.
    virtual void on_tick_begin(std::uint64_t /*frame*/) {}
    /// That tick is over.
    virtual void on_tick_end(std::uint64_t /*frame*/) {}

    /// A script's first turn begins. Turns nest when a script spawns another.
    virtual void on_start(const script_info&) {}
    /// A later turn begins.
    virtual void on_resume(const script_info&) {}
    /// A turn ends, and the script lives on.
    virtual void on_suspend(const script_info&) {}
    /// A script has ended, in its turn or between turns.
    virtual void on_end(const script_info&, script_state) {}

    /// Some of a script's code is about to run: a turn, a condition, an animation's call or its destructors.
    /// This and on_leave nest strictly, so a profiler can open and close a zone with them.
    virtual void on_enter(const script_info&) {}
    /// The code that the innermost on_enter was for has stopped.
    virtual void on_leave(const script_info&) {}

    /// Stops observing any scheduler. Safe at any time, also after the scheduler is gone.
    void detach() noexcept;

private:
    friend detail::observer_list;
    detail::list<detail::observer_seat, observer> seats_; // one for each scheduler
};

} // namespace coframe
