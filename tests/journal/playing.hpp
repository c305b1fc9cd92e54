#pragma once

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

// A game of one script that can be saved and loaded, for the tests of steps.

namespace playing {

using coframe::frames;
using coframe::journal;
using coframe::journal_error;
using coframe::task;
using nlohmann::json;
using names = std::vector<std::string>;

/// It is not kept, but copied beside each save, so that a test can also see what a replay does to it.
struct world {
    int frame = 0;
    int gold = 0;
    int ended_on = -1;
    float x = 0, y = 0;
    names log;

    void note(const std::string& event) { log.push_back(event + " on " + std::to_string(frame)); }
    bool operator==(const world&) const = default;
};

struct game;
using script = std::function<task<>(journal&, game&)>;

/// The script is followed by a wait that never ends, so a save has its steps also after its end.
struct game {
    /// Spawns the script.
    explicit game(script to_play, coframe::frame_rate rate = 60);

    /// Loads a whole game's save, through text.
    game(script to_play, world start, const json& saved, coframe::frame_rate rate = 60);

    /// Adopts a journal that was saved by itself, and flushes.
    game(script to_play, world start, journal progress);

    void tick(int count = 1);
    [[nodiscard]] json save() const { return saves.save(); }

    /// A new game of `changed` from this one's save.
    [[nodiscard]] std::unique_ptr<game> reload(script changed, coframe::frame_rate rate = 60) const;
    [[nodiscard]] std::unique_ptr<game> reload() const { return reload(played); }

    script played;
    world w;
    names problems;                                          // of the load, each as "kind place"
    std::string messages;                                    // of the same
    coframe::event<int> bell{coframe::while_paused::ignore}; // rings before every seventh tick
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
    coframe::scope& main = saves.scope("main");
    coframe::scope& slow = saves.scope("main/slow"); // at half speed
    coframe::scope& fast = saves.scope("main/fast");

private:
    game(script to_play, coframe::frame_rate rate, world start);
};

/// A journal that was saved by itself.
[[nodiscard]] journal from_text(const std::string& text);

/// Plays `ticks` without a stop. Then it loads the save of each tick and plays that on, and lastly plays one
/// game that is saved and loaded after every tick. Gives the first difference or problem, or an empty string.
[[nodiscard]] std::string first_difference(const script& played, int ticks);

[[nodiscard]] world world_after(const script& played, int ticks);

/// The messages of the load, if the script fails in the replay of `saved`, or else an empty string.
[[nodiscard]] std::string replay_error(const json& saved, const script& played);

} // namespace playing
