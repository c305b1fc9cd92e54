#pragma once

#include "../logic/controls.hpp"
#include "../logic/stage.hpp"

namespace rpg {

/// The button that a thorough player would press next, if any. It goes by what is on the screen and
/// remembers nothing, so it can take over any game at any frame.
[[nodiscard]] buttons autopilot(const world& w, const stage& props);

} // namespace rpg
