#pragma once

#include "scripts.hpp"

namespace rpg {

/// The battle screen, and a scope for each fighter: its own time, which a spell can slow. A battle keeps
/// one as a local. It is made from the world alone, so a replay brings it back as it was.
class arena {
public:
    explicit arena(game& g) : game_(&g), shown_(g.props.battle, field_) {
        for (std::size_t who = 0; who < cast_size; ++who)
            if (g.state.fighters.at(who).present) admit(who);
    }

    [[nodiscard]] coframe::scope& time_of(std::size_t who) { return scopes_.at(who); }
    void aim_at(std::size_t foe) { field_.wrens_target = foe; }

    void admit(std::size_t who) {
        time_of(who) = game_->saves.scope(world_scope).make_scope(fighter_names.at(who));
        bobbing_.at(who) = game_->decoration.make_scope(fighter_names.at(who));
        bobbing_.at(who).spawn("bob", go_round(field_.bob.at(who), 1100ms));
        update_speed(who);
    }

    /// Destroys the fighter's scopes, if the world says that it is gone.
    void see_off(std::size_t who) {
        if (game_->state.fighters.at(who).present) return;
        time_of(who) = {};
        bobbing_.at(who) = {};
    }

    void update_speed(std::size_t who) {
        const fighter& self = game_->state.fighters.at(who);
        const double speed = (self.furious ? 1.4 : 1.0) * (self.slowed_rounds > 0 ? 0.5 : 1.0);
        time_of(who).set_speed(speed);
        bobbing_.at(who).set_speed(speed);
    }

private:
    game* game_;
    battlefield field_;
    showing<battlefield> shown_;
    std::array<coframe::scope, cast_size> scopes_;
    std::array<coframe::scope, cast_size> bobbing_; // not saved
};

// wrens_turn.cpp
task<> wrens_turn(game& g, arena& ring);

// foes.cpp

/// Runs on the foe's own time: a slowed foe lunges in slow motion, and is that much easier to parry.
task<> foes_turn(game& g, arena& ring, std::size_t foe);

/// Ends when the foe has faded away and is gone; at once if it is gone already.
task<> dismiss(game& g, arena& ring, std::size_t foe);

// blows.cpp
task<> pop_up(game& g, std::size_t over, std::string_view text, bool hurts = false);

/// The real HP changes first, then the number shows, and only then does the shown HP follow.
task<> change_hp(game& g, std::size_t who, int change);
task<> land_blow(game& g, fighter& attacker, std::size_t target, bool parried);

} // namespace rpg
