#pragma once

#include "builder.hpp"

#include "../logic/rehearsal.hpp"

namespace rpg {

/// Keeps a running game in step with the sources of its scripts. It writes what happens to standard error.
class live_editor {
public:
    /// Waits for the first build. `source` is as for a builder.
    live_editor(session& playing, const std::filesystem::path& source);

    /// Takes the new code, if a build has ended. Call it between frames.
    void poll();

    /// Call it before each frame, with what that frame is given.
    void begin_frame(controls player);

    /// Plays the scene that began last again, from its start.
    void replay_scene();

    /// After a script has failed, goes back to the frame before, in the code before the last edit. Gives
    /// false if there is no such code.
    [[nodiscard]] bool recover(const coframe::script_error& failed);

    /// What the window should say about all this just now.
    [[nodiscard]] live_status status() const;

private:
    void take(const build& made);
    void report_error(std::string text);

    session* playing_;
    builder builder_;
    std::vector<script_code> earlier_code_;
    rehearsal rehearsal_;
    std::string error_; // stays until new code is taken
    std::string news_;
    std::chrono::steady_clock::time_point news_until_;
};

} // namespace rpg
