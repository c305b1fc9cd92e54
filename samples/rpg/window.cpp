#include "display.hpp"
#include "keyboard.hpp"
#include "program.hpp"

namespace rpg {

namespace {

std::filesystem::path save_path(const options& chosen) {
    if (!chosen.save.empty()) return chosen.save;
    const std::unique_ptr<char, void (*)(void*)> folder(SDL_GetPrefPath("coframe", "rpg"), SDL_free);
    const std::string_view utf8 = folder ? folder.get() : "";
    return std::filesystem::path(std::u8string(utf8.begin(), utf8.end())) / "quicksave.json";
}

} // namespace

int play_in_window(const options& chosen) {
    program run(chosen, {.save_path = save_path(chosen)});
    session& playing = run.playing();
    samples::screen window("The Last Lantern", window_width, window_height);
    display shown(window, chosen.inspector);
    keyboard keys;
    live_editor* live = run.live();
    const auto choose_controls = [&] {
        const controls player = keys.read();
        const bool watching = chosen.watch && !playing.state().won && playing.props().pause_menu == nullptr;
        if (!watching || (player.pressed & button::pause) != 0) return player;
        return autopilot_controls(playing);
    };
    const auto read_controls = [&] {
        const controls player = choose_controls();
        if (live != nullptr) live->begin_frame(player);
        return player;
    };
    const auto recover = [&](const coframe::script_error& failed) {
        return live != nullptr && live->recover(failed);
    };

    auto last_time = std::chrono::steady_clock::now();
    while (!playing.wants_to_quit()) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) return run.finish();
            if (shown.inspector.handle(event)) continue;
            if (is_press_of(event, SDLK_F5)) playing.quick_save();
            if (is_press_of(event, SDLK_F9)) playing.quick_load();
            if (is_press_of(event, SDLK_F6) && live != nullptr) live->replay_scene();
            keys.handle(event);
        }
        if (live != nullptr) live->poll();

        const auto now = std::chrono::steady_clock::now();
        const coframe::frame_timer& timer = playing.scripts().timer();
        const auto elapsed = shown.inspector.game_time(now - std::exchange(last_time, now), timer.rate());
        run.report(playing.update(elapsed, read_controls, recover));
        shown.draw(playing, timer.alpha(), live);
        window.present();
    }
    return run.finish();
}

} // namespace rpg
