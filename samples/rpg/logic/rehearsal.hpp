#pragma once

#include "session.hpp"

namespace rpg {

/// Remembers the last frame, and the one in which the last scene began, so that either can be played again.
///
/// A scene begins in the middle of a tick, where nothing can be saved. So each frame is saved before it is
/// played, and that save is kept if a scene turns out to begin in it.
class rehearsal {
public:
    explicit rehearsal(session& playing) : playing_(&playing) {}

    /// Call it before each frame, with what that frame is given. Throws if the game cannot be saved.
    void begin_frame(controls player);

    // Each of these gives the message if it cannot be done, and then nothing has changed.

    /// Goes back to the scene's start, and plays its first frame, which may throw as any frame does.
    std::optional<std::string> replay_scene();

    /// Goes back to just before the last frame, in that code.
    std::optional<std::string> undo_frame(script_code code);

private:
    struct frame_start {
        nlohmann::json save;
        controls player;
    };

    void note_scene();

    session* playing_;
    std::optional<frame_start> last_frame_;
    std::optional<frame_start> scene_;
};

} // namespace rpg
