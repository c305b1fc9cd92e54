#include "window.hpp"

#include "art/paint.hpp"
#include "console.hpp"
#include "imgui_canvas.hpp"
#include "keyboard.hpp"
#include "link_panel.hpp"
#include "net/local_match.hpp"
#include "replay/recording_file.hpp"
#include "replay/replay.hpp"
#include "speaker.hpp"

#include <sample_inspector/inspector.hpp>

#include <chrono>

namespace duel {
namespace {

constexpr int window_width = 1280;
constexpr int window_height = 720;

/// The inspector goes above the fighters' heads.
void arrange(samples::inspector& inspector, const options& chosen) {
    inspector.set_open(chosen.inspector);
    inspector.set_first_place({340, 6, 600, 368});
    inspector.panel().shows_stacks = true;
}

void draw(const samples::screen& target, samples::inspector& inspector, const game& shown,
          const std::function<void()>& picture) {
    SDL_SetRenderDrawColor(target.renderer(), 10, 8, 20, 255);
    SDL_RenderClear(target.renderer());
    inspector.draw(shown.scripts, {}, picture);
}

void paint_hint(const canvas& c, int row, const std::string& words) {
    c.text({16, -68 - 24 * row}, 0, 15, words, colour(0xcfc6ee));
}

void paint_match(const peer& ours, link_panel& panel, const std::string& notice) {
    imgui_canvas c;
    paint(c, ours.state(), ours.side(), notice);
    paint_hint(c, 0, "Arrows: move, and hold back to guard     Z: punch     X: kick     C: fireball");
    paint_hint(c, 1, "Try Down+Z, Down+X and the combo Z Z X C     P: pause and rewind     F1: inspector");
    panel.draw(ours.counts());
}

void paint_replay(const replay& match) {
    imgui_canvas c;
    paint(c, match.state(), std::nullopt, match.frame() == match.length() ? "The recording ends here" : "");
    paint_hint(c, 1, "P: pause and seek     F1: inspector");
}

void add_slider(samples::inspector_panel& panel, replay& match) {
    panel.seek_with(match.length(),
                    [&](std::uint64_t frame) { match.seek(static_cast<std::size_t>(frame)); });
}

/// The window with its keys, its sound and its clock, which all stay outside the world.
class cabinet {
public:
    explicit cabinet(const options& chosen) : chosen_(chosen), panel_(chosen.quality) {
        arrange(inspector_, chosen);
    }

    [[nodiscard]] const link_quality& quality() const { return panel_.quality(); }
    [[nodiscard]] samples::inspector_panel& inspector() { return inspector_.panel(); }
    [[nodiscard]] audience listeners() {
        return {[this](const cue& what) { speaker_.play(what.kind); }, print_cue};
    }

    /// Calls `step` for each frame that is due, and `picture` for each picture, until it is time to quit.
    void run(const game& shown, const std::function<void()>& step, const std::function<void()>& picture) {
        coframe::frame_timer timer;
        auto before = std::chrono::steady_clock::now();
        while (read_events()) {
            const auto now = std::chrono::steady_clock::now();
            const auto passed = now - std::exchange(before, now);
            for ([[maybe_unused]] auto frame : timer.run(inspector_.game_time(passed, frames_per_second)))
                step();
            draw(window_, inspector_, shown, picture);
            window_.present();
        }
    }

    /// Runs a match, in which `step` asks for the player's buttons, with `notice()` over the game.
    void play(const peer& ours, const std::function<void(const std::function<buttons()>&)>& step,
              const std::function<std::string()>& notice) {
        bot stand_in{ours.state(), ours.side(), chosen_.seed};
        const auto play_frame = [&] {
            step([&] { return chosen_.bot ? stand_in.think() : keys_.read(); });
            panel_.note(ours.counts());
        };
        run(ours.state(), play_frame, [&] { paint_match(ours, panel_, notice()); });
    }

private:
    /// False when it is time to quit.
    bool read_events() {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (event.type == SDL_QUIT) return false;
            if (inspector_.handle(event)) continue;
            keys_.handle(event);
            if (event.type != SDL_KEYDOWN || event.key.repeat != 0) continue;
            if (event.key.keysym.sym == SDLK_ESCAPE) return false;
            if (event.key.keysym.sym == SDLK_p && inspector().controls_time) {
                inspector().paused = !(inspector().paused && inspector_.is_open());
                inspector_.set_open(inspector().paused);
            }
        }
        return true;
    }

