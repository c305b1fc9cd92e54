#pragma once

#include "../logic/session.hpp"

namespace rpg {

/// The frame in which the recorded game is won.
[[nodiscard]] int recording_length();

// What is pressed in the session's next frame. Both first let the worker thread finish, since they go by
// frames and not by time: else a busy machine would play another game.

/// The recording's keys, which fit only the game that they began.
[[nodiscard]] controls recorded_controls(session& playing);

/// For a game that may be anywhere, such as a loaded one. The recording is of this player.
[[nodiscard]] controls autopilot_controls(session& playing);

/// The text of recording.inc for these keys, one for each frame.
[[nodiscard]] std::string recording_source(const std::vector<buttons>& keys);

} // namespace rpg
