#include "game.hpp"

#include <string>

using namespace std::chrono_literals;

namespace {

int loads = 0; // starts again only if the plug-in was really unloaded

coframe::task<> patrol(game& g) {
    for (;;) {
        co_await coframe::frames(2);
        ++g.steps;
    }
}

coframe::task<> take_hits(game& g) {
    auto hits = g.hit.subscribe();
    for (;;) {
        const int damage = co_await hits;
        g.damage += damage;
    }
}

// Leaves one of each kind of wait under way for the host to cancel.
coframe::task<std::string> stand_guard(game& g) {
    const coframe::finally leave{[&] { ++g.clean_ups; }};
    const auto locked = g.input.block("guard");
    co_await coframe::race(patrol(g), take_hits(g), g.orders.receive(), coframe::tween(g.glow, 1.0F, 5s),
                           coframe::until([&] { return g.steps < 0; }), 1h);
    co_return "relieved";
}

} // namespace

void start_scripts(coframe::scope& scripts, game& g) {
    g.version = version_of_code();
    g.loads_seen = ++loads;
    g.guard = scripts.spawn(stand_guard(g));
    scripts.spawn("sleeper", coframe::frames(30));
}
