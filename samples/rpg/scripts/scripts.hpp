#pragma once

#include "logic/game.hpp"
#include "logic/world_json.hpp"

#include <chrono>

// A script that takes a journal is saved, and after a load it runs again from its first line while the
// journal answers for all that had happened. So it keeps three rules:
//   - every wait goes through the journal;
//   - it changes the world only in a step, and decides on the world only through a step's result;
//   - all else that it does is to its own locals, which the replay rebuilds: holds, scopes, text boxes.
// coframe refuses a slip in the first rule at once, and check_saves, in the tests, finds the others.
// The scripts that take no journal are not saved: a load starts them afresh or drops them.

namespace rpg {

using namespace std::chrono_literals;
namespace ease = coframe::ease;

// story.cpp
task<> story(journal& j, game& g);

// village.cpp
task<> village(journal& j, game& g);
task<> talk(journal& j, game& g, std::size_t who);
task<> patrol(journal& j, world& w, std::size_t who);

// lamps.cpp
task<> lamp_quest(journal& j, game& g);
task<> trim_lamp(journal& j, game& g, tile lamp);

/// Gives whether there was something to report.
task<bool> report_lamps(journal& j, game& g);

// field.cpp

/// Turns, and walks one tile if that is free. Gives whether it was.
task<bool> take_step(journal& j, world& w, std::size_t who, tile way, std::chrono::milliseconds length);

/// Lets the player walk, talk and open chests until Wren is as far north as `goal_row`.
task<> explore(journal& j, game& g, int goal_row);

// battle.cpp
task<> ambush(journal& j, game& g);
task<> queens_battle(journal& j, game& g);

// dialogue.cpp

/// Waits until one of these buttons goes down. It may start again after a load, so it is `restartable`.
task<> press(game& g, buttons wanted);
task<> say(journal& j, game& g, std::string_view speaker, std::string_view text);
task<bool> ask(journal& j, game& g, std::string_view speaker, std::string_view question);

/// The item that the player picks, or nothing if they back out.
task<std::optional<std::size_t>> choose(journal& j, game& g, menu& list);
void move_cursor(menu& list, buttons keys);

// effects.cpp
task<> fade_out(journal& j, game& g);
task<> fade_in(journal& j, game& g);

/// The real amount changes at once, and the shown one counts after it.
task<> add_gold(journal& j, game& g, int amount);
task<> coin_fountain(std::vector<coin>& coins, vec2 source);

/// Takes `turn` from 0 to 1, over and over.
task<> go_round(float& turn, std::chrono::milliseconds lap);

// menus.cpp
task<> pause_menu(game& g);
task<> show_notice(stage& props, std::string text);

} // namespace rpg
