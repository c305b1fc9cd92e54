#pragma once

#include "controls.hpp"
#include "stage.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <functional>
#include <future>

namespace rpg {

using coframe::journal;
using coframe::task;

/// Hears each line of the story, with the frame in which it happened.
using narrator = std::function<void(int frame, const std::string& line)>;

/// What a script can ask of the program around the game.
enum class request : std::uint8_t { none, save, load, new_game, quit };

/// How far the side quest has come.
enum class errand : std::uint8_t { unknown, trimming, lit, rewarded };

// The paths of the saved scopes. The village has the villagers' patrols and the side quest.
inline constexpr const char* world_scope = "world";
inline constexpr const char* village_scope = "world/village";

[[nodiscard]] inline std::string scope_of_villager(std::size_t who) {
    return village_scope + ('/' + std::string(person_names.at(who)));
}

struct game;

/// The scripts that are not saved. The game starts each when it is needed, so one that is under way ends in
/// the code that it began in.
struct overlay_scripts {
    task<> (*pause_menu)(game& g) = nullptr;
    task<> (*notice)(stage& props, std::string text) = nullptr;
};

/// Gives a game the code of its scripts. It is all that the program knows of the folder `scripts`.
void define_scripts(game& g);
using script_code = decltype(&define_scripts);

/// One game from its title to its end: everything that its scripts work on.
struct game {
    /// Says what a save holds. The story comes with begin(), or with a load.
    game(coframe::scheduler& scheduler, narrator listener, script_code code = define_scripts);

    void begin() { saves.spawn(world_scope, "story"); }

    /// Hands the player's input to the scripts, just before a tick.
    void begin_frame(controls player);

    /// The directions that Wren may walk in: those held, unless input is locked.
    [[nodiscard]] buttons steering() const { return input.is_open() ? held : 0; }

    void tell(const std::string& line) const { narrate(state.frame, line); }

    /// Slides a line in at the top of the screen.
    void announce(std::string text) { notices.restart(overlays.notice(props, std::move(text))); }

    world state;
    errand lamps = errand::unknown;
    stage props;
    narrator narrate;
    overlay_scripts overlays;
    request wish = request::none;
    bool has_story = false;
    bool begins_a_scene = false; // in this frame
    std::future<void> worker;
    std::function<void(std::function<void()> work)> on_worker;

    buttons held = 0;
    coframe::event<buttons> pressed{coframe::while_paused::ignore};
    coframe::gate input;
    coframe::event<tile> lamp_trimmed;
    coframe::event<> lamps_reported;

    // A game is never assigned to, so being last is enough for its scripts to go before what they use.
    coframe::scope decoration; // what moves with the world, and is not saved
    coframe::scope notices;
    coframe::saved_scripts saves;
    coframe::scope menus;
};

} // namespace rpg
