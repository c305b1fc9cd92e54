#include "saved_game.hpp"

#include "../format/limits.hpp"
#include "../records/format.hpp"

namespace coframe::detail {
namespace {

/// Tells the game of a script's end. As a parameter it is destroyed with the frame, started or not.
class end_notice {
public:
    explicit end_notice(ref<saved_script> script) noexcept : script_(std::move(script)) {}
    end_notice(end_notice&&) noexcept = default;
    ~end_notice() {
        if (!script_) return;
        script_->body = {};
        if (script_->game) script_->game->remove(*script_);
    }

    [[nodiscard]] saved_script& script() const noexcept { return *script_; }

private:
    ref<saved_script> script_;
};

task<> run_saved_script(end_notice notice) {
    notice.script().has_started = true;
    co_await std::move(notice.script().body);
}

} // namespace

bool saved_script::takes_failure(const script_failure& thrown) {
    if (!is_loading) return false;
    if (failure) return true;
    const std::string place =
        thrown.stack.empty() ? "" : thrown.stack.back().file + ':' + std::to_string(thrown.stack.back().line);
    failure =
        problem(load_problem_kind::failed, place,
                "it threw in the replay: " + std::string{context().errors.describe(thrown.error).message});
    return true;
}

load_problem saved_script::problem(load_problem_kind what, std::string place, std::string message) const {
    return {what, id, std::string{kind}, std::move(place), std::move(message)};
}

saved_game::saved_game(scheduler& owner) : rate(owner.timer().rate()), scopes(owner) {}

void saved_game::prepare(saved_script& script) const {
    const auto found = kinds.find(script.kind);
    if (found == kinds.end()) return;
    script.code = found->second;
    const std::string role = "list of arguments of '" + excerpt(script.kind) + "'";
    script.body = script.code->make(script.argument(), script.arguments, {role.c_str()});
}

void saved_game::enlist(const ref<saved_script>& script) {
    const ref<scope_state> home = scope_access::state_of(scopes.at(script->scope));
    scripts.emplace(script->id.value, script);
    script->game = this;
    script->spawned = ++context->moments;
    has_unknown_kinds = has_unknown_kinds || !script->code;
    if (!script->code) return;
    end_notice notice{script};
    if (!home) return;
    const auto made = script_from(script->kind, hide("saved script", run_saved_script(std::move(notice))));
    watch(*made.record, *script, *home);
    script->handle = script_handle<>{made.record};
    const bool had_started = std::exchange(script->has_started, false);
    try {
        launch(home.get(), *made.record);
    } catch (...) {
        script->handle = {};
        throw;
    }
    if (had_started) start_now(*made.record);
}

void saved_game::remove(saved_script& script) noexcept {
    const ref<saved_script> keep{&script};
    script.game = nullptr;
    script.handle = {};
    scripts.erase(script.id.value);
    while (waiter* watcher = script.watchers.front()) watcher->wake();
}

void saved_game::cancel(saved_id id) noexcept {
    const auto found = scripts.find(id.value);
    if (is_frozen || found == scripts.end()) return;
    const script_handle<> handle = found->second->handle;
    found->second->code ? handle.cancel() : remove(*found->second);
}

void saved_game::close(std::string_view path) {
    scope_tree::check(path);
    for (auto next = has_unknown_kinds ? scripts.begin() : scripts.end(); next != scripts.end();) {
        saved_script& script = *(next++)->second;
        if (!script.code && scope_tree::is_within(script.scope, path)) remove(script);
    }
    scopes.close(path);
}

void saved_game::clear() noexcept {
    is_frozen = true;
    // Behind a pause, what the destructors spawn does not start, and so spawns nothing in its turn.
    for (int round = 0; round < 16 && scopes.top().size() != 0; ++round) scopes.top().cancel();
    while (!scripts.empty()) remove(*scripts.begin()->second);
}

bool saved_game::admits(const char* call, call_site where) {
    const strand* caller = strand_running_in(*scope_access::state_of(scopes.top()));
    if (const auto* script = caller ? static_cast<const saved_script*>(watcher_of(*caller)) : nullptr) {
        if (!script->allows_effects(*caller))
            throw refusal(where, std::string{call} +
                                     " would happen again at each load; call it in a step whose "
                                     "function awaits nothing");
    }
    return !is_frozen;
}

std::string role_of_value(std::string_view name) {
    return "kept value '" + excerpt(name) + "'";
}

nlohmann::json saved_game::write_values() const {
    nlohmann::json written = nlohmann::json::object();
    for (const auto& [name, value] : values)
        written[std::string{name}] = value->write({role_of_value(name).c_str()});
    return written;
}

nlohmann::json saved_game::write() {
    using nlohmann::json;
    event_numbers numbers;
    for (const auto& [id, script] : scripts) {
        numbers.add(script->spawned);
        script->add_events(numbers);
    }
    numbers.assign();

    json::array_t listed;
    listed.reserve(scripts.size());
    for (const auto& [id, script] : scripts) {
        json& saved = listed.emplace_back(json::value_t::object);
        auto& fields = saved.get_ref<json::object_t&>();
        fields.emplace("arguments", script->arguments);
        fields.emplace("id", id);
        fields.emplace("kind", std::string{script->kind});
        fields.emplace("scope", std::string{script->scope});
        fields.emplace("spawned", numbers.of(script->spawned));
        if (!script->has_started) fields.emplace("unstarted", true);
        script->write(saved, rate, numbers);
    }

    json saved;
    saved["coframe_saves"] = saves_version;
    saved["rate"] = write_rate(rate);
    const double* carried = time_carried(*scope_access::state_of(scopes.top()));
    saved["carried"] = carried ? *carried : 0.0;
    saved["last_id"] = last_id;
    json& kept = saved["kept"] = write_values();
    for (const auto& [name, value] : unknown_values.items()) kept.emplace(name, value);
    saved["scopes"] = scopes.write();
    saved["scripts"] = std::move(listed);
    if (const auto flaw = find_flaw(saved, most_json_levels)) flaw->raise("the save");
    return saved;
}

ended_wait::ended_wait(saved_game& game, saved_id id) noexcept : game_(&game), id_(id) {}

bool ended_wait::suspend(promise_base& caller) noexcept {
    if (!begin(caller)) return true;
    const auto& scripts = static_cast<saved_game&>(*game_).scripts;
    const auto found = scripts.find(id_.value);
    if (found == scripts.end()) return false;
    found->second->watchers.push_back(*this);
    return block();
}

} // namespace coframe::detail
