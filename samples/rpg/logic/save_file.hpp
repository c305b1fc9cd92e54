#pragma once

#include "game.hpp"

#include <filesystem>

namespace rpg {

/// Loads a save of any version into a game that has not begun. Throws an exception that names the cause, and
/// the place if the file is damaged; that game is then of no use.
void read_save(const std::filesystem::path& path, game& fresh, coframe::scheduler& scripts);

} // namespace rpg
