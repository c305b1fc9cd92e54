#pragma once

#include <coframe/detail/support/errors.hpp>
#include <coframe/rewind_history.hpp>
#include <coframe/rewindable.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>
#include <vector>

namespace coframe {

/// The settings of check_rewind().
struct rewind_check_options {
    std::uint64_t frames = 600; ///< How many frames to play.
    std::size_t depth = 8;      ///< How far to go back after each.
};

/// For a game's own tests: finds state that lives outside the world.
///
/// It calls `play(game, frame)` inside the world for each frame from 1. After each it goes back `depth`
/// frames, and plays them again. It gives the first frame whose `hash(game)` then differs, and leaves the
/// world there. Throws std::invalid_argument for a depth of 0, and std::logic_error within with() or
/// if something outside owns a part of the world.
template <class Game, std::invocable<Game&, std::uint64_t> Play, std::invocable<const Game&> Hash>
    requires std::equality_comparable<std::invoke_result_t<Hash&, const Game&>>
[[nodiscard]] std::optional<std::uint64_t> check_rewind(rewindable<Game>& world, Play play, Hash hash,
                                                        rewind_check_options options = {}) {
    if (options.depth == 0) detail::bad_value("check_rewind needs a depth of at least 1");
    const auto depth = static_cast<std::size_t>(std::min<std::uint64_t>(options.depth, options.frames));
    rewind_history past{world, depth + 1};
    const auto step = [&](std::uint64_t frame) {
        world.with([&](Game& game) { static_cast<void>(std::invoke(play, game, frame)); });
        past.record();
        return std::invoke(hash, world.get());
    };

    past.record();
    std::vector<decltype(step(0))> hashes; // of the frames that can still be played again, oldest first
    for (std::uint64_t frame = 1; frame <= options.frames; ++frame) {
        if (hashes.size() == depth) hashes.erase(hashes.begin());
        hashes.push_back(step(frame));
        require_no_strays(world);
        past.go_back(hashes.size());
        std::uint64_t again = frame - hashes.size();
        for (const auto& expected : hashes)
            if (step(++again) != expected) return again;
    }
    return std::nullopt;
}

} // namespace coframe
