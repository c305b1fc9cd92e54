#pragma once

#include "saved_game.hpp"
#include "value_check.hpp"

#include <vector>

namespace coframe::detail {

/// Throws std::logic_error unless the host may load or reload now. `call` is the function's name.
void require_loadable(const saved_game& game, const char* call);

/// Puts the game in the state of a save. `is_same_host` is for the game's own save of this moment, whose
/// holds the host still has. If it throws, the game is either unchanged or broken.
[[nodiscard]] std::vector<load_problem> replace_game(saved_game& game, const nlohmann::json& saved,
                                                     value_check& values, bool is_same_host);

} // namespace coframe::detail
