#pragma once

#include <coframe/coframe.hpp>
#include <coframe/journal.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

// A small game that can be saved and loaded, for all tests of journals.

namespace playing {

using coframe::frames;
using coframe::journal;
using coframe::journal_error;
using coframe::task;
using nlohmann::json;
using names = std::vector<std::string>;

/// All that a save holds besides the journal.
struct world {
    int frame = 0;
    int gold = 0;
    int ended_on = -1;
    float x = 0, y = 0;
    double slow_speed = 0.5;
    std::uint64_t hash = 0;
    std::map<int, float> shown;
    names log;

    void note(const std::string& event) { log.push_back(event + " on " + std::to_string(frame)); }
    bool operator==(const world&) const = default;
};

struct game;
using script = std::function<task<>(journal&, game&)>;

struct game {
    /// Spawns the script, and does not flush.
    explicit game(script to_play, coframe::frame_rate rate = 60, world start = {}, journal progress = {});

    void tick(int count = 1);

    /// A new game of `changed` from this one's save, which goes through text. It has been flushed.
    [[nodiscard]] std::unique_ptr<game> reload(script changed, coframe::frame_rate rate = 60) const;
    [[nodiscard]] std::unique_ptr<game> reload() const { return reload(played); }

    script played;
    world w;
    journal j;
    coframe::event<int> bell{coframe::while_paused::ignore}; // rings before every seventh tick
    coframe::scheduler scripts;
    coframe::scope main, slow, fast, dozing; // `dozing` is paused for frames 6 to 10 of every 11
    coframe::hold doze;
    coframe::script_handle<> handle;

private:
    void follow_schedule();
};

[[nodiscard]] journal from_text(const std::string& text);

/// Plays `ticks` without a stop. Then it loads the save of each tick and plays that on, and lastly plays one
/// game that is saved and loaded after every tick. Gives the first difference, or an empty string.
[[nodiscard]] std::string first_difference(const script& played, int ticks);

[[nodiscard]] world world_after(const script& played, int ticks);

/// What the script throws when it is loaded from `saved`, or an empty string. It has to be a journal_error.
[[nodiscard]] std::string replay_error(const json& saved, const script& played);

} // namespace playing
