#include "released_game.hpp"

#include <stdexcept>

// The scripts of the kept saves, with no name on any wait. A step around more than one wait stays, since a
// save has only its result. Games of version 2 were written by these scripts, so they may not change either.

namespace released {
namespace plain {
namespace {

using namespace std::chrono_literals;
using coframe::frames;
using coframe::journal;
using coframe::task;

task<> errand(game& g) {
    co_await coframe::tween(g.w.x, 9.0F, 110ms, coframe::ease::in_out_quad);
    const auto hits = g.hit.subscribe();
    const std::optional<bool> yes = co_await coframe::with_timeout(g.answer, 500ms);
    if (yes.value_or(false)) journal::once("pay", [&] { g.w.gold += 100; });
    for (int lap = journal::restore(0); lap < 3; journal::checkpoint(++lap)) {
        co_await 55ms;
        journal::once("lap", [&] { g.note("lap" + std::to_string(lap)); });
    }
    co_await coframe::next_frame;
    co_await coframe::until([&] { return g.w.now > 28; });
    const int damage = co_await hits;
    const std::optional<int> letter = co_await g.post.receive();
    co_await g.bell;
    co_await coframe::animate(100ms, [&](float t) { g.w.glow = t; });
    journal::once("end", [&] { g.note("errand" + std::to_string(damage + letter.value_or(0))); });
}

task<> courier(game& g) {
    co_await coframe::all(coframe::tween(g.w.x, 9.0F, 110ms), 50ms);
    const std::optional<bool> yes = co_await coframe::with_timeout(g.answer, 500ms);
    if (yes.value_or(false)) journal::once("pay", [&] { g.w.gold += 100; });
    for (int lap = journal::restore(0); lap < 3; journal::checkpoint(++lap)) {
        co_await 55ms;
        journal::once("lap", [&] { g.note("lap" + std::to_string(lap)); });
    }
    co_await coframe::until([&] { return g.w.now > 28; });
    const std::optional<int> letter = co_await g.post.receive();
    co_await coframe::animate(150ms, [&](float t) { g.w.glow = t; });
    journal::once("end", [&] { g.note("courier" + std::to_string(letter.value_or(0))); });
}

task<> round(game& g) {
    co_await coframe::tween(g.w.y, 4.0F, 70ms);
    co_await frames(3);
    journal::once("turn", [&] { g.w.gold += 1; });
    co_await coframe::tween(g.w.y, 0.0F, 70ms);
}

task<> patrol(game& g) {
    co_await coframe::repeated(2, [] { return 40ms; });
    co_await coframe::race(coframe::repeated([&] { return round(g); }), g.bell);
    journal::once("alarm", [&] { g.note("alarm"); });
    co_await coframe::repeated([&] { return round(g); });
}

task<int> sulk(game& g, int now) {
    co_await frames(9);
    journal::once("sulk", [&] { g.note("mood" + std::to_string(now)); });
    co_return now + 1;
}

task<> moody(game& g) {
    co_await coframe::until([&] { return g.w.now > 4; });
    const std::optional<bool> heard = co_await journal::step("listen", coframe::with_timeout(g.answer, 1s));
    journal::once("heard", [&] { g.note(heard ? "heard" : "deaf"); });
    co_await g.mood.run([&g](int now) { return sulk(g, now); });
}

task<> smith(game& g, int number) {
    co_await frames(number);
    const coframe::hold turn = co_await g.forge.acquire("forge");
    co_await frames(4);
    journal::once("done", [&] { g.note("smith" + std::to_string(number)); });
}

task<int> haggle(game& g) {
    co_await frames(3);
    const int bid = co_await g.hit;
    co_return bid + 1;
}

task<> market(game& g) {
    {
        const coframe::hold shut = co_await g.door.acquire("door");
        co_await coframe::all(smith(g, 3), smith(g, 1), coframe::tween(g.w.z, 2.0F, frames(6)));
    }
    bool is_locked = false;
    try {
        journal::once("chest", [] { throw std::out_of_range("locked"); });
    } catch (const std::out_of_range&) {
        is_locked = true;
    }
    const bool is_new = co_await journal::patched("stall");
    const int price = co_await journal::step("shop", g.saves.scope("ui").run(haggle(g)));
    co_await coframe::alongside(coframe::in_sequence(50ms, 50ms), coframe::tween(g.w.z, 9.0F, 1s));
    const coframe::saved_id child = journal::once("hire", [&] { return g.saves.spawn("town", "smith", 2); });
    co_await g.saves.ended(child);
    co_await journal::step("fair", smith(g, 4));
    journal::once("end", [&] { g.note("market" + std::to_string(is_locked && is_new ? price : 0)); });
}

task<> guest(game& g) {
    co_await g.door.opened();
    const coframe::hold slowed = g.saves.scope("ui").scale(0.5);
    co_await frames(8);
    journal::once("end", [&] { g.note("guest"); });
}

/// The waits that no save could hold before version 2.
task<> juggler(game& g) {
    float reach = 0;
    const auto is_early = [&g] { return g.w.now < 30; };
    co_await coframe::all(coframe::tween(reach, 3.0F, frames(2)), coframe::tween_punch(g.w.gold, 8, 100ms));
    for (int toss = 0; toss < 3; ++toss) co_await frames(1);
    for (int toss = 0; toss < 3; ++toss) co_await coframe::next_frame;
    co_await coframe::race(g.door.opened(), coframe::never);
    co_await coframe::all(coframe::tween_by(g.w.gold, 40, frames(8)),
                          coframe::tween_yoyo(g.w.glow, reach, 50ms));
    const int mood = co_await g.mood.changed();
    co_await coframe::while_true(is_early, coframe::tween_spring(g.w.glow, 5.0F));
    co_await coframe::skippable(coframe::tween_from(g.w.glow, reach, 1s), g.bell);
    co_await journal::step("bow", coframe::with_timeout(g.answer, frames(8)));
    journal::once("end", [&] { g.note("juggler" + std::to_string(mood + static_cast<int>(reach))); });
}

} // namespace
} // namespace plain

void game::define_plain() {
    saves.set_release("1.2");
    saves.define("errand", [this] { return plain::errand(*this); });
    saves.define("courier", [this] { return plain::courier(*this); });
    saves.define("patrol", [this] { return plain::patrol(*this); });
    saves.define("moody", [this] { return plain::moody(*this); });
    saves.define("market", [this] { return plain::market(*this); });
    saves.define("guest", [this] { return plain::guest(*this); });
    saves.define("juggler", [this] { return plain::juggler(*this); });
    saves.define("smith", [this](int number) { return plain::smith(*this, number); });
}

} // namespace released
