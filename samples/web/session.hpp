#pragma once

#include "net/local_match.hpp"

#include <coframe/frame_timer.hpp>

namespace duel {

/// One match against the bot on the web page, with its clock and its rewinding.
class session {
public:
    /// `quality` must outlive it. In a demonstration a second bot plays the player's side.
    session(const link_quality& quality, std::uint32_t seed, bool is_demonstration);

    /// Plays the frames that are due. If an older frame is being shown, the match goes on from that.
    void advance(std::chrono::duration<double> elapsed);

    /// Shows the frame that many before the newest, or else the oldest that is kept.
    void look_back(std::size_t frames);

    /// Gives the page the picture, the scripts' stacks and the counts.
    void show();

    /// Gives the page a recording of the match.
    void save();

private:
    local_match match_;
    std::optional<bot> stand_in_;
    // After a hitch the match goes on where it was, and does not rush past the player.
    coframe::frame_timer timer_{{.rate = frames_per_second, .max_catch_up = 10, .smooth = true}};
    std::size_t frames_back_ = 0;
};

} // namespace duel
