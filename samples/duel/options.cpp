#include "options.hpp"

#define CXXOPTS_NO_REGEX
#include <cxxopts.hpp>

#include <charconv>
#include <iostream>
#include <stdexcept>

namespace duel {
namespace {

constexpr const char* key_help = R"(
Keys:
  Arrows or WASD  walk, jump and crouch; hold back to guard
  Z or J          punch; with Down, an uppercut
  X or K          kick; with Down, a sweep
  C or L          fireball; with a full meter, the storm
  P               pause a local game or a replay, and rewind it with the slider
  F1              inspector
  Escape          quit
Punch, punch, kick, fireball is a combo.
)";

template <class Number>
Number whole_number(std::string_view text, const std::string& what, Number least, Number most) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || value < least || value > most)
        throw std::invalid_argument(what + " must be from " + std::to_string(least) + " to " +
                                    std::to_string(most) + ", not '" + std::string(text) + "'");
    return value;
}

std::optional<endpoint> read_endpoint(const cxxopts::ParseResult& given, const std::string& name) {
    if (given.count(name) == 0) return std::nullopt;
    const auto& text = given[name].as<std::string>();
    const std::size_t colon = text.rfind(':');
    const bool hosts = name == "host";
    if (colon == 0 || (colon == std::string::npos && !hosts))
        throw std::invalid_argument("--" + name + " needs ADDRESS:PORT, not '" + text + "'");
    return endpoint{colon == std::string::npos ? "127.0.0.1" : text.substr(0, colon),
                    whole_number<std::uint16_t>(text.substr(colon + 1), "the port of --" + name,
                                                hosts ? 0 : 1, UINT16_MAX)};
}

} // namespace

std::optional<options> read_options(int argc, const char* const* argv) {
    cxxopts::Options parser{"duel", "A fighting game of linear scripts, with rollback netcode. With no "
                                    "options you fight a bot."};
    const auto text = [] { return cxxopts::value<std::string>(); };
    auto add = parser.set_width(110).add_options();
    add("host", "Wait for a player, on 127.0.0.1 unless given an address. Port 0 takes a free one", text(),
        "[ADDRESS:]PORT");
    add("join", "Play against a host", text(), "ADDRESS:PORT");
    add("lag", "Delay what is sent by this many milliseconds (80 against the bot, or else 0)", text(), "MS");
    add("loss", "Lose this percentage of what is sent (0)", text(), "PERCENT");
    add("headless", "Let bots play one match over ENet, and check its hashes (the default with no display)");
    add("bot", "Let a bot play your side in the window");
    add("seed", "The seed of the bots and of the losses (1)", text(), "N");
    add("fault", "Nudge this side's game in that frame, to show a mismatch", text(), "FRAME");
    add("record", "Save the match in this file when it ends", text(), "FILE");
    add("replay", "Play a recording again. With --headless, check it and print its hash", text(), "FILE");
    add("inspector", "Begin with the inspector open");
    add("screenshot", "Let bots play with no window, and save the picture at --frame", text(), "FILE");
    add("frame", "The frame of the screenshot (300)", text(), "N");
    add("film", "Save a cutscene beside its script, as numbered pictures", text(), "FOLDER");
    add("h,help", "Print this");

    const cxxopts::ParseResult given = parser.parse(argc, argv);
    if (given.count("help") != 0) {
        std::cout << parser.help() << key_help;
        return std::nullopt;
    }
    if (!given.unmatched().empty())
        throw std::invalid_argument("'" + given.unmatched().front() + "' is not an option; try --help");
    const auto refuse_both = [&](const std::string& one, const std::string& other) {
        if (given.count(one) != 0 && given.count(other) != 0)
            throw std::invalid_argument("--" + one + " cannot go with --" + other);
    };
    refuse_both("host", "join");
    for (const char* other : {"host", "join", "headless"})
        for (const char* one : {"screenshot", "film"}) refuse_both(one, other);
    refuse_both("screenshot", "film");
    for (const char* other : {"screenshot", "film"}) refuse_both("record", other);
    for (const char* other : {"host", "join", "lag", "loss", "bot", "seed", "fault", "record", "film"})
        refuse_both("replay", other);
    if (given.count("frame") > 0 && given.count("screenshot") == 0)
        throw std::invalid_argument("--frame needs --screenshot");

    const auto number = [&]<class Number>(const std::string& name, Number usual, Number least, Number most) {
        if (given.count(name) == 0) return usual;
        return whole_number(given[name].as<std::string>(), "--" + name, least, most);
    };
    options chosen{.headless = given["headless"].as<bool>(),
                   .inspector = given["inspector"].as<bool>(),
                   .bot = given["bot"].as<bool>(),
                   .host = read_endpoint(given, "host"),
                   .join = read_endpoint(given, "join"),
                   .seed = number("seed", 1U, 0U, UINT32_MAX),
                   .fault = number("fault", 0U, 2U, 100'000U),
                   .frame = number("frame", 300U, 1U, 100'000U)};
    chosen.quality = {
        number("lag", chosen.is_remote() || chosen.headless ? 0 : 80, 0, link_quality::most_lag),
        number("loss", 0, 0, link_quality::most_loss)};
    const auto file = [&](const std::string& name) {
        return given.count(name) == 0 ? std::nullopt : std::optional{given[name].as<std::string>()};
    };
    chosen.screenshot = file("screenshot");
    chosen.film = file("film");
    chosen.record = file("record");
    chosen.replay = file("replay");
    return chosen;
}

} // namespace duel