    const options& chosen_;
    samples::screen window_{"coframe: duel", window_width, window_height};
    samples::inspector inspector_{window_};
    link_panel panel_;
    keyboard keys_;
    speaker speaker_;
};

} // namespace

void play_local(const options& chosen) {
    const recorder file{chosen.record};
    cabinet machine{chosen};
    local_match match{machine.quality(), chosen.seed, machine.listeners(), chosen.fault};
    machine.inspector().rewind_with(match.player().history(),
                                    [&](std::size_t frames) { match.go_back(frames); });
    machine.play(
        match.player(), [&](const auto& controls) { match.step(controls); },
        [&] { return match.player().trouble(); });
    file.write(recording_of(match.player()));
    if (match.player().mismatch()) throw std::runtime_error(match.player().trouble());
}

void play_remote(const options& chosen) {
    const recorder file{chosen.record};
    cabinet machine{chosen};
    machine.inspector().controls_time = false;
    const std::unique_ptr<enet_link> wire = open_link(chosen);
    poor_link other{*wire, machine.quality(), chosen.seed};
    peer ours{other,
              {.side = chosen.host ? 0U : 1U, .listeners = machine.listeners(), .fault = chosen.fault}};

    int idle_frames = 0;
    const auto step = [&](const std::function<buttons()>& controls) {
        if (!wire->has_met()) return wire->wait({});
        const std::uint64_t before = ours.state().frame();
        other.pass_frame();
        ours.step(controls);
        idle_frames = ours.state().frame() == before ? idle_frames + 1 : 0;
    };
    const auto notice = [&]() -> std::string {
        const std::string place = to_string(wire->place());
        if (!wire->has_met() && wire->is_closed()) return "no answer from " + place;
        if (!wire->has_met()) return (chosen.host ? "waiting for a player on " : "calling ") + place;
        if (ours.trouble().empty() && idle_frames > frames_per_second) return "waiting for the other player";
        return ours.trouble();
    };
    machine.play(ours, step, notice);
    file.write(recording_of(ours));

    if (ours.mismatch() || (wire->is_closed() && !wire->has_met())) throw std::runtime_error(notice());
    if (wire->is_closed()) std::puts(notice().c_str());
}

void show_replay(const options& chosen) {
    replay match{read_recording(chosen.replay.value())};
    cabinet machine{chosen};
    add_slider(machine.inspector(), match);
    const audience listeners = machine.listeners();
    const auto step = [&] {
        if (!match.step()) return;
        for (const cue& what : match.state().cues) listeners.hear(what);
    };
    machine.run(match.state(), step, [&] { paint_replay(match); });
}

void save_picture(const options& chosen) {
    const samples::screen picture{window_width, window_height};
    samples::inspector inspector{picture};
    arrange(inspector, chosen);
    inspector.panel().paused = true;

    if (chosen.replay) {
        replay match{read_recording(*chosen.replay)};
        match.seek(chosen.frame);
        add_slider(inspector.panel(), match);
        draw(picture, inspector, match.state(), [&] { paint_replay(match); });
    } else {
        link_panel panel{chosen.quality};
        local_match match{panel.quality(), chosen.seed, {}, chosen.fault};
        const peer& ours = match.player();
        bot stand_in{ours.state(), ours.side(), chosen.seed};
        while (ours.state().frame() < chosen.frame && ours.trouble().empty()) {
            match.step([&] { return stand_in.think(); });
            panel.note(ours.counts());
        }
        inspector.panel().rewind_with(match.player().history());
        draw(picture, inspector, ours.state(), [&] { paint_match(ours, panel, ours.trouble()); });
    }
    picture.save_png(chosen.screenshot.value());
}

} // namespace duel
