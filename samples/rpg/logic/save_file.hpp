#pragma once

#include "game.hpp"

#include <filesystem>

namespace rpg {

struct saved_game {
    world state;
    journal_shelf journals;
};

/// Replaces the file in one move, so that a crash or a full disk leaves the last save whole. Call it between
/// ticks. Throws an exception that names the cause.
void write_save(const std::filesystem::path& path, const game& current);

/// Throws an exception that names the cause, and the place if the file is damaged.
[[nodiscard]] saved_game read_save(const std::filesystem::path& path);

} // namespace rpg
