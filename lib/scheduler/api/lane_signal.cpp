#include "../run/engine.hpp"

#include <coframe/detail/scheduler/lane_signal.hpp>

namespace coframe::detail {

lane_signal::~lane_signal() {
    groups_.splice(empty_groups_);
    while (const listener_group* group = groups_.front()) delete group;
}

void lane_signal::wake_listeners() noexcept {
    groups_.for_each([](listener_group& group) {
        if (group.listeners != 0) group.table.make_due(group);
    });
    empty_groups_.splice(groups_);
}

void lane_signal::evict_listeners() noexcept {
    groups_.for_each([](const listener_group& group) {
        while (group.listeners != 0) {
            const script_table::page& page = *group.table.page_at(group.page_number);
            script& listener = owner_of(*page.entries.runners[bit_tree::lowest(group.listeners)]);
            enter(listener).fast_lane.evict(listener);
        }
    });
}

} // namespace coframe::detail
