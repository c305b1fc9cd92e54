#pragma once

#include "options.hpp"

namespace duel {

/// Plays one match between bots over ENet: both of them, or one with --host or --join. Says whether both
/// peers ended with the hash of the same inputs played with no network. Throws std::runtime_error if the
/// match cannot be finished.
[[nodiscard]] bool play_headless(const options& chosen);

/// Prints the log of a recording, and its last hash. Throws std::runtime_error if it cannot be replayed.
void print_replay(const std::string& file);

} // namespace duel
