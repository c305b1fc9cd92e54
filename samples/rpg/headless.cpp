#include "display.hpp"
#include "program.hpp"

#include <algorithm>
#include <climits>
#include <iomanip>
#include <iostream>
#include <thread>

namespace rpg {

namespace {

constexpr int longest_game = 20 * 60 * 60; // twenty minutes

void print_line(int frame, const std::string& line) {
    std::cout << std::setw(5) << frame << "  " << line << '\n';
}

/// Plays a frame when its time has come. The autopilot plays it: that presses the keys of the recording until
/// an edit changes the timing, and then still finds its way.
void play_live_frame(session& playing, live_editor& live, std::chrono::steady_clock::time_point& due) {
    constexpr std::chrono::nanoseconds frame(1'000'000'000 / 60);
    due = std::max(due + frame, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(due);
    live.poll();
    const controls player = autopilot_controls(playing);
    live.begin_frame(player);
    try {
        playing.step(player);
    } catch (const coframe::script_error& failed) {
        if (!live.recover(failed)) throw;
    }
    std::cout.flush();
}

void save_screenshot(program& run, const options& chosen) {
    samples::screen picture(window_width, window_height);
    display(picture, chosen.inspector).draw(run.playing(), 1, run.live());
    picture.save_png(chosen.screenshot);
}

} // namespace

int play_headless(const options& chosen) {
    if (chosen.load.empty() && !chosen.live && chosen.frame > recording_length())
        throw std::invalid_argument("--frame is past the recorded game's last frame, " +
                                    std::to_string(recording_length()));
    program run(chosen, {.narrate = print_line});
    if (run.failed()) {
        if (!chosen.save.empty()) run.report("nothing was saved");
        return run.finish();
    }
    session& playing = run.playing();
    const int first_frame = playing.state().frame;
    if (chosen.frame && *chosen.frame < first_frame)
        throw std::invalid_argument("--frame is before the saved game's frame, " +
                                    std::to_string(first_frame));

    const auto read_controls = chosen.load.empty() ? recorded_controls : autopilot_controls;
    const int last_frame = std::min(chosen.frame.value_or(INT_MAX), first_frame + longest_game);
    std::chrono::steady_clock::time_point due;
    while (playing.state().frame < last_frame && !playing.state().won) {
        if (chosen.live)
            play_live_frame(playing, *run.live(), due);
        else
            playing.step(read_controls(playing));
    }

    if (playing.state().frame != chosen.frame && !playing.state().won)
        run.report("the game was not won in twenty minutes of play");
    else if (playing.state().frame < chosen.frame)
        run.report("--frame is past the victory, in frame " + std::to_string(playing.state().frame));
    if (!chosen.screenshot.empty()) save_screenshot(run, chosen);
    // A game that is not the one asked for must not replace a save.
    if (!chosen.save.empty()) run.report(run.failed() ? "nothing was saved" : playing.save(chosen.save));
    return run.finish();
}

} // namespace rpg
