#pragma once

#include "loader.hpp"

#include <coframe/detail/waits/gate_state.hpp>

#include <functional>

namespace coframe::detail {

/// Calls `redefine`, and loads `saved`, which the game has just written. Unless the new code is taken, the
/// caller has to put the game back.
[[nodiscard]] reload_result try_new_code(saved_game& game, const nlohmann::json& saved, value_check& values,
                                         const std::function<void()>& redefine, reload_options options);

/// All of a reload, for a game that is in no world.
[[nodiscard]] reload_result reload_game(saved_game& game, const std::function<void()>& redefine,
                                        reload_options options);

/// While it lives, the end of a saved script wakes nobody, and nor does that of its hold on a gate wake the
/// host's scripts, since both may come back.
class joiners_held {
public:
    explicit joiners_held(saved_game& game);
    joiners_held(const joiners_held&) = delete;
    ~joiners_held();

private:
    roster& scripts_;
    list<opened_wait> at_gates_;
};

} // namespace coframe::detail
