#include "../format/limits.hpp"
#include "../records/format.hpp"
#include "saved_game.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/saved_scripts.hpp>

namespace coframe::detail {
namespace {

template <class Map, class Value>
void add_named(Map& known, std::string_view name, Value value, const char* what) {
    if (!size_as_json(name))
        bad_value(std::string{"the name of "} + what + " '" + excerpt(name) + "' is not UTF-8");
    if (!known.emplace(name, std::move(value)).second)
        bad_value(std::string{"there is a "} + what + " named '" + excerpt(name) + "' already");
}

} // namespace

const nlohmann::json& member_in(const nlohmann::json& saved, const char* key, value_name name) {
    if (!saved.contains(key)) refuse_to_read(name, (std::string{"it has no \""} + key + '"').c_str());
    return saved[key];
}

void refill(mailbox& box, mailbox& from) {
    box.reset();
    while (from.size() != 0) {
        box.make_room();
        box.push(from.pop());
    }
    if (from.is_closed()) box.close();
}

} // namespace coframe::detail

namespace coframe {

saved_scripts::saved_scripts(scheduler& scripts) {
    detail::refuse_inside_world("a journal");
    game_ = detail::ref<detail::counted>{new detail::saved_game{scripts}};
}

saved_scripts::~saved_scripts() {
    game().clear();
}

detail::saved_game& saved_scripts::game() const noexcept {
    return static_cast<detail::saved_game&>(*game_);
}

void saved_scripts::add_value(std::string_view name, detail::ref<detail::kept_value> value) {
    detail::add_named(game().values, name, std::move(value), "kept value");
}

void saved_scripts::add_kind(std::string_view name, detail::ref<detail::script_kind> kind) {
    detail::add_named(game().kinds, name, std::move(kind), "kind of script");
}

void saved_scripts::add_error(std::string_view name, detail::error_type type) {
    if (!detail::size_as_json(name))
        detail::bad_value("the name of error '" + detail::excerpt(name) + "' is not UTF-8");
    game().context->errors.define(name, type);
}

saved_id saved_scripts::start(journal progress, detail::scope_path in, std::string_view kind,
                              nlohmann::json arguments) {
    detail::saved_game& own = game();
    if (!own.admits("spawn or adopt", in.where)) return {};
    if (!own.kinds.contains(kind))
        detail::bad_value("no kind of script is defined as '" + detail::excerpt(kind) + "'");

    const detail::ref<detail::saved_script> script{new detail::saved_script};
    script->open(own.context, std::move(progress));
    script->kind = kind;
    script->scope = in.text;
    script->arguments = std::move(arguments);
    try {
        own.prepare(*script);
    } catch (const journal_error& mismatch) {
        throw std::invalid_argument(mismatch.what());
    }
    static_cast<void>(own.scopes.at(in.text));
    script->id = {++own.last_id};
    own.enlist(script);
    return script->id;
}

void saved_scripts::cancel(saved_id id) noexcept {
    game().cancel(id);
}

bool saved_scripts::is_running(saved_id id) const noexcept {
    return game().scripts.contains(id.value);
}

detail::ended_wait saved_scripts::ended(saved_id id) const noexcept {
    return {game(), id};
}

scope& saved_scripts::scope(std::string_view path) {
    return game().scopes.at(path, game().is_frozen);
}

void saved_scripts::set_paused(detail::scope_path path, bool paused) {
    if (game().admits("set_paused", path.where)) game().scopes.set_paused(path.text, paused);
}

void saved_scripts::close(detail::scope_path path) {
    if (game().admits("close", path.where)) game().close(path.text);
}

nlohmann::json saved_scripts::save() const {
    detail::require_between_ticks("save");
    return game().write();
}

std::vector<load_problem> saved_scripts::load(const nlohmann::json& file) {
    detail::refuse_inside_world("a journal");
    detail::require_between_ticks("load");
    return detail::load_game(game(), file);
}

std::vector<load_problem> saved_scripts::load(std::istream& text) {
    detail::refuse_inside_world("a journal");
    return load(detail::parse_save(text));
}

} // namespace coframe
