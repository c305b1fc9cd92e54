#include "playing.hpp"

#include <sstream>
#include <utility>

namespace playing {
namespace {

task<> play_to_the_end(game& g) {
    co_await g.played(g.j, g);
    if (g.w.ended_on < 0) g.w.ended_on = g.w.frame;
}

} // namespace

game::game(script to_play, coframe::frame_rate rate, world start, journal progress)
    : played(std::move(to_play)), w(std::move(start)), j(std::move(progress)), scripts({.rate = rate}),
      main(scripts.make_scope()), slow(main.make_scope()), fast(main.make_scope()),
      dozing(main.make_scope()) {
    slow.set_speed(w.slow_speed);
    fast.set_speed(2.3);
    for (int age = 0; age < w.frame % 4; ++age) scripts.tick(); // a load may come to a scheduler of any age
    follow_schedule();
    handle = main.spawn(play_to_the_end(*this));
}

void game::follow_schedule() {
    doze = w.frame % 11 >= 6 ? dozing.pause() : coframe::hold{};
}

void game::tick(int count) {
    for (; count > 0; --count) {
        ++w.frame;
        follow_schedule();
        if (w.frame % 11 == 0) scripts.flush(); // a script that was loaded during the pause catches up
        if (w.frame % 7 == 0) bell.notify(w.frame);
        scripts.tick();
    }
}

std::unique_ptr<game> game::reload(script changed, coframe::frame_rate rate) const {
    auto loaded = std::make_unique<game>(std::move(changed), rate, w, from_text(j.save().dump()));
    loaded->scripts.flush();
    return loaded;
}

journal from_text(const std::string& text) {
    return journal::load(std::istringstream{text});
}

std::string first_difference(const script& played, int ticks) {
    std::vector<world> expected;
    for (game straight{played}; straight.w.frame <= ticks; straight.tick()) expected.push_back(straight.w);
    const auto is_wrong = [&](const game& g) { return g.w != expected[static_cast<std::size_t>(g.w.frame)]; };

    for (game source{played}; source.w.frame < ticks; source.tick()) {
        const auto loaded = source.reload();
        const auto problem = [&](const std::string& what) {
            return "saved on " + std::to_string(source.w.frame) + ", " + what + ": " + source.j.save().dump();
        };
        while (!is_wrong(*loaded) && loaded->w.frame < ticks) loaded->tick();
        if (is_wrong(*loaded)) return problem("frame " + std::to_string(loaded->w.frame) + " differs");
        if (loaded->handle.done() && !loaded->j.unreplayed().empty()) return problem("a step is left over");
    }

    for (auto chained = std::make_unique<game>(played); chained->w.frame < ticks;) {
        chained = chained->reload()->reload();
        chained->tick();
        if (is_wrong(*chained))
            return "saved on every tick, frame " + std::to_string(chained->w.frame) + " differs";
    }
    return {};
}

world world_after(const script& played, int ticks) {
    game straight{played};
    straight.tick(ticks);
    return straight.w;
}

std::string replay_error(const json& saved, const script& played) {
    game loaded{played, 60, {}, journal::load(saved)};
    try {
        loaded.scripts.flush();
    } catch (const coframe::script_error& failed) {
        try {
            std::rethrow_exception(failed.failures().front().error);
        } catch (const journal_error& error) {
            return error.what();
        }
    }
    return {};
}

} // namespace playing
