#include "../format/limits.hpp"
#include "../records/format.hpp"
#include "../replay/driver.hpp"
#include "saved_game.hpp"

#include <algorithm>

namespace coframe::detail {
namespace {

using problem_kind = load_problem_kind;

/// A file that has been read and checked in full. Nothing of the running game has changed yet.
class game_file {
public:
    game_file(const saved_game& game, const save_field& top) {
        const frame_rate rate = read_rate(top.at("rate"));
        carried = top.at("carried").number(2);
        last_id = static_cast<std::uint64_t>(top.at("last_id").whole(0, INT64_MAX / 2));
        const save_field saved_scopes = top.at("scopes");
        scopes = scope_tree::read(saved_scopes, rate, game.rate);
        read_values(game, top.at("kept"));

        const save_field listed = top.at("scripts");
        event_reader events;
        scripts = events.checking([&] {
            pooled_vector<ref<saved_script>> read;
            for (std::size_t index = 0, count = listed.count(0, SIZE_MAX); index < count; ++index) {
                const saved_id before = read.empty() ? saved_id{} : read.back()->id;
                read.push_back(read_script(game, listed.item(index), saved_scopes, rate, before, events));
            }
            return read;
        });
        std::sort(scripts.begin(), scripts.end(), [](auto& a, auto& b) { return a->spawned < b->spawned; });
    }

    double carried;
    std::uint64_t last_id;
    pooled_vector<scope_record> scopes;
    pooled_vector<std::pair<ref<kept_value>, ref<counted>>> values;
    nlohmann::json unknown_values = nlohmann::json::object();
    std::vector<load_problem> missing;
    pooled_vector<ref<saved_script>> scripts; // in spawn order

private:
    void read_values(const saved_game& game, const save_field& kept) {
        for (const auto& member : kept.members()) {
            const nlohmann::json& saved = member.second;
            if (const auto found = game.values.find(std::string_view{member.first});
                found != game.values.end()) {
                // A channel's or a state machine's object is one level more.
                if (find_flaw(saved, most_levels + 1)) static_cast<void>(kept.member(member).value());
                values.emplace_back(found->second,
                                    found->second->read(saved, {role_of_value(member.first).c_str()}));
            } else {
                unknown_values[member.first] = kept.member(member).value();
            }
        }
        for (const auto& [name, value] : game.values)
            if (!kept.members().contains(std::string{name}))
                missing.push_back(
                    {problem_kind::missing_value,
                     {},
                     {},
                     path_to(name),
                     "the file has no kept value of this name, so it is as it was before the load"});
    }

    ref<saved_script> read_script(const saved_game& game, const save_field& saved,
                                  const save_field& saved_scopes, frame_rate rate, saved_id before,
                                  event_reader& events) const {
        saved.allow_only({"arguments", "checkpoint", "holds", "id", "kind", "scope", "spawned", "steps",
                          "stray", "unsaved_values", "unstarted"});
        ref<saved_script> script{new saved_script};
        const save_field id = saved.at("id");
        script->id = {static_cast<std::uint64_t>(id.whole(1, INT64_MAX))};
        if (script->id <= before || script->id.value > last_id)
            id.refuse("ids must rise, and not pass \"last_id\"");
        script->kind = saved.at("kind").text();
        const save_field scope = saved.at("scope");
        if (!saved_scopes.members().contains(scope.text())) scope.refuse("the save has no such scope");
        script->scope = scope.text();
        const save_field arguments = saved.at("arguments");
        arguments.count(0, SIZE_MAX);
        script->arguments = arguments.value();
        script->spawned = events.read(saved.at("spawned"));
        script->has_started = !saved.has_flag("unstarted");
        script->read(game.context, saved, rate, events);
        try {
            game.prepare(*script);
        } catch (const journal_error& error) {
            throw journal_error(error.what() + (", at " + arguments.path()));
        }
        return script;
    }
};

/// Puts a game in the state of a file, and finds where that has not worked.
class game_loader {
public:
    game_loader(saved_game& game, game_file& file, bool repeats_calls) noexcept
        : game_(game), file_(file), driver_(*game.context, repeats_calls) {}
    game_loader(const game_loader&) = delete;

    /// Also if a kept value's assignment has thrown, no step is left waiting for this loader.
    ~game_loader() { finish(); }

