#pragma once

#include <coframe/detail/journal/world_door.hpp>

#include <concepts>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <vector>

namespace coframe {

/// saved_scripts::load, for the member `saves` of a game in a rewindable world. If it throws, also for a
/// world that is full, no byte of the world has changed. A restore can take it back. Throws std::logic_error
/// within with().
template <class Owner, std::derived_from<Owner> Game>
[[nodiscard]] std::vector<load_problem> load_into(rewindable<Game>& world, saved_scripts Owner::* saves,
                                                  const nlohmann::json& file) {
    return detail::load_through(detail::door_to{world, saves}, file);
}

/// The same for UTF-8 text, which it reads to the end.
template <class Owner, std::derived_from<Owner> Game>
[[nodiscard]] std::vector<load_problem> load_into(rewindable<Game>& world, saved_scripts Owner::* saves,
                                                  std::istream& text) {
    return detail::load_through(detail::door_to{world, saves}, text);
}

/// The same for a stream that is a temporary.
template <class Owner, std::derived_from<Owner> Game>
[[nodiscard]] std::vector<load_problem> load_into(rewindable<Game>& world, saved_scripts Owner::* saves,
                                                  std::istream&& text) {
    return detail::load_through(detail::door_to{world, saves}, text);
}

/// The same for a file, as saved_scripts::load_file.
template <class Owner, std::derived_from<Owner> Game>
[[nodiscard]] std::vector<load_problem> load_into(rewindable<Game>& world, saved_scripts Owner::* saves,
                                                  const std::filesystem::path& path) {
    return detail::load_through(detail::door_to{world, saves}, path);
}

/// saved_scripts::reload, for a game in a rewindable world. `redefine(game)` is called inside. Unless the new
/// code is taken, no byte of the world has changed. A point from before the reload has the old code.
template <class Owner, std::derived_from<Owner> Game, std::invocable<Game&> Redefine>
[[nodiscard]] reload_result reload_into(rewindable<Game>& world, saved_scripts Owner::* saves,
                                        Redefine redefine, reload_options options = {}) {
    const auto call = [&] { world.with([&](Game& game) { std::invoke(redefine, game); }); };
    return detail::reload_through(detail::door_to{world, saves}, call, options);
}

} // namespace coframe
