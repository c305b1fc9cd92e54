// Lengths, animations and combinators keep to their deadlines, so the size of a tick decides nothing.

#include "dice.hpp"

#include "support/catch.hpp"

#include <coframe/coframe.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

using namespace std::chrono_literals;
using coframe::task;

enum class shape : std::uint8_t { sleep, tween, animate, sequence, all, race, alongside, timeout, laps };

struct tree {
    shape what;
    std::chrono::milliseconds time;
    int number;
    std::vector<tree> parts = {};
};

tree grow(property::dice& dice, int depth, int& count) {
    // The round ones make ties, and 50 ms is a whole number of frames.
    constexpr std::array times{0, 1, 3, 10, 10, 20, 20, 30, 37, 40, 50, 50, 90, 125};
    const bool is_leaf = depth == 0 || (count != 0 && dice.one_in(4));
    const auto what = static_cast<shape>(is_leaf ? dice.below(3) : 3 + dice.below(6));
    tree made{what, std::chrono::milliseconds{times.at(dice.below(times.size()))}, ++count};
    if (is_leaf) return made;
    const std::size_t width = what >= shape::timeout ? 1 : what == shape::alongside ? 2 : 2 + dice.below(2);
    for (std::size_t i = 0; i < width; ++i) made.parts.push_back(grow(dice, depth - 1, count));
    return made;
}

std::string text_of(const tree& whole) {
    constexpr std::array<std::string_view, 9> names{"sleep", "tween",     "animate", "sequence", "all",
                                                    "race",  "alongside", "timeout", "laps"};
    std::string text = std::to_string(whole.number) + ':';
    text += names.at(static_cast<std::size_t>(whole.what));
    text += '(';
    if (whole.parts.empty() || whole.what == shape::timeout) text += std::to_string(whole.time.count());
    for (const tree& part : whole.parts) text += ' ' + text_of(part);
    return text + ')';
}

/// Writes down each start, each end with its result, and each cancel.
task<> play(const tree& whole, std::string& story) {
    const auto tell = [&](std::string_view what) {
        story += std::to_string(whole.number);
        story += what;
        story += ' ';
    };
    const coframe::on_cancel cut{[&] { tell("x"); }};
    tell("<");
    std::vector<task<>> parts;
    parts.reserve(whole.parts.size());
    for (const tree& part : whole.parts) parts.push_back(play(part, story));
    float value = 0;
    switch (whole.what) {
    case shape::sleep: co_await whole.time; break;
    case shape::tween: co_await coframe::tween(value, 1, whole.time); break;
    case shape::animate:
        co_await coframe::animate(whole.time, [&](float share) {
            if (share == 1) tell("=1");
        });
        break;
    case shape::sequence:
        for (task<>& part : parts) co_await std::move(part);
        break;
    case shape::all: co_await coframe::all(std::move(parts)); break;
    case shape::race: {
        const coframe::race_result<> first = co_await coframe::race(std::move(parts));
        tell('=' + std::to_string(first.index));
        break;
    }
    case shape::alongside: co_await coframe::alongside(std::move(parts[0]), std::move(parts[1])); break;
    case shape::timeout: {
        const bool in_time = co_await coframe::with_timeout(std::move(parts[0]), whole.time);
        tell(in_time ? "=in time" : "=late");
        break;
    }
    case shape::laps: co_await coframe::repeated(3, [&] { return play(whole.parts[0], story); }); break;
    }
    tell(">");
}

/// The story when `step` is called until the script has ended.
template <class Step>
std::string story_of(const tree& whole, double speed, Step step) {
    std::string story;
    coframe::scheduler scripts;
    const coframe::scope home = scripts.make_scope();
    home.set_speed(speed);
    for (home.spawn(play(whole, story)); scripts.size() != 0;) step(scripts, home);
    return story;
}

} // namespace

TEST_CASE("a tree of timed waits tells one story at any step, at any speed and in a skip", "[story]") {
    using coframe::scheduler;
    using coframe::scope;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        property::dice dice{seed * 0x9E37'79B9'7F4A'7C15};
        int count = 0;
        const tree whole = grow(dice, 1 + static_cast<int>(seed / 100), count); // the small ones first
        INFO(text_of(whole));
        const auto at_step = [&](std::chrono::microseconds step) {
            return story_of(whole, 1, [&](scheduler& scripts, const scope&) { scripts.advance(step); });
        };

        // Every deadline falls on one of these steps, so no branch has any credit.
        const std::string expected = at_step(1ms);
        for (const std::chrono::microseconds step : {6944us, 33'000us, 100'000us, 10'000'000us}) {
            CAPTURE(step.count());
            REQUIRE(at_step(step) == expected);
        }
        for (const double speed : {0.3, 1.0, 4.0, 1000.0}) {
            CAPTURE(speed);
            REQUIRE(story_of(whole, speed, [](scheduler& scripts, const scope&) { scripts.tick(); }) ==
                    expected);
        }
        REQUIRE(story_of(whole, 1, [](scheduler&, const scope& home) { home.skip(); }) == expected);
        REQUIRE(story_of(whole, 1, [&](scheduler& scripts, const scope& home) {
                    home.set_speed(static_cast<double>(dice.below(8)) / 2);
                    const coframe::hold paused = dice.one_in(4) ? home.pause() : coframe::hold{};
                    if (dice.one_in(4)) home.skip(coframe::frames(2));
                    scripts.advance(std::chrono::microseconds{1000 * dice.below(60)});
                }) == expected);
    }
}
