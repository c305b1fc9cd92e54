#pragma once

#include "controls.hpp"
#include "stage.hpp"

#include <coframe/coframe.hpp>
#include <coframe/journal.hpp>

#include <functional>
#include <future>
#include <map>

namespace rpg {

using coframe::journal;
using coframe::task;

/// Hears each line of the story, with the frame in which it happened.
using narrator = std::function<void(int frame, const std::string& line)>;

/// The journal of each saved script that is running, by name.
using journal_shelf = std::map<std::string, journal>;

/// What a script can ask of the program around the game.
enum class request : std::uint8_t { none, save, load, new_game, quit };

/// One game from its title to its end: everything that its scripts work on.
struct game {
    /// Starts the scripts. Those with a journal on the shelf catch up with it in the next flush().
    game(coframe::scheduler& scheduler, world start, journal_shelf progress, narrator listener);

    /// Hands the player's input to the scripts, just before a tick.
    void begin_frame(controls player);

    /// The directions that Wren may walk in: those held, unless input is locked.
    [[nodiscard]] buttons steering() const { return input.is_open() ? held : 0; }

    void tell(const std::string& line) const { narrate(state.frame, line); }

    /// Runs `script(journal&)` with the journal of this name, which every save holds until the script ends.
    template <std::invocable<journal&> Script>
    task<> saved(const char* name, Script script) {
        const coframe::finally forget{[&] { journals.erase(name); }};
        co_await script(journals[name]);
    }

    world state;
    stage props;
    journal_shelf journals;
    narrator narrate;
    request wish = request::none;
    std::future<void> worker;

    buttons held = 0;
    coframe::event<buttons> pressed{coframe::while_paused::ignore};
    coframe::gate input;

    // Last, so that the scripts are destroyed before anything that they use.
    coframe::scope menus;
    coframe::scope notices;
    coframe::scope world_time;
    coframe::scope cutscene;
    std::array<coframe::scope, cast_size> routines; // one for each villager
};

} // namespace rpg
