#pragma once

#include "engine.hpp"

// A script's *zone* is the stretch from an on_enter to its on_leave.

namespace coframe::detail {

/// For a busy script, if there are observers. False if its zone is open already, or there is no memory for
/// it.
bool open_zone(engine& core, script& record) noexcept;

/// The record lives until this is called, even if the script has ended.
void close_zone(engine& core, script& record) noexcept;

/// For a script that began with a callable, which has now made that task.
void name_after(engine& core, script& record, const promise_base& first_task) noexcept;

/// Keeps a script's zone open while it lives.
class script_zone {
public:
    COFRAME_INLINE script_zone(engine& core, script& record) noexcept
        : core_(core), record_(record), is_open_(!core.observers.empty() && open_zone(core, record)) {}
    script_zone(const script_zone&) = delete;

    COFRAME_INLINE ~script_zone() {
        if (is_open_) [[unlikely]]
            close_zone(core_, record_);
    }

private:
    engine& core_;
    script& record_;
    bool is_open_;
};

} // namespace coframe::detail
