#pragma once

#include "options.hpp"

namespace duel {

/// Against the bot, until the window is closed.
void play_local(const options& chosen);

/// Against another process. Throws std::runtime_error, once the window is closed, if the games differed or
/// nobody answered.
void play_remote(const options& chosen);

/// Throws std::runtime_error, before a window opens, if the recording cannot be replayed.
void show_replay(const options& chosen);

void save_picture(const options& chosen);

} // namespace duel
