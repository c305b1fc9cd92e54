#include "loader.hpp"

#include "../replay/driver.hpp"
#include "game_file.hpp"
#include "shares.hpp"

#include <algorithm>
#include <new>

namespace coframe::detail {
namespace {

using problem_kind = load_problem_kind;

/// The kinds of the scripts that the load is about to cancel, and that the game which was saved never had.
std::vector<load_problem> find_new_kinds(const saved_game& game, const game_file& file) {
    pooled_set<std::string_view, std::less<>> kinds;
    for (const auto& [id, script] : game.scripts)
        if (!script->is_shelved() && !file.may_know(script->start.kind) &&
            !game.defined.ensured.contains(script->start))
            kinds.insert(script->start.kind);
    for (const pooled_string& kind : game.ignored_kinds)
        if (!file.may_know(kind)) kinds.insert(kind);

    std::vector<load_problem> problems;
    problems.reserve(kinds.size());
    for (const std::string_view kind : kinds)
        problems.push_back({problem_kind::new_kind,
                            {},
                            std::string{kind},
                            std::string{kind},
                            "the game that was saved did not define this kind, so the load has left none "
                            "running; start it with ensure instead of spawn"});
    return problems;
}

/// Puts a game in the state of a file, and finds where that has not worked.
class game_loader {
public:
    game_loader(saved_game& game, game_file& file, bool repeats_calls, bool is_same_host)
        : game_(game), file_(file), is_same_host_(is_same_host), pause_(game.scopes.top().pause()),
          driver_(*game.context, repeats_calls) {}
    game_loader(const game_loader&) = delete;

    /// If the load has not been finished, no script of it is left to run.
    ~game_loader() {
        for (const game_file::entry& listed : file_.scripts) listed.script->is_loading = false;
        game_.phase = game_phase::loading;
        if (game_.is_broken) drop_scripts();
        set_replaying(game_.scopes.home(), false);
        pause_.release();
        driver_.finish();
    }

    /// Brings each script to its place, but for the steps that start again. Gives whether that has left the
    /// kept values as they were.
    bool replay(value_check& values) {
        replace_state();
        values.note(game_);

        set_replaying(game_.scopes.home(), true);
        for (const game_file::entry& listed : file_.scripts) {
            driver_.replay_before(listed.spawned);
            saved_script& script = *listed.script;
            script.is_loading = !script.is_shelved() && script.has_started;
            if (script.is_loading) driver_.add(script);
            game_.enlist(listed.script);
        }
        driver_.replay();

        problems_ = std::move(file_.missing);
        const std::vector<std::string>& changes = values.changes(game_);
        for (const std::string& place : changes)
            problems_.push_back({problem_kind::changed_value,
                                 {},
                                 {},
                                 place,
                                 "the replay has changed this value, so a script changes it outside a step"});
        return changes.empty();
    }

    [[nodiscard]] bool has_repeated() const noexcept { return driver_.has_repeated(); }

    /// Sets the pauses and speeds, starts the steps that start again, and gives all that is wrong.
    std::vector<load_problem> resume(const std::vector<load_problem>& new_kinds) {
        pooled_set<const saved_script*, std::less<>> ended;
        for (const game_file::entry& listed : file_.scripts)
            if (listed.script->has_ended) ended.insert(listed.script.get());

        game_.scopes.set_paces(file_.scopes);
        pause_.release();
        game_.phase = game_phase::restarting;
        set_replaying(game_.scopes.home(), false);
        driver_.restart();
        game_.scopes.set_phases(file_.scopes);

        const std::size_t count = problems_.size();
        game_.scopes.compare(file_.scopes, is_same_host_, problems_);
        const bool are_scopes_right = problems_.size() == count;
        for (const game_file::entry& listed : file_.scripts)
            judge(listed, ended.contains(listed.script.get()), are_scopes_right);
        problems_.insert(problems_.end(), new_kinds.begin(), new_kinds.end());
        game_.is_broken = false;
        return std::move(problems_);
    }

private:
    /// The pause keeps whatever becomes ready from running, and scripts that had not started from starting.
    void replace_state() {
        game_.is_broken = true;
        drop_scripts();
        if (!is_same_host_) take_back_punches(game_);
        game_.scopes.begin_load(file_.scopes);
        *time_carried(game_.scopes.home()) = file_.carried;
        game_.context->frame_offset = file_.frame ? *file_.frame - game_.living_scheduler()->frame() : 0;
        game_.last_id = file_.last_id;
        game_.history = std::move(file_.history);
        game_.unknown_values = std::move(file_.unknown_values);
        for (const game_file::value& value : file_.values) value.target->assign(*value.loaded);
    }

