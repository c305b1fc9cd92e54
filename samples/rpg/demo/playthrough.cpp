#include "playthrough.hpp"

#include "autopilot.hpp"

#include <algorithm>
#include <bit>
#include <sstream>

namespace rpg {

namespace {

// A recording is a list of runs: "12^" is up for twelve frames, and "40." is no key for forty.
constexpr std::string_view letters = ".^v<>ZXP"; // no key, and then each bit of `buttons`

const std::vector<buttons>& recording() {
    static const std::vector<buttons> keys = [] {
        std::istringstream runs(
#include "recording.inc"
        );
        std::vector<buttons> all;
        std::size_t frames = 0;
        for (char letter = 0; runs >> frames >> letter;)
            all.insert(all.end(), frames, (1U << letters.find(letter)) >> 1U);
        return all;
    }();
    return keys;
}

controls tap(session& playing, buttons key) {
    playing.wait_for_worker();
    return {.held = key, .pressed = key};
}

} // namespace

int recording_length() {
    return static_cast<int>(recording().size());
}

controls recorded_controls(session& playing) {
    const auto played = static_cast<std::size_t>(playing.state().frame);
    return tap(playing, played < recording().size() ? recording()[played] : 0);
}

controls autopilot_controls(session& playing) {
    return tap(playing, autopilot(playing.state(), playing.props()));
}

std::string recording_source(const std::vector<buttons>& keys) {
    std::string text = "// The keys of the recorded game. docs/rpg.md says how to record it again.\nR\"(";
    int runs = 0;
    for (auto run = keys.begin(); run != keys.end(); ++runs) {
        const auto end = std::find_if(run, keys.end(), [&](buttons key) { return key != *run; });
        text += runs % 24 == 0 ? '\n' : ' ';
        text += std::to_string(end - run);
        text += letters.at(static_cast<std::size_t>(std::bit_width(*run)));
        run = end;
    }
    return text + "\n)\"\n";
}

} // namespace rpg
