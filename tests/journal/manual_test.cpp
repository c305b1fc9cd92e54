#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/journal.hpp>

#include <sstream>

// The examples of docs/saving.md.

using namespace std::chrono_literals;

namespace {

struct world {
    float king_x = 0;
    int gold = 0;
    int laps = 0;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(world, king_x, gold, laps)
};

coframe::task<bool> ask(world&) {
    co_await 1s;
    co_return true;
}

coframe::task<> patrol(coframe::journal& j, world& w) {
    for (int lap = j.restore(0);; j.checkpoint(++lap)) {
        co_await j.wait("walk", 4s);
        co_await j.step("report", [&] { w.laps = lap + 1; });
    }
}

coframe::task<> quest(coframe::journal& j, world& w) {
    co_await j.tween("walk", w.king_x, 9.0F, 3s);
    const bool yes = co_await j.step("ask", ask(w));
    if (yes) co_await j.step("pay", [&] { w.gold += 100; });
    co_await j.wait("rest", 5s);
    co_await j.step("patrol", [&](coframe::journal& inner) { return patrol(inner, w); });
}

void write_game(std::ostream& file, const coframe::journal& j, const world& w) {
    const nlohmann::json saved = {{"world", w}, {"quest", j.save()}};
    file << saved;
}

void read_game(std::istream& file, coframe::scheduler& scripts, coframe::journal& j, world& w) {
    const nlohmann::json saved = nlohmann::json::parse(file);
    j = coframe::journal::load(saved.at("quest"));
    w = saved.at("world");
    scripts.spawn(quest(j, w));
    scripts.flush();
}

} // namespace

TEST_CASE("the manual's quest pays once and keeps its time, wherever it is saved") {
    const int saved_on = GENERATE(0, 100, 240, 300, 800);
    std::stringstream file;
    {
        world w;
        coframe::journal j;
        coframe::scheduler scripts;
        scripts.spawn(quest(j, w));
        for (int frame = 0; frame < saved_on; ++frame) scripts.tick();
        write_game(file, j, w);
    }
    world w;
    coframe::journal j;
    coframe::scheduler scripts;
    read_game(file, scripts, j, w);
    for (int frame = saved_on; frame < 17 * 60 - 1; ++frame) scripts.tick();
    CHECK(w.laps == 1);
    scripts.tick();
    CHECK(w.laps == 2);
    CHECK(w.gold == 100);
    CHECK(w.king_x == 9.0F);
}
