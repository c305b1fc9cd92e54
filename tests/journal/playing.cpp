#include "playing.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

namespace playing {
namespace {

task<> play_to_the_end(journal& j, game& g) {
    co_await g.played(j, g);
    if (g.w.ended_on < 0) g.w.ended_on = g.w.frame;
    co_await coframe::never;
}

} // namespace

game::game(script to_play, coframe::frame_rate rate, world start)
    : played(std::move(to_play)), w(std::move(start)), scripts({.rate = rate}) {
    slow.set_speed(0.5);
    fast.set_speed(2.3);
    saves.define("script", [this](journal& j) { return play_to_the_end(j, *this); });
    for (int age = 0; age < w.frame % 4; ++age) scripts.tick(); // a load may come to a scheduler of any age
}

game::game(script to_play, coframe::frame_rate rate) : game(std::move(to_play), rate, world{}) {
    saves.spawn("main", "script");
}

game::game(script to_play, world start, const json& saved, coframe::frame_rate rate)
    : game(std::move(to_play), rate, std::move(start)) {
    for (const coframe::load_problem& problem : saves.load(std::istringstream{saved.dump()})) {
        const std::string text = to_string(problem);
        problems.push_back(text.substr(0, text.find(' ') + 1) + problem.place);
        messages += text + '\n';
    }
}

game::game(script to_play, world start, journal progress) : game(std::move(to_play), 60, std::move(start)) {
    saves.adopt(std::move(progress), "main", "script");
    scripts.flush();
}

void game::tick(int count) {
    for (; count > 0; --count) {
        if (++w.frame % 7 == 0) bell.notify(w.frame);
        scripts.tick();
    }
}

std::unique_ptr<game> game::reload(script changed, coframe::frame_rate rate) const {
    return std::make_unique<game>(std::move(changed), w, save(), rate);
}

journal from_text(const std::string& text) {
    return journal::load(std::istringstream{text});
}

std::string first_difference(const script& played, int ticks) {
    std::vector<world> expected;
    for (game straight{played}; straight.w.frame <= ticks; straight.tick()) expected.push_back(straight.w);
    const auto is_wrong = [&](const game& g) {
        return !g.problems.empty() || g.w != expected[static_cast<std::size_t>(g.w.frame)];
    };
    const auto difference = [](const game& g) {
        return "frame " + std::to_string(g.w.frame) + " differs " + g.messages;
    };

    for (game source{played}; source.w.frame < ticks; source.tick()) {
        const auto loaded = source.reload();
        while (!is_wrong(*loaded) && loaded->w.frame < ticks) loaded->tick();
        if (is_wrong(*loaded))
            return "saved on " + std::to_string(source.w.frame) + ", " + difference(*loaded) +
                   source.save().dump();
    }

    for (auto chained = std::make_unique<game>(played); chained->w.frame < ticks;) {
        chained = chained->reload()->reload();
        chained->tick();
        if (is_wrong(*chained)) return "saved on every tick, " + difference(*chained);
    }
    return {};
}

world world_after(const script& played, int ticks) {
    game straight{played};
    straight.tick(ticks);
    return straight.w;
}

std::string replay_error(const json& saved, const script& played) {
    const game loaded{played, {}, saved};
    const auto is_failure = [](const std::string& problem) { return problem.starts_with("failed"); };
    return std::ranges::any_of(loaded.problems, is_failure) ? loaded.messages : "";
}

} // namespace playing
