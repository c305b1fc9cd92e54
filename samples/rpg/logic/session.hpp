#pragma once

#include "game.hpp"

#include <filesystem>

namespace rpg {

struct session_options {
    narrator narrate = [](int /*frame*/, const std::string& /*line*/) {};
    std::filesystem::path save_path = {}; // for the pause menu and the quick keys
};

/// The game without its window: one scheduler, and whichever game was last started or loaded on it.
class session {
public:
    explicit session(session_options options = {});

    [[nodiscard]] coframe::scheduler& scripts() { return scripts_; }
    [[nodiscard]] game& current() { return *game_; }
    [[nodiscard]] const world& state() const { return game_->state; }
    [[nodiscard]] const stage& props() const { return game_->props; }

    /// The world as it was a frame ago, to draw from.
    [[nodiscard]] const world& previous() const { return previous_; }
    [[nodiscard]] bool wants_to_quit() const { return game_->wish == request::quit; }

    /// Plays one frame.
    void step(controls player);

    /// Plays the frames that this much time makes due, asking for the controls of each. If a script fails, as
    /// a tampered save can make it, `recover` may mend that. Otherwise the game goes back to its title, and
    /// this gives the message.
    std::optional<std::string> update(std::chrono::duration<double> elapsed,
                                      const std::function<controls()>& read_controls,
                                      const std::function<bool(const coframe::script_error&)>& recover = {});

    /// Blocks until the worker thread, if there is one, has handed over its result.
    void wait_for_worker() const;

    // Each of these shows the player how it went, and gives the message if it failed. The game goes on.
    std::optional<std::string> save(const std::filesystem::path& path);
    std::optional<std::string> load(const std::filesystem::path& path);
    std::optional<std::string> quick_save() { return save(options_.save_path); }
    std::optional<std::string> quick_load();

    [[nodiscard]] script_code current_code() const { return code_; }

    /// Moves the running scripts into new code, which later games get too. If that is refused, or throws,
    /// nothing has changed.
    coframe::reload_result reload(script_code code);

    /// Goes on from an earlier save of this session, in that code, which may have been edited since. Gives
    /// the message if a script fails, and then nothing has changed.
    std::optional<std::string> go_back(const nlohmann::json& save, script_code code);

    /// Whether a scene began in the last frame. So does the first frame of a game, or after a load.
    [[nodiscard]] bool has_begun_a_scene() const { return has_begun_a_scene_; }

private:
    void start_new_game();
    void play(std::unique_ptr<game> next);
    void update_prompt();
    std::string announce(std::string text);

    session_options options_;
    coframe::scheduler scripts_;
    script_code code_ = define_scripts;
    std::unique_ptr<game> game_;
    world previous_;
    bool is_first_frame_ = true;
    bool has_begun_a_scene_ = false;
};

} // namespace rpg
