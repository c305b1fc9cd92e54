#include "options.hpp"

#include <cxxopts.hpp>

#include <charconv>
#include <filesystem>
#include <iostream>

namespace rpg {

namespace {

constexpr const char* about =
    R"(The Last Lantern, a small RPG in which everything that takes time is a coframe script.
With no display it plays a recorded game to the victory and prints the story.
)";

constexpr const char* key_help = R"(
Keys:
  Arrows, WASD     walk, move in a menu
  Z, Enter, Space  talk, choose, parry
  X, Backspace     go back, skip the opening
  Esc, P           pause
  F5, F9           quick save, quick load
  F6               with --live, play the scene again
  F1               look inside the running scripts
)";

/// Not left to cxxopts, whose message would not say which option is wrong.
int frame_number(const std::string& text) {
    int number = -1;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number < 0)
        throw std::invalid_argument("--frame needs the number of a frame, from 0, and not '" + text + "'");
    return number;
}

/// A trace or a picture must not be written over a save.
void refuse_overwriting(const options& chosen) {
    for (const std::string& output : {chosen.trace, chosen.screenshot}) {
        for (const std::string& save : {chosen.load, chosen.save}) {
            std::error_code absent;
            if (std::filesystem::equivalent(output, save, absent))
                throw std::invalid_argument(output + " is the saved game, and would be overwritten");
        }
    }
}

} // namespace

std::optional<options> parse_options(int argc, const char* const* argv) {
    options chosen;
    cxxopts::Options parser("rpg", about);
    parser.set_width(100);
    auto add = parser.add_options();
    add("headless", "Play the recorded game with no window, as fast as possible",
        cxxopts::value(chosen.headless));
    add("watch", "Let the game play itself in the window", cxxopts::value(chosen.watch));
    add("live", "Take each edit of samples/rpg/scripts while playing; when headless, play in real time",
        cxxopts::value(chosen.live));
    add("source", "With --live, watch this copy of samples/rpg", cxxopts::value(chosen.source), "FOLDER");
    add("frame", "Stop the recorded game after frame N (implies --headless)", cxxopts::value<std::string>(),
        "N");
    add("screenshot", "Save the last frame as a PNG (implies --headless)", cxxopts::value(chosen.screenshot),
        "FILE");
    add("save", "The file for F5 and F9; when headless, save the last frame there",
        cxxopts::value(chosen.save), "FILE");
    add("load", "Go on from a saved game", cxxopts::value(chosen.load), "FILE");
    add("trace", "Write what every script does, for Perfetto", cxxopts::value(chosen.trace), "FILE");
    add("inspector", "Begin with the F1 panel open, or put it in the screenshot",
        cxxopts::value(chosen.inspector));
    add("h,help", "Print this");

    const cxxopts::ParseResult parsed = parser.parse(argc, argv);
    if (parsed.count("help") != 0) {
        std::cout << parser.help() << key_help;
        return std::nullopt;
    }
    for (const cxxopts::KeyValue& given : parsed.arguments())
        if (given.value().empty() || given.value().starts_with("--"))
            throw std::invalid_argument("--" + given.key() + " needs a value; see --help");
    if (!parsed.unmatched().empty())
        throw std::invalid_argument("unexpected argument '" + parsed.unmatched().front() + "'; see --help");
    if (parsed.count("frame") != 0) chosen.frame = frame_number(parsed["frame"].as<std::string>());
    chosen.headless = chosen.headless || chosen.frame || !chosen.screenshot.empty();
    if (chosen.headless && chosen.watch)
        throw std::invalid_argument(
            "--watch needs the window: leave out --headless, --frame and --screenshot");
    if (!chosen.source.empty() && !chosen.live) throw std::invalid_argument("--source needs --live");
#ifndef __linux__
    if (chosen.live) throw std::invalid_argument("--live works only on Linux");
#endif
    refuse_overwriting(chosen);
    return chosen;
}

} // namespace rpg
