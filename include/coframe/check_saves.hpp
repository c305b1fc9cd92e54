#pragma once

#include <coframe/detail/journal/checked_game.hpp>
#include <coframe/load_problem.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace coframe {

/// How long check_saves plays.
struct save_check_options {
    std::uint64_t frames = 2000; ///< The last frame after which it may save.
    std::uint64_t follow = 60;   ///< How many frames it compares after each load.
    std::uint64_t from = 1;      ///< The first frame after which it saves. 0 is before any.
    std::uint64_t stride = 1;    ///< How many frames there are from one save to the next.
};

/// A save after which the loaded game differed, or whose load found problems.
struct save_mismatch {
    std::uint64_t saved_in = 0;   ///< The frame after which it was saved.
    std::uint64_t differs_in = 0; ///< The first frame that differs. For a problem it is `saved_in`.
    std::string place;            ///< The JSON path of the first difference, or the first problem's place.
    std::vector<load_problem>
        problems; ///< Those of the load, or a script's failure in the loaded game alone.
};

/// All of it, as text for a test's message.
[[nodiscard]] std::string to_string(const save_mismatch& mismatch);

/// Tests a game's saves. `make_game()` gives a std::unique_ptr to a new game, whose saved_scripts is the
/// member `saves`. `play(game, frame)` gives it the input of that frame, from 1, and ticks it.
///
/// It saves after each frame, loads that into a new game, and plays both on, comparing the kept values. It
/// also watches those on first play, whatever the stride, and names the script and the lines that change one
/// outside journal::once. It gives the first mismatch, if any. An exception from the game that never stopped
/// is passed on. Throws std::invalid_argument for a stride of 0, or if `from` is past `frames`.
template <std::invocable Make, class Owner, class Play>
    requires std::invocable<Play&, decltype(*std::declval<std::invoke_result_t<Make&>>()), std::uint64_t>
[[nodiscard]] std::optional<save_mismatch> check_saves(Make make_game, saved_scripts Owner::* saves,
                                                       Play play, save_check_options options = {}) {
    const auto make = [&] {
        const std::shared_ptr game = std::invoke(make_game);
        return detail::checked_game{&((*game).*saves), [&play, game](std::uint64_t frame) {
                                        detail::play_frame(play, *game, frame);
                                    }};
    };
    return detail::find_mismatch(make, options);
}

} // namespace coframe
