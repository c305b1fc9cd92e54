// Loading and reloading a game that lives in a rewindable world.

#include "../format/limits.hpp"
#include "disk.hpp"
#include "game_file.hpp"
#include "reloader.hpp"

#include <coframe/detail/journal/world_door.hpp>

namespace coframe::detail {
namespace {

saved_game& game_behind(const world_door& door, const char* call) {
    if (is_within_with()) wrong_state(std::string{call} + " cannot be called within a world's with()");
    saved_game& game = journal_access::game_of(door.saves());
    require_loadable(game, call);
    return game;
}

/// Calls `load` inside, and keeps the change if it is taken. The result is the caller's own.
reload_result change_world(const world_door& door, saved_game& game,
                           const std::function<reload_result(value_check&)>& load) {
    value_check values{&door};
    reload_result result;
    door.all_or_nothing([&] {
        door.run_inside([&] {
            const reload_result inside = load(values);
            if (inside.is_taken) game.start_ensured();
            door.run_outside([&] { result = inside; });
        });
        return result.is_taken;
    });
    return result;
}

} // namespace

std::vector<load_problem> load_through(const world_door& door, const nlohmann::json& file) {
    saved_game& game = game_behind(door, "load_into");
    const auto load = [&](value_check& values) {
        return reload_result{true, replace_game(game, file, values, false)};
    };
    return change_world(door, game, load).problems;
}

std::vector<load_problem> load_through(const world_door& door, std::istream& text) {
    static_cast<void>(game_behind(door, "load_into"));
    return load_through(door, *owned_json{parse_save(text)});
}

std::vector<load_problem> load_through(const world_door& door, const std::filesystem::path& path) {
    static_cast<void>(game_behind(door, "load_into"));
    return load_through(door, *owned_json{parse_save(read_file(path, largest_save))});
}

reload_result reload_through(const world_door& door, const world_door::action& redefine,
                             reload_options options) {
    saved_game& game = game_behind(door, "reload_into");
    const owned_json saved = write_game(game, true);
    return change_world(door, game, [&](value_check& values) {
        const joiners_held held{game};
        return try_new_code(game, *saved, values, redefine, options);
    });
}

} // namespace coframe::detail
