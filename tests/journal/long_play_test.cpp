#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

using namespace std::chrono_literals;
using coframe::journal;
using coframe::task;

namespace {

/// Each way to write an endless loop that is to stay small. Every lap takes a minute.
struct village {
    village() {
        saves.set_release("1");
        saves.keep("gold", gold);
        saves.keep("x", x);
        saves.keep("shift", shift);
        saves.define("idle", []() -> task<> {
            for (;;) co_await 20s;
        });
        saves.define("guard", [this] { return coframe::repeated([this] { return round(); }); });
        saves.define("baker", [this] { return shift.run([this](int now) { return work(now); }); });
        saves.define("miller", [this]() -> task<> {
            for (int lap = journal::restore(0);; journal::checkpoint(++lap)) co_await round();
        });
        for (const char* kind : {"idle", "guard", "baker", "miller"}) saves.spawn("village", kind);
        scripts.advance(10s);
    }

    task<> round() {
        co_await coframe::all(coframe::tween(x, 9.0F, 20s), 10s);
        co_await coframe::with_timeout(bell, 40s);
        journal::once("wage", [&] { ++gold; });
    }

    task<int> work(int now) {
        co_await round();
        co_return 1 - now;
    }

    /// Plays on, and gives the size of the save with each number as one digit.
    std::size_t size_after(std::chrono::minutes time) {
        for (std::chrono::seconds played{}; played < time; played += 20s) scripts.advance(20s);
        std::string text = saves.save().dump();
        const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
        const auto repeats =
            std::ranges::unique(text, [&](char a, char b) { return is_digit(a) && is_digit(b); });
        return text.size() - repeats.size();
    }

    int gold = 0;
    float x = 0;
    coframe::event<> bell;
    coframe::state_machine<int> shift{0};
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

} // namespace

TEST_CASE("a day of play saves no larger than a minute, but for the digits of its numbers") {
    village played;
    const std::size_t minute = played.size_after(1min);
    CHECK(played.size_after(24h - 1min) <= minute);
    CHECK(played.gold == 3 * 24 * 60);

    village loaded;
    CHECK(loaded.saves.load(played.saves.save()).empty());
    CHECK(loaded.size_after(1min) <= minute);
    CHECK(loaded.gold == played.gold + 3);
}
