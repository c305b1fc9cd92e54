#pragma once

#include "verdict.hpp"

#include <cstdint>

namespace whole_games {

/// Makes up a story of dialogue, effects, questions and walks, and a patch that inserts, removes, swaps or
/// rewords parts of it. The story is saved after every frame, and the patched one loads each save.
///
/// Unless the load reports a problem, no effect may be repeated or lost, and no answer go to another
/// question. In any case the story must come to its end, and what it saves next must load with no problem.
/// A patch of dialogue alone must load clean, unless it has cut some and a line was under way.
[[nodiscard]] verdict try_edited_story(std::uint32_t seed);

} // namespace whole_games
