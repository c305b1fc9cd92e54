#pragma once

#include <coframe/detail/scheduler/call_wait.hpp>
#include <coframe/detail/scheduler/empty_wait.hpp>
#include <coframe/hold.hpp>
#include <coframe/length.hpp>

#include <chrono>
#include <cstddef>
#include <utility>

namespace coframe {

/// How a skip ended.
enum class skip_result {
    done,     ///< No script is left in the scope.
    blocked,  ///< Its scripts wait for something other than time.
    limit,    ///< The limit was reached first.
    deferred, ///< Called from a script: it happens when the scheduler next has control.
};

/// Owns scripts and gives them a time of their own. Destroying or overwriting it cancels them, and closes
/// the scopes inside. Nothing runs in a scope that is closed or moved from, and nothing done to it fails.
class [[nodiscard("keep the scope in a variable, or it is closed at once")]] scope : public detail::spawner {
public:
    /// A scope that has not been made. Until one from make_scope() is assigned to it, it is like a closed
    /// one, but spawn(), restart() and run() throw std::logic_error.
    scope() noexcept = default;
    scope(scope&& other) noexcept
        : spawner(other.home_.take()), was_made_(std::exchange(other.was_made_, true)) {}
    scope& operator=(scope&& other) noexcept;
    ~scope();

    /// Runs a script here, as scheduler::spawn does.
    template <class First, class... Rest>
    auto spawn(First&& first, Rest&&... rest) const& {
        require_made();
        return spawner::spawn(std::forward<First>(first), std::forward<Rest>(rest)...);
    }

    /// A temporary scope would cancel the script at once.
    template <class... Arguments>
    void spawn(Arguments&&...) const&& = delete; // keep the scope in a variable, and spawn in that

    /// A scope inside this one. It is closed if this one is, and counts as not made if this one does.
    scope make_scope(std::string_view name = {}) const {
        return was_made_ ? spawner::make_scope(name) : scope{};
    }

    /// cancel(), then spawn(). The new script starts only when the old ones are destroyed, also if one of
    /// them is the caller.
    template <class First, class... Rest>
    auto restart(First&& first, Rest&&... rest) const& {
        require_made();
        detail::require_same_side(home_);
        auto made = detail::prepare_script(std::forward<First>(first), std::forward<Rest>(rest)...);
        detail::relaunch(home_.get(), *made.record);
        return script_handle<typename decltype(made)::result_type>{std::move(made.record)};
    }

    /// A temporary scope would cancel the script at once.
    template <class... Arguments>
    void restart(Arguments&&...) const&& = delete; // keep the scope in a variable, and restart that

    /// A task that spawns a script here and gives its result or rethrows its exception. Cancelling the task
    /// cancels the script; if the script is cancelled, the task is abandoned.
    template <class First, class... Rest>
    auto run(First&& first, Rest&&... rest) const {
        detail::refuse_temporary_closure<First>();
        (detail::refuse_temporary_closure<Rest>(), ...);
        require_made();
        detail::require_same_side(home_);
        auto made = detail::prepare_script(std::forward<First>(first), std::forward<Rest>(rest)...);
        return detail::hide("run", detail::run_call<typename decltype(made)::result_type>(
                                       detail::call_wait{home_, std::move(made.record)}));
    }

    /// Cancels the scripts here and in the scopes inside, newest first. What their destructors spawn lives
    /// on.
    void cancel() const noexcept;

    /// The live scripts here and in the scopes inside.
    [[nodiscard]] std::size_t size() const noexcept;

    /// While any hold lives, no script runs and no time passes here or in the scopes inside.
    hold pause() const;

    /// How fast its time passes, from 0 to 1000, on top of the speeds of the scopes around it. Throws
    /// std::invalid_argument for any other speed.
    void set_speed(double speed) const;

    /// Multiplies its speed while the hold lives. Holds stack. Throws std::invalid_argument for a factor that
    /// is not from 0 to 1000.
    hold scale(double factor) const;

    /// Whether it has a hold of its own from pause(), whatever the scopes around it have.
    [[nodiscard]] bool is_paused() const noexcept;

    /// What set_speed() was given, whatever its scales and the scopes around it.
    [[nodiscard]] double speed() const noexcept;

    /// Its speed times its scales and the same of the scopes around it, up to 1,000,000,000. It is 0 while it
    /// or one of those is paused, and 1 while it is being skipped.
    [[nodiscard]] double effective_speed() const noexcept;

    /// The time that has passed in it, skips included.
    [[nodiscard]] std::chrono::nanoseconds time() const noexcept;

    /// Awaiting it goes on when no script is left here or in the scopes inside, unless there are scripts
    /// again by the waiter's turn. It throws std::logic_error in a script that is itself in there.
    [[nodiscard]] detail::empty_wait emptied() const noexcept { return detail::empty_wait{home_}; }

    /// Runs ticks for this scope alone, at speed 1 and even if it is paused, until its scripts have ended or
    /// are blocked, or `limit` has passed. scheduler::frame() does not move. A script that is spawned here
    /// while a skip is deferred starts when that skip ends. Throws std::invalid_argument for a limit of NaN.
    skip_result skip(length limit = std::chrono::minutes(10)) const;

private:
    friend detail::spawner;
    friend class spawn_target;
    explicit scope(detail::ref<detail::scope_state> state) noexcept
        : spawner(std::move(state)), was_made_(true) {}

    void require_made() const {
        if (!was_made_) detail::wrong_state("this scope was never made; assign make_scope() to it first");
    }

    bool was_made_ = false; // or it has been moved from
};

} // namespace coframe