    /// Brings each script to its place, but for the steps that start again. Gives whether that has left the
    /// kept values as they were.
    bool replay() {
        // The pause keeps whatever becomes ready from running, and scripts that had not started from
        // starting.
        pause_ = game_.scopes.top().pause();
        game_.clear();
        game_.scopes.begin_load(file_.scopes);
        if (double* carried = time_carried(top())) *carried = file_.carried;
        game_.last_id = file_.last_id;
        game_.unknown_values = std::move(file_.unknown_values);
        for (const auto& [value, loaded] : file_.values) value->assign(*loaded);
        const nlohmann::json before = game_.write_values();

        drop_skips(top(), true);
        for (const ref<saved_script>& script : file_.scripts) {
            driver_.replay_before(script->spawned);
            script->is_loading = script->code && script->has_started;
            if (script->is_loading) driver_.add(*script);
            game_.enlist(script);
        }
        driver_.replay();

        problems_ = std::move(file_.missing);
        return compare_values(before);
    }

    /// Sets the pauses and speeds, starts the steps that start again, and gives all that is wrong.
    std::vector<load_problem> resume() {
        pooled_set<const saved_script*, std::less<>> ended;
        for (const ref<saved_script>& script : file_.scripts)
            if (script->code && !script->game) ended.insert(script.get());

        game_.scopes.set_paces(file_.scopes);
        pause_.release();
        thaw();
        driver_.restart();

        game_.scopes.set_phases(file_.scopes);

        const std::size_t count = problems_.size();
        game_.scopes.compare(file_.scopes, problems_);
        are_scopes_right_ = problems_.size() == count;
        for (const ref<saved_script>& script : file_.scripts) judge(*script, ended.contains(script.get()));
        finish();
        return std::move(problems_);
    }

    [[nodiscard]] bool has_repeated() const noexcept { return driver_.has_repeated(); }

    /// For a replay that is to be done again.
    void give_up() noexcept { game_.clear(); }

private:
    [[nodiscard]] scope_state& top() const noexcept { return *scope_access::state_of(game_.scopes.top()); }

    /// From here on, what scripts ask for is new.
    void thaw() noexcept {
        game_.is_frozen = false;
        drop_skips(top(), false);
    }

    bool compare_values(const nlohmann::json& before) {
        bool is_same = true;
        for (const auto& [name, value] : game_.values) {
            std::optional<std::string> place;
            try {
                place = first_difference(before[std::string{name}], value->write({"kept value"}));
            } catch (const journal_error&) {
                place = ""; // the replay has made it one that cannot be saved
            }
            if (!place) continue;
            is_same = false;
            problems_.push_back({problem_kind::changed_value,
                                 {},
                                 {},
                                 path_to(name) + *place,
                                 "the replay has changed this value, so a script changes it outside a step"});
        }
        return is_same;
    }

    void judge(saved_script& script, bool has_ended) {
        if (!script.code)
            return problems_.push_back(
                script.problem(problem_kind::unknown_kind, std::string{script.kind},
                               "no script of this kind is defined; it stays in later saves"));
        if (script.failure) return problems_.push_back(*script.failure);
        for (replay_problem& found : driver_.judge(script, has_ended, are_scopes_right_))
            problems_.push_back(script.problem(found.kind,
                                               found.place.empty() && found.kind == problem_kind::not_saved
                                                   ? std::string{script.scope}
                                                   : std::move(found.place),
                                               std::move(found.message)));
    }

    void finish() noexcept {
        if (std::exchange(is_finished_, true)) return;
        thaw();
        pause_.release();
        driver_.finish();
        for (const ref<saved_script>& script : file_.scripts) script->is_loading = false;
    }

    saved_game& game_;
    game_file& file_;
    replay_driver driver_;
    hold pause_;
    std::vector<load_problem> problems_;
    bool are_scopes_right_ = true;
    bool is_finished_ = false;
};

} // namespace

std::vector<load_problem> load_game(saved_game& game, const nlohmann::json& saved) {
    const save_field top{saved};
    check_version(top, "coframe_saves", saves_version, "a whole game's save");
    if (!time_carried(*scope_access::state_of(game.scopes.top())))
        wrong_state("load was called after the scheduler was destroyed");

    // An animate repeats its last call, so that what is not kept shows it. That may overwrite a later change
    // to a kept value. The values cannot be assigned again under scripts that refer into them, so all is
    // replayed once more, without those calls.
    for (bool repeats_calls = true;; repeats_calls = false) {
        game_file file{game, top};
        game_loader loader{game, file, repeats_calls};
        if (loader.replay() || !repeats_calls || !loader.has_repeated()) return loader.resume();
        loader.give_up();
    }
}

} // namespace coframe::detail
