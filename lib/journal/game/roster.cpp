#include "roster.hpp"

#include "../format/limits.hpp"
#include "problems.hpp"

#include <coframe/detail/journal/ended_wait.hpp>

#include <new>

namespace coframe::detail {
namespace {

/// Tells the roster of a script's end. As a parameter it is destroyed with the frame, started or not.
class end_notice {
public:
    explicit end_notice(ref<saved_script> script) noexcept : script_(std::move(script)) {}
    end_notice(end_notice&&) noexcept = default;
    ~end_notice() {
        if (!script_) return;
        script_->body = {};
        script_->handle = {};
        script_->has_ended = true;
        if (script_->owner && !script_->is_loading) script_->owner->remove(*script_);
    }

    [[nodiscard]] saved_script& script() const noexcept { return *script_; }

private:
    ref<saved_script> script_;
};

bool is_want_of_memory(const std::exception_ptr& error) noexcept {
    try {
        std::rethrow_exception(error);
    } catch (const std::bad_alloc&) {
        return true;
    } catch (...) {
        return false;
    }
}

task<> run_saved_script(end_notice notice) {
    notice.script().has_started = true;
    co_await std::move(notice.script().body);
}

void launch_in(const ref<saved_script>& script, scope_state& home) {
    const auto made = script_from(hide("saved script", run_saved_script(end_notice{script})),
                                  std::string_view{script->start.kind});
    record_with(*made.record, *script, home);
    script->handle = script_handle<>{made.record};
    const bool had_started = std::exchange(script->has_started, false);
    launch(&home, *made.record);
    if (had_started) start_now(*made.record);
}

} // namespace

void saved_script::prepare(ref<script_kind> kind) {
    const std::string role = "list of arguments of '" + excerpt(start.kind) + "'";
    code = std::move(kind);
    body = code->make(argument(), *start.arguments, {role.c_str()});
}

load_problem saved_script::problem(load_problem_kind what, std::string place, std::string message) const {
    return {what, id, std::string{start.kind}, std::move(place), std::move(message)};
}

bool saved_script::takes_failure(const script_failure& thrown) {
    if (!is_loading) return false;
    has_run_out = has_run_out || is_want_of_memory(thrown.error);
    error = thrown.error;
    static_cast<void>(exception_from([&] { error_place = place_of(thrown); }));
    return true;
}

saved_script* roster::find(saved_id id) const noexcept {
    const auto found = scripts_.find(id.value);
    return found == scripts_.end() ? nullptr : found->second.get();
}

void roster::add(const ref<saved_script>& script, const scope& home) {
    COFRAME_ASSERT(script->id && !script->owner && !find(script->id));
    const ref<scope_state> inside = scope_access::state_of(home);
    scripts_.emplace(script->id.value, script);
    script->owner = this;
    try {
        if (script->is_shelved())
            shelved_.emplace(script->start.scope, script->id.value);
        else if (inside)
            launch_in(script, *inside);
        else
            static_cast<void>(end_notice{script});
    } catch (...) {
        if (script->owner) remove(*script);
        throw;
    }
}

void roster::shelve(const ref<saved_script>& script) {
    ref<saved_script>& place = scripts_.at(script->id.value);
    COFRAME_ASSERT(script->is_shelved() && place->has_ended);
    shelved_.emplace(script->start.scope, script->id.value);
    script->joiners.splice(place->joiners);
    script->owner = std::exchange(place->owner, nullptr);
    place = script;
}

void roster::remove(saved_script& script) noexcept {
    COFRAME_ASSERT(script.owner == this);
    const ref<saved_script> keep{&script};
    script.owner = nullptr;
    script.handle = {};
    scripts_.erase(script.id.value);
    if (script.is_shelved()) shelved_.erase(scope_and_id{script.start.scope, script.id.value});
    if (holds_joiners_) held_joiners_.splice(script.joiners);
    while (waiter* joiner = script.joiners.front()) joiner->wake();
}

void roster::remove_shelved(std::string_view path) {
    if (shelved_.empty()) return;
    const auto remove_from = [&](std::string_view first, auto is_wanted) {
        for (auto next = shelved_.lower_bound(scope_and_id{first, 0});
             next != shelved_.end() && is_wanted(next->first);)
            remove(*find({(next++)->second}));
    };
    const pooled_string prefix = path.empty() ? pooled_string{} : pooled_string{path} + '/';
    remove_from(path, [&](std::string_view scope) { return scope == path; });
    remove_from(prefix, [&](std::string_view scope) { return scope.starts_with(prefix); });
}

void roster::clear() noexcept {
    while (!scripts_.empty()) remove(*scripts_.begin()->second);
    COFRAME_ASSERT(shelved_.empty());
}

void roster::release_joiners() noexcept {
    holds_joiners_ = false;
    while (waiter* joiner = held_joiners_.pop_front()) {
        saved_script* script = find(static_cast<ended_wait&>(*joiner).awaited());
        script ? script->joiners.push_back(*joiner) : joiner->wake();
    }
}

} // namespace coframe::detail
