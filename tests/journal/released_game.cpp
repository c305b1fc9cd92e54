#include "released_game.hpp"

#include <stdexcept>

namespace released {
namespace {

using namespace std::chrono_literals;
using coframe::frames;
using coframe::journal;
using coframe::task;

/// A wait of each kind, and a loop with a checkpoint.
task<> errand(journal& j, game& g) {
    co_await j.tween("walk", g.w.x, 9.0F, 110ms, coframe::ease::in_out_quad);
    const auto hits = co_await j.subscribe("hits", g.hit);
    const auto first = co_await coframe::race(j.step("ask", g.answer), j.wait("limit", 500ms));
    if (first.index() == 0 && std::get<0>(first)) co_await j.step("pay", [&] { g.w.gold += 100; });
    for (int lap = j.restore(0); lap < 3; j.checkpoint(++lap)) {
        co_await j.wait("rest", 55ms);
        co_await j.step("lap", [&] { g.note("lap" + std::to_string(lap)); });
    }
    co_await j.step("frame", coframe::next_frame);
    co_await j.step("late", coframe::until([&] { return g.w.now > 28; }));
    const int damage = co_await j.step("hit", hits);
    const std::optional<int> letter = co_await j.step("mail", g.post.receive());
    co_await j.step("bell", g.bell);
    co_await j.animate("glow", 100ms, [&](float t) { g.w.glow = t; });
    co_await j.step("end", [&] { g.note("errand" + std::to_string(damage + letter.value_or(0))); });
}

/// The same with no more than release 1.0 had.
task<> courier(journal& j, game& g) {
    co_await coframe::all(j.tween("walk", g.w.x, 9.0F, 110ms), j.wait("yawn", 50ms));
    const auto first = co_await coframe::race(j.step("ask", g.answer), j.wait("limit", 500ms));
    if (first.index() == 0 && std::get<0>(first)) co_await j.step("pay", [&] { g.w.gold += 100; });
    for (int lap = j.restore(0); lap < 3; j.checkpoint(++lap)) {
        co_await j.wait("rest", 55ms);
        co_await j.step("lap", [&] { g.note("lap" + std::to_string(lap)); });
    }
    co_await j.step("late", coframe::until([&] { return g.w.now > 28; }));
    const std::optional<int> letter = co_await j.step("mail", g.post.receive());
    co_await j.animate("glow", 150ms, [&](float t) { g.w.glow = t; });
    co_await j.step("end", [&] { g.note("courier" + std::to_string(letter.value_or(0))); });
}

task<> round(journal& j, game& g) {
    co_await j.tween("out", g.w.y, 4.0F, 70ms);
    co_await j.wait("look", frames(3));
    co_await j.step("turn", [&] { g.w.gold += 1; });
    co_await j.tween("back", g.w.y, 0.0F, 70ms);
}

/// The laps of `repeated` lie flat in these saves.
task<> patrol(journal& j, game& g) {
    co_await coframe::repeated(2, [&] { return j.wait("stretch", 40ms); });
    co_await coframe::race(coframe::repeated([&] { return round(j, g); }), j.step("bell", g.bell));
    co_await j.step("alarm", [&] { g.note("alarm"); });
    co_await coframe::repeated([&] { return round(j, g); });
}

task<int> sulk(game& g, int now) {
    co_await frames(9);
    g.note("mood" + std::to_string(now));
    co_return now + 1;
}

task<> moody(journal& j, game& g) {
    co_await j.restartable("stare", coframe::until([&] { return g.w.now > 4; }));
    const std::optional<bool> heard = co_await j.restartable("listen", coframe::with_timeout(g.answer, 1s));
    co_await j.step("heard", [&] { g.note(heard ? "heard" : "deaf"); });
    co_await j.restartable("moods", g.mood.run([&g](int now) { return sulk(g, now); }));
}

task<> smith(journal& j, game& g, int number) {
    co_await j.wait("come", frames(number));
    const coframe::hold turn = co_await j.acquire("forge", g.forge);
    co_await j.wait("work", frames(4));
    co_await j.step("done", [&] { g.note("smith" + std::to_string(number)); });
}

task<int> haggle(journal& j, game& g) {
    co_await j.wait("think", frames(3));
    const int bid = co_await j.step("bid", g.hit);
    co_return bid + 1;
}

/// Combinators, holds, an error, a patch, a callee and a child.
task<> market(journal& j, game& g) {
    {
        const coframe::hold shut = co_await j.acquire("door", g.door);
        co_await coframe::all(smith(j, g, 3), smith(j, g, 1), j.tween("sign", g.w.z, 2.0F, frames(6)));
    }
    bool is_locked = false;
    try {
        co_await j.step("chest", [] { throw std::out_of_range("locked"); });
    } catch (const std::out_of_range&) {
        is_locked = true;
    }
    const bool is_new = co_await j.patched("stall");
    const int price =
        co_await j.step("shop", [&](journal& inner) { return g.saves.scope("ui").run(haggle(inner, g)); });
    co_await coframe::alongside(coframe::in_sequence(j.wait("bow", 50ms), j.wait("rise", 50ms)),
                                j.tween("sign", g.w.z, 9.0F, 1s));
    const coframe::saved_id child =
        co_await j.step("hire", [&] { return g.saves.spawn("town", "smith", 2); });
    co_await j.step("hired", g.saves.ended(child));
    co_await j.step("fair", [&](journal& inner) { return smith(inner, g, 4); });
    co_await j.step("end", [&] { g.note("market" + std::to_string(is_locked && is_new ? price : 0)); });
}

task<> guest(journal& j, game& g) {
    co_await j.step("door", g.door.opened());
    const coframe::hold slowed = g.saves.scope("ui").scale(0.5);
    co_await j.wait("sit", frames(8));
    co_await j.step("end", [&] { g.note("guest"); });
}

} // namespace

game::game() {
    saves.keep("world", w);
    saves.keep("post", post);
    saves.keep("mood", mood);
}

void game::define_named() {
    saves.define("errand", [this](journal& j) { return errand(j, *this); });
    saves.define("courier", [this](journal& j) { return courier(j, *this); });
    saves.define("patrol", [this](journal& j) { return patrol(j, *this); });
    saves.define("moody", [this](journal& j) { return moody(j, *this); });
    saves.define("market", [this](journal& j) { return market(j, *this); });
    saves.define("guest", [this](journal& j) { return guest(j, *this); });
    saves.define("smith", [this](journal& j, int number) { return smith(j, *this, number); });
}

void game::play_to(int frame) {
    while (w.now < frame) {
        ++w.now;
        if (w.now == 12) answer.notify(true);
        if (w.now == 14 || w.now == 21) hit.notify(w.now);
        if (w.now == 33) post.send(9);
        if (w.now == 38) bell.notify();
        if (w.now == 21 || w.now == 23) saves.set_paused("ui", w.now == 21);
        scripts.tick();
    }
}

} // namespace released
