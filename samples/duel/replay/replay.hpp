#pragma once

#include "net/recording.hpp"

namespace duel {

/// Plays a recording again, and seeks in it.
class replay {
public:
    /// A seek plays fewer frames than this.
    static constexpr std::size_t frames_between_points = 600;

    /// Plays it through once, and goes back to the start. Throws std::runtime_error, which names the frame,
    /// if the game does not do what it did when it was recorded.
    explicit replay(recording match);

    /// Shows the game as it was after that frame, or after the last.
    void seek(std::size_t target);
    /// Plays the next frame. False at the end.
    bool step();

    [[nodiscard]] const game& state() const { return world_.get(); }
    [[nodiscard]] std::size_t frame() const { return static_cast<std::size_t>(state().frame()); }
    [[nodiscard]] std::size_t length() const { return match_.frames.size(); }

private:
    recording match_;
    coframe::rewindable<game> world_{coframe::rewind_options{.capacity = 1 << 20}};
    std::vector<coframe::rewind_point> points_;
};

} // namespace duel
