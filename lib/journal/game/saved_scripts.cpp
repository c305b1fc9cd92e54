// The public calls: each checks who is calling, and what with.

#include "../format/limits.hpp"
#include "disk.hpp"
#include "game_file.hpp"
#include "reloader.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/saved_scripts.hpp>

namespace coframe::detail {
namespace {

constexpr const char* a_saved_scripts = "a saved_scripts";

saved_game& game_to_change(const saved_scripts& saves) {
    saved_game& game = journal_access::game_of(saves);
    require_same_side(&game, a_saved_scripts);
    return game;
}

/// A save's JSON is the caller's, and must not be rewound. And a load must be undone if the world is full.
void refuse_within_with(const char* call, const char* instead) {
    if (is_within_with())
        wrong_state(std::string{call} + " cannot be called within a rewindable world's with(); " + instead);
}

const saved_game& game_to_save(const saved_scripts& saves) {
    refuse_within_with("save", "call it between those, through the world's get()");
    require_between_ticks("save");
    return journal_access::game_of(saves);
}

saved_game& game_to_load(const saved_scripts& saves, const char* call) {
    refuse_within_with(call, "use load_into or reload_into");
    saved_game& game = game_to_change(saves);
    require_loadable(game, call);
    return game;
}

void require_text(std::string_view name, const char* what) {
    if (!size_as_json(name))
        bad_value(std::string{"the name of "} + what + " '" + excerpt(name) + "' is not UTF-8");
}

template <class Map, class Value>
void add_named(const saved_game& game, Map& known, std::string_view name, Value value, const char* what) {
    require_text(name, what);
    if (game.phase != game_phase::redefining && known.contains(name))
        bad_value(std::string{"there is a "} + what + " named '" + excerpt(name) + "' already");
    known.insert_or_assign(pooled_string{name}, std::move(value));
}

} // namespace

void validate(const saved_scripts& saves) {
    for (const auto& [id, script] : journal_access::game_of(saves).scripts) script->validate();
}
} // namespace coframe::detail

namespace coframe {

using detail::game_phase;
using detail::game_to_change;
using detail::saved_game;

saved_scripts::saved_scripts(scheduler& scripts) : game_(new saved_game{scripts}) {}

saved_scripts::~saved_scripts() {
    detail::require_same_side_or_abort(&game(), detail::a_saved_scripts);
    game().phase = game_phase::loading;
    game().clear();
}

saved_game& saved_scripts::game() const noexcept {
    return static_cast<saved_game&>(*game_);
}

void saved_scripts::add_value(std::string_view name, detail::ref<detail::kept_value> value) {
    saved_game& own = game_to_change(*this);
    own.context->types.define(value->types());
    detail::add_named(own, own.defined.values, name, std::move(value), "kept value");
}

void saved_scripts::add_kind(std::string_view name, detail::ref<detail::script_kind> kind) {
    saved_game& own = game_to_change(*this);
    detail::add_named(own, own.defined.kinds, name, std::move(kind), "kind of script");
}

void saved_scripts::add_type(detail::type_finder types) {
    game_to_change(*this).context->types.define(types);
}

void saved_scripts::add_error(std::string_view name, detail::error_type type) {
    saved_game& own = game_to_change(*this);
    detail::require_text(name, "error");
    own.context->errors.define(name, type, own.phase == game_phase::redefining);
}

void saved_scripts::set_release(std::string_view name) {
    saved_game& own = game_to_change(*this);
    detail::require_text(name, "release");
    own.context->release = detail::pooled_string{name};
}

void saved_scripts::on_upgrade(std::function<void(std::string_view, nlohmann::json&)> upgrade) {
    game_to_change(*this).defined.upgrade = std::move(upgrade);
}

saved_id saved_scripts::start(journal progress, detail::scope_path in, std::string_view kind,
                              detail::owned_json arguments) {
    saved_game& own = game_to_change(*this);
    if (own.phase == game_phase::redefining) own.ignored_kinds.emplace(kind);
    if (!own.admits("spawn or adopt", in.where)) return {};
    return own.spawn({detail::pooled_string{kind}, detail::pooled_string{in.text}, std::move(arguments)},
                     std::move(progress));
}

void saved_scripts::start_once(detail::scope_path in, std::string_view kind, detail::owned_json arguments) {
    saved_game& own = game_to_change(*this);
    if (own.phase == game_phase::redefining || own.admits("ensure", in.where))
        own.ensure({detail::pooled_string{kind}, detail::pooled_string{in.text}, std::move(arguments)});
}

void saved_scripts::cancel(saved_id id) noexcept {
    detail::require_same_side_or_abort(&game(), detail::a_saved_scripts);
    game().cancel(id);
}

bool saved_scripts::is_running(saved_id id) const noexcept {
    return game().scripts.find(id) != nullptr;
}

detail::ended_wait saved_scripts::ended(saved_id id) const noexcept {
    detail::require_same_side_or_abort(&game(), detail::a_saved_scripts);
    return {game(), id};
}

scope& saved_scripts::scope(std::string_view path) {
    saved_game& own = game_to_change(*this);
    return own.scopes.lend(path, own.is_frozen());
}

void saved_scripts::set_paused(detail::scope_path path, bool paused) {
    saved_game& own = game_to_change(*this);
    if (own.admits("set_paused", path.where)) own.scopes.set_paused(path.text, paused);
}

void saved_scripts::close(detail::scope_path path) {
    saved_game& own = game_to_change(*this);
    if (own.admits("close", path.where)) own.close(path.text);
}

nlohmann::json saved_scripts::save() const {
    return detail::write_game(detail::game_to_save(*this), false).take();
}

void saved_scripts::save_file(const std::filesystem::path& path) const {
    detail::replace_file(path, detail::write_game(detail::game_to_save(*this), false)->dump());
}

std::vector<load_problem> saved_scripts::load(const nlohmann::json& file) {
    saved_game& own = detail::game_to_load(*this, "load");
    detail::value_check values;
    std::vector<load_problem> problems = detail::replace_game(own, file, values, false);
    own.start_ensured();
    return problems;
}

std::vector<load_problem> saved_scripts::load(std::istream& text) {
    static_cast<void>(detail::game_to_load(*this, "load"));
    return load(*detail::owned_json{detail::parse_save(text)});
}

std::vector<load_problem> saved_scripts::load_file(const std::filesystem::path& path) {
    static_cast<void>(detail::game_to_load(*this, "load_file"));
    return load(*detail::owned_json{detail::parse_save(detail::read_file(path, detail::largest_save))});
}

reload_result saved_scripts::reload(const std::function<void()>& redefine, reload_options options) {
    return detail::reload_game(detail::game_to_load(*this, "reload"), redefine, options);
}

} // namespace coframe
