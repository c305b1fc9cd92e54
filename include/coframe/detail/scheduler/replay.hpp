#pragma once

#include <coframe/detail/scheduler/recorder.hpp>

// The recorder's interface under the names that the journal uses.

namespace coframe::detail {

class script_watcher : public recorder {
public:
    virtual void check_wait(const strand& runner, wait_sort sort, std::string_view kind) = 0;

    promise_base* on_wait(strand& runner, wait_sort sort, waiter* wait) final {
        check_wait(runner, sort, wait && sort == wait_sort::other ? wait->kind() : "");
        return nullptr;
    }
};

inline void watch(script& record, recorder& keeper, const scope_state& home) {
    record_with(record, keeper, home);
}
inline constexpr auto& watcher_of = recorder_of;
inline constexpr auto& watched_strand = recorded_strand;
inline constexpr auto& leave_shortcut = leave_lane;
inline constexpr auto& skip_next_test = omit_next_test;
inline constexpr auto& for_each_unwatched = for_each_unrecorded;

} // namespace coframe::detail
