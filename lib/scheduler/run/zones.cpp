#include "zones.hpp"

#include <utility>

namespace coframe::detail {
namespace {

void take_place_of(const promise_base& task, script_extras& extras) noexcept {
    extras.file = task.file;
    extras.line = task.first_line != 0 ? static_cast<int>(task.first_line) : task.line;
}

void tell_entry(engine& core, script& record) noexcept {
    record.extras()->zone_told_to = core.observers.newest();
    core.tell_of(record, [](observer& listener, const script_info& info) { listener.on_enter(info); });
}

void tell_exit(engine& core, script& record) noexcept {
    core.tell_of(record, std::exchange(record.extras()->zone_told_to, 0),
                 [](observer& listener, const script_info& info) { listener.on_leave(info); });
}

} // namespace

bool open_zone(engine& core, script& record) noexcept {
    COFRAME_ASSERT(record.busy);
    if (!record.extras() && exception_from([&] { record.need_extras(); })) return false;
    script_extras& extras = *record.extras();
    if (extras.zone_told_to != 0) return false;
    if (!extras.file)
        for (const promise_base* task = record.leaf; task; task = task->parent)
            if (task->is_shown()) take_place_of(*task, extras);
    retain(record);
    tell_entry(core, record);
    return true;
}

void close_zone(engine& core, script& record) noexcept {
    tell_exit(core, record);
    release(record);
}

void name_after(engine& core, script& record, const promise_base& first_task) noexcept {
    // A zone keeps the name that it was opened with, so the task gets one of its own.
    const bool is_in_zone = record.extras() && record.extras()->zone_told_to != 0;
    const bool changes_name = is_in_zone && !record.has_name();
    if (changes_name) tell_exit(core, record);
    record.function = first_task.function;
    if (is_in_zone) take_place_of(first_task, *record.extras());
    if (changes_name) tell_entry(core, record);
}

} // namespace coframe::detail
