#pragma once

#include "logic/game.hpp"
#include "logic/place_json.hpp"

#include <chrono>

// All but the menus and the decoration are saved. After a load, or an edit, a script runs again from its
// first line, in no time, to where it was. Its waits see to themselves, and it marks three things:
//   - `journal::once` is a change to the world, or a decision on it;
//   - `journal::step` names an answer of the player's, or folds a finished part into one record;
//   - `journal::checkpoint` ends a lap of a loop, so that the save does not grow.
// All else that it does is to its own locals, which the replay rebuilds: holds, scopes, text boxes.

namespace rpg {

using namespace std::chrono_literals;
namespace ease = coframe::ease;
using coframe::all, coframe::alongside, coframe::animate, coframe::race, coframe::tween, coframe::until;
using coframe::finally, coframe::hold;

// story.cpp
task<> story(game& g);

// village.cpp
task<> village(game& g);
task<> talk(game& g, std::size_t who);
task<> patrol(world& w, std::size_t who);

// lamps.cpp
task<> lamp_quest(game& g);
task<> trim_lamp(game& g, tile lamp);

/// Gives whether there was something to report.
task<bool> report_lamps(game& g);

// field.cpp

/// Turns, and walks one tile if that is free. Gives whether it was.
task<bool> take_step(world& w, std::size_t who, tile way, std::chrono::milliseconds length);

/// Lets the player walk, talk and open chests until Wren is as far north as `goal_row`.
task<> explore(game& g, int goal_row);

// battle.cpp
task<> ambush(game& g);
task<> queens_battle(game& g);

// dialogue.cpp

/// Waits until one of these buttons goes down. A save knows the press by `name`.
task<> press(game& g, std::string_view name, buttons wanted);
task<> say(game& g, std::string_view speaker, std::string_view text);

/// A save knows the answer by `name`, so the question may be reworded or moved.
task<bool> ask(game& g, std::string_view name, std::string_view speaker, std::string_view question);

/// The item that the player picks, or nothing if they back out.
task<std::optional<std::size_t>> choose(game& g, menu& list);
void move_cursor(menu& list, buttons keys);

// effects.cpp
task<> fade_out(game& g);
task<> fade_in(game& g);

/// The real amount changes at once, and the shown one counts after it.
task<> add_gold(game& g, int amount);
task<> coin_fountain(std::vector<coin>& coins, vec2 source);

/// Takes `turn` from 0 to 1, over and over.
task<> go_round(float& turn, std::chrono::milliseconds lap);

// menus.cpp
task<> pause_menu(game& g);
task<> show_notice(stage& props, std::string text);

} // namespace rpg
