#include "failure_trail.hpp"

#include "script.hpp"

#include <coframe/detail/support/errors.hpp>

namespace coframe::detail {

std::string_view readable_name(const char* function) noexcept {
    const std::string_view name = function ? function : "function";
    if (name.starts_with("operator()") || name.starts_with("operator ()")) return "lambda";
    return name.starts_with("operator") ? name : name.substr(0, name.find('<'));
}

void failure_trail::follow_copy(const std::exception_ptr& error) noexcept {
    exception_from([&] {
        if (message_of(error) == message_of(error_)) error_ = error;
    });
}

ref<failure_trail> failure_trail::note(const strand& thrower, const std::exception_ptr& error) noexcept {
    ref<failure_trail> trail;
    if (exception_from([&] { trail = ref<failure_trail>{new failure_trail}; })) return {};
    trail->error_ = error;
    for (const strand* runner = &thrower; runner; runner = forker_of(*runner)) {
        for (const promise_base* task = runner->leaf; task; task = task->parent) {
            if (trail->size_ == trail->sites_.size()) return trail;
            if (task->is_shown())
                trail->sites_[trail->size_++] = {task->function, task->file, task->shown_line()};
        }
    }
    return trail;
}

std::vector<task_location> failure_trail::stack() const {
    std::vector<task_location> tasks;
    for (std::size_t i = size_; i-- > 0;)
        tasks.push_back({std::string{readable_name(sites_[i].function)}, sites_[i].file, sites_[i].line});
    return tasks;
}

} // namespace coframe::detail
