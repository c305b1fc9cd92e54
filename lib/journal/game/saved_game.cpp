#include "saved_game.hpp"

#include "../format/limits.hpp"
#include "change_watch.hpp"

namespace coframe::detail {

saved_game::saved_game(scheduler& scripts_of_host)
    : context(new game_context{scripts_of_host.timer().rate()}), rate(scripts_of_host.timer().rate()),
      scopes(scripts_of_host), scheduler_(&scripts_of_host) {
    change_watch::offer(*this);
}

scheduler* saved_game::living_scheduler() const noexcept {
    return time_carried(scopes.home()) ? scheduler_ : nullptr;
}

strand* saved_game::saved_caller() const noexcept {
    return strand_running_in(scopes.home()) ? recorded_strand() : nullptr;
}

bool saved_game::admits(const char* call, call_site where) {
    strand* caller = saved_caller();
    if (!caller || static_cast<const saved_script*>(recorder_of(*caller))->allows_effects(*caller))
        return !is_frozen();
    // It is not thrown, since the call may come from a destructor.
    fail_script(*caller, std::make_exception_ptr(refusal(
                             where, std::string{call} +
                                        " would happen again at each load; call it in journal::once")));
    return false;
}

ref<saved_script> saved_game::prepare(script_start start, journal progress) const {
    const auto kind = defined.kinds.find(start.kind);
    if (kind == defined.kinds.end())
        bad_value("no kind of script is defined as '" + excerpt(start.kind) + "'");
    scope_tree::check(start.scope);
    ref<saved_script> script{new saved_script};
    script->open(context, progress);
    script->start = std::move(start);
    try {
        script->prepare(kind->second);
    } catch (const journal_error& mismatch) {
        throw std::invalid_argument(mismatch.what());
    }
    return script;
}

saved_id saved_game::launch_new(const ref<saved_script>& script) {
    script->id = {++last_id};
    enlist(script);
    return script->id;
}

saved_id saved_game::spawn(script_start start, journal progress) {
    const ref<saved_script> script = prepare(std::move(start), std::move(progress));
    history.note_spawn(script->start);
    return launch_new(script);
}

void saved_game::ensure(const script_start& start) {
    const ref<saved_script> script = prepare(start, {});
    // A saved script's call belongs to this playthrough. Only the host's holds for any that is loaded.
    if (!saved_caller()) defined.ensured.emplace(start, defined.ensured.size());
    if (phase != game_phase::redefining && !history.has(start)) launch_once(script);
}

void saved_game::launch_once(const ref<saved_script>& script) {
    history.add(script->start); // before its first turn, which may ensure it again
    try {
        launch_new(script);
    } catch (...) {
        history.remove(script->start);
        throw;
    }
}

void saved_game::start_ensured() {
    if (defined.ensured.empty()) return;
    is_broken = true;
    pooled_map<std::size_t, const script_start*> missing;
    for (const auto& [start, order] : defined.ensured)
        if (!history.has(start)) missing.emplace(order, &start);

    // One that is running has been spawned by an earlier release.
    pooled_set<const script_start*, start_order> running;
    if (!missing.empty())
        for (const auto& [id, script] : scripts) running.insert(&script->start);
    for (const auto& [order, start] : missing)
        if (running.contains(start)) history.add(*start);

    for (const auto& [order, start] : missing) {
        try {
            if (!history.has(*start)) launch_once(prepare(*start, {}));
        } catch (const std::invalid_argument&) {
            // A reload has given its kind other parameters since the call.
            continue;
        }
    }
    is_broken = false;
}

void saved_game::enlist(const ref<saved_script>& script) {
    const scope& home = scopes.at(script->start.scope);
    script->spawned = ++context->moments;
    scripts.add(script, home);
}

void saved_game::cancel(saved_id id) noexcept {
    saved_script* script = scripts.find(id);
    if (is_frozen() || !script) return;
    const script_handle<> handle = script->handle;
    script->is_shelved() ? scripts.remove(*script) : handle.cancel();
}

void saved_game::close(std::string_view path) {
    scope_tree::check(path);
    scripts.remove_shelved(path);
    scopes.close(path);
}

void saved_game::clear() noexcept {
    COFRAME_ASSERT(is_frozen());
    // Behind a pause, what the destructors spawn does not start, and so spawns nothing in its turn.
    for (int round = 0; round < 16 && scopes.top().size() != 0; ++round) scopes.top().cancel();
    scripts.clear();
}

std::string role_of_value(std::string_view name) {
    return "kept value '" + excerpt(name) + "'";
}

owned_json saved_game::write_values() const {
    owned_json written = nlohmann::json::object();
    for (const auto& [name, value] : defined.values)
        written.put(name, value->write({role_of_value(name).c_str()}));
    return written;
}

ended_wait::ended_wait(saved_game& game, saved_id id) noexcept : game_(&game), id_(id) {}

bool ended_wait::suspend(promise_base& caller) noexcept {
    if (!begin(caller)) return true;
    saved_script* script = static_cast<saved_game&>(*game_).scripts.find(id_);
    if (!script) return false;
    script->joiners.push_back(*this);
    return block();
}

} // namespace coframe::detail