    void judge(const game_file::entry& listed, bool ended_in_replay, bool are_scopes_right) {
        saved_script& script = *listed.script;
        // That says nothing about the script, so it fails the load.
        if (script.has_run_out) throw std::bad_alloc{};
        if (script.is_shelved()) {
            if (listed.was_shelved) return;
            return problems_.push_back(
                script.problem(problem_kind::unknown_kind, std::string{script.start.kind},
                               "no script of this kind is defined; it stays in later saves"));
        }
        if (script.error && script.has_ended) return shelve_failed(listed);

        std::vector<replay_problem> found = driver_.judge(script, ended_in_replay, are_scopes_right);
        // A callee may throw just as it did in the game that was saved. Then the script is still on its path.
        const auto is_off_path = [](const replay_problem& one) { return one.kind == problem_kind::diverged; };
        if (script.error && std::any_of(found.begin(), found.end(), is_off_path))
            return shelve_failed(listed);
        script.error = nullptr;
        for (replay_problem& one : found) {
            if (one.place.empty() && one.kind == problem_kind::not_saved)
                one.place = std::string{script.start.scope};
            problems_.push_back(script.problem(one.kind, std::move(one.place), std::move(one.message)));
        }
        if (script.has_ended && script.owner) game_.scripts.remove(script);
    }

    void shelve_failed(const game_file::entry& listed) {
        saved_script& script = *listed.script;
        script.is_replaced = true;
        {
            // Its guards must not cancel or pause what the save has.
            const phase_guard frozen{game_, game_phase::loading};
            script_handle<>{script.handle}.cancel();
        }
        game_.scripts.shelve(file_.read_shelved(listed));
        if (listed.was_shelved) return;
        const std::string message{game_.context->errors.describe(script.error)->message};
        problems_.push_back(
            script.problem(problem_kind::failed, script.error_place, "it threw in the replay: " + message));
    }

    void drop_scripts() noexcept {
        for (const auto& [id, script] : game_.scripts) script->is_replaced = true;
        game_.clear();
    }

    saved_game& game_;
    game_file& file_;
    bool is_same_host_;
    hold pause_;
    replay_driver driver_;
    std::vector<load_problem> problems_;
};

} // namespace

void require_loadable(const saved_game& game, const char* call) {
    require_between_ticks(call);
    if (game.phase != game_phase::playing)
        wrong_state(std::string{call} + " was called while the game is being loaded or reloaded");
    game.scopes.require_top();
    if (!game.living_scheduler())
        wrong_state(std::string{call} + " was called after the scheduler was destroyed");
}

std::vector<load_problem> replace_game(saved_game& game, const nlohmann::json& saved, value_check& values,
                                       bool is_same_host) {
    const phase_guard loading{game, game_phase::loading};
    const game_source source{game, saved};
    std::vector<load_problem> new_kinds;

    // An animate repeats its last call, so that what is not kept shows it. That may overwrite a later change
    // to a kept value. The values cannot be assigned again under scripts that refer into them, so all is
    // replayed once more, without those calls.
    for (bool repeats_calls = true;; repeats_calls = false) {
        game_file file{game, source};
        if (repeats_calls) {
            values.require_savable(file);
            new_kinds = find_new_kinds(game, file);
        }
        game.context->is_other_release = source.is_other_release();
        game_loader loader{game, file, repeats_calls, is_same_host};
        if (!loader.replay(values) && repeats_calls && loader.has_repeated()) continue;
        return loader.resume(new_kinds);
    }
}

} // namespace coframe::detail
