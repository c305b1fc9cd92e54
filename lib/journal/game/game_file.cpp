#include "game_file.hpp"

#include "../format/limits.hpp"
#include "../records/format.hpp"
#include "problems.hpp"
#include "shares.hpp"

#include <algorithm>
#include <array>

namespace coframe::detail {
namespace {

using nlohmann::json;

constexpr int saves_version = 2;

owned_json write_scripts(const saved_game& game) {
    event_numbers numbers;
    for (const auto& [id, script] : game.scripts) {
        numbers.add(script->spawned);
        script->add_events(numbers);
    }
    numbers.assign();

    owned_json listed = json::array();
    for (const auto& [id, script] : game.scripts) {
        owned_json saved = json::object();
        script->start.write(saved);
        saved.put("id", json(id));
        saved.put("spawned", json(numbers.of(script->spawned)));
        if (script->is_shelved()) saved.put("shelved", json(true));
        if (!script->has_started) saved.put("unstarted", json(true));
        script->write(*saved, numbers);
        listed.append(std::move(saved));
    }
    return listed;
}

owned_json write_kinds(const saved_game& game) {
    owned_json names = json::array();
    for (const auto& [name, kind] : game.defined.kinds) names.append(json(std::string{name}));
    return names;
}

void refuse_other_keys(const save_field& script) {
    constexpr std::array<std::string_view, 7> own{"arguments", "id",      "kind",     "scope",
                                                  "shelved",   "spawned", "unstarted"};
    const auto has = [](const auto& keys, std::string_view key) {
        return std::find(keys.begin(), keys.end(), key) != keys.end();
    };
    for (const auto& [key, member] : script.members())
        if (!has(own, key) && !has(script_journal::keys, key))
            script.refuse('"' + excerpt(key) + "\" does not belong there");
}

} // namespace

owned_json write_game(const saved_game& game, bool is_same_host) {
    if (game.is_broken)
        throw journal_error("coframe: the game cannot be saved, since its last load broke off and has left "
                            "only a part of it; load again");
    const lifted_shares lifted{game, is_same_host};
    owned_json kept = game.write_values();
    for (const auto& [name, value] : game.unknown_values->get_ref<const json::object_t&>())
        if (!kept->contains(name)) kept.put(name, owned_json{value});
    const scheduler* host = game.living_scheduler();

    owned_json saved = json::object();
    saved.put("coframe_saves", json(saves_version));
    if (game.context->release) saved.put("release", json(std::string{*game.context->release}));
    saved.put("rate", write_rate(game.rate));
    saved.put("carried", json(host ? *time_carried(game.scopes.home()) : 0.0));
    if (host) saved.put("frame", json(host->frame() + game.context->frame_offset));
    saved.put("last_id", json(game.last_id));
    saved.put("kinds", write_kinds(game));
    saved.put("started", game.history.write());
    saved.put("kept", std::move(kept));
    saved.put("scopes", game.scopes.write());
    saved.put("scripts", write_scripts(game));
    if (const auto flaw = find_flaw(*saved, most_json_levels)) flaw->raise("the save");
    return saved;
}

game_source::game_source(const saved_game& game, const json& saved) : top_(saved) {
    check_version(top_, "coframe_saves", saves_version, "a whole game's save");
    const std::optional<save_field> stated = top_.find("release");
    const std::string_view from = stated ? std::string_view{stated->text()} : "";
    const std::optional<pooled_string>& own = game.context->release;
    is_other_release_ = from != (own ? std::string_view{*own} : "");
    if (!is_other_release_ || !game.defined.upgrade) return;

    const save_field old = top_.at("kept");
    static_cast<void>(old.members());
    owned_json values{old.raw()};
    const std::string subject = "the upgrade from release '" + excerpt(from) + "'";
    try {
        game.defined.upgrade(from, *values);
    } catch (const json::exception& error) {
        throw journal_error("coframe: the save does not fit " + subject + ": " + excerpt(error.what()));
    }
    if (const auto flaw = find_flaw(*values, most_json_levels)) flaw->raise("the result of " + subject);
    upgraded_ = json::object();
    upgraded_.put("kept", std::move(values));
}

game_file::game_file(const saved_game& game, const game_source& source)
    : game_(game), top_(source.top()), rate_(read_rate(top_.at("rate"))) {
    carried = top_.at("carried").number(2);
    if (const auto saved = top_.find("frame"))
        frame = static_cast<std::uint64_t>(saved->whole(0, INT64_MAX / 2));
    last_id = static_cast<std::uint64_t>(top_.at("last_id").whole(0, INT64_MAX / 2));
    if (const auto saved = top_.find("started")) history = start_history::read(*saved);
    scopes = scope_tree::read(top_.at("scopes"), rate_, game.rate);
    read_values(source.kept());

    const save_field listed = top_.at("scripts");
    event_reader events;
    scripts = events.checking([&] { return read_scripts(listed, events); });
    std::sort(scripts.begin(), scripts.end(), [](auto& a, auto& b) { return a.spawned < b.spawned; });
    if (const auto saved = top_.find("kinds")) read_kinds(*saved);
}

void game_file::read_values(const save_field& kept) {
    for (const auto& member : kept.members()) {
        const auto& [name, saved] = member;
        const auto found = game_.defined.values.find(std::string_view{name});
        // A channel's or a state machine's object is one level more.
        if (find_flaw(saved, most_levels + 1)) static_cast<void>(kept.member(member).value());
        if (found == game_.defined.values.end())
            unknown_values.put(name, owned_json{saved});
        else
            values.push_back(
                {name, found->second, found->second->read(saved, {role_of_value(name).c_str()})});
    }
    for (const auto& [name, target] : game_.defined.values)
        if (!kept.members().contains(std::string{name}))
            missing.push_back(
                {load_problem_kind::missing_value,
                 {},
                 {},
                 path_to(name),
                 "the file has no kept value of this name, so it is as it was before the load"});
}

void game_file::read_kinds(const save_field& saved) {
    kinds_.emplace();
    for (std::size_t index = 0, count = saved.count(0, SIZE_MAX); index < count; ++index)
        kinds_->insert(saved.item(index).text());
    for (const entry& listed : scripts) kinds_->insert(listed.script->start.kind);
}

pooled_vector<game_file::entry> game_file::read_scripts(const save_field& listed,
                                                        event_reader& events) const {
    pooled_vector<entry> read;
    for (std::size_t index = 0, count = listed.count(0, SIZE_MAX); index < count; ++index) {
        const saved_id before = read.empty() ? saved_id{} : read.back().script->id;
        saved_script& script = *read.emplace_back(read_script(listed, index, events)).script;
        const save_field saved = listed.item(index);
        if (script.id <= before || script.id.value > last_id)
            saved.at("id").refuse("ids must rise, and not pass \"last_id\"");
        const auto kind = game_.defined.kinds.find(script.start.kind);
        try {
            if (kind != game_.defined.kinds.end()) script.prepare(kind->second);
        } catch (const journal_error& error) {
            throw journal_error(error.what() + (", at " + saved.at("arguments").path()));
        }
    }
    return read;
}

game_file::entry game_file::read_script(const save_field& listed, std::size_t index,
                                        event_reader& events) const {
    const save_field saved = listed.item(index);
    refuse_other_keys(saved);
    ref<saved_script> script{new saved_script};
    script->id = {static_cast<std::uint64_t>(saved.at("id").whole(1, INT64_MAX))};
    script->start = script_start::read(saved);
    if (const save_field scope = saved.at("scope"); !top_.at("scopes").members().contains(scope.text()))
        scope.refuse("the save has no such scope");
    const std::uint64_t spawned = events.read(saved.at("spawned"));
    script->has_started = !saved.has_flag("unstarted");
    script->read(game_.context, saved, rate_, events);
    return {std::move(script), spawned, index, saved.has_flag("shelved")};
}

ref<saved_script> game_file::read_shelved(const entry& listed) const {
    event_reader events;
    ref<saved_script> script = read_script(top_.at("scripts"), listed.index, events).script;
    script->spawned = listed.script->spawned;
    return script;
}

} // namespace coframe::detail
