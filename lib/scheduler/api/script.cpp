#include "../run/turns.hpp"

#include <coframe/detail/scheduler/call_wait.hpp>
#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/scheduler/script_body.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>

#include <utility>

namespace coframe::detail {

COFRAME_INLINE static script* give_body(script* record, promise_base& body) noexcept {
    record->leaf = &body;
    record->function = body.function;
    return record;
}

COFRAME_INLINE static script* make_record(counted* result) {
    auto* record = new script;
    if (result) record->annex.keep_result(*result);
    return record;
}

script* make_script(promise_base& body, counted* result) {
    return give_body(make_record(result), body);
}

script* make_script(std::string_view name, promise_base& body, counted* result) {
    if (name.empty()) return make_script(body, result);
    const auto record = ref<script>::adopt(make_record(result));
    record->need_extras().name = text{name};
    retain(*record);
    return give_body(record.get(), body);
}

void close_scope_after(script& record) {
    record.need_extras().closes_scope = true;
}

counted& result_of(const script& record) noexcept {
    return *record.annex.result();
}

bool take_name::suspend(promise_base& caller) const noexcept {
    engine& core = enter(caller);
    script& owner = owner_of(*core.current);
    if (!owner.function) name_after(core, owner, *first_task_);
    if (owner.has_name()) announce(core, owner);
    return stops_here(core, owner);
}

bool end_wait::suspend(promise_base& caller) {
    if (!begin(caller)) return true;
    if (resume() != script_state::running) return false;
    target_->need_extras().joiners.push_back(*this);
    return block();
}

script_state end_wait::resume() const noexcept {
    return target_ ? target_->state : script_state::cancelled;
}

} // namespace coframe::detail

namespace coframe {

const char* to_string(script_state state) noexcept {
    switch (state) {
    case script_state::running: return "running";
    case script_state::finished: return "finished";
    case script_state::cancelled: return "cancelled";
    case script_state::abandoned: return "abandoned";
    case script_state::failed: return "failed";
    }
    return "unknown";
}

script_state script_handle<>::state() const noexcept {
    return record_ ? record_->state : script_state::cancelled;
}

std::uint64_t script_handle<>::id() const noexcept {
    return record_ ? record_->id : 0;
}

void script_handle<>::cancel() const noexcept {
    if (done()) return;
    detail::require_same_side_or_abort(record_.get(), "a script's handle");
    detail::cancel(detail::enter(*record_), *record_);
}

std::exception_ptr script_handle<>::error() const noexcept {
    return state() == script_state::failed && record_->extras() ? record_->extras()->failure.get() : nullptr;
}

std::optional<std::chrono::nanoseconds> script_handle<>::time_left() const {
    if (done() || record_->has_branches) return std::nullopt;
    const std::optional<detail::frame_time> left = detail::time_left_of(*record_);
    if (!left) return std::nullopt;
    return detail::duration_of(*left, detail::engine_of(*record_).rate);
}

} // namespace coframe
