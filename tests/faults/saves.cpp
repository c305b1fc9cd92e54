// Saving and loading when memory runs out, at each allocation in turn.

#include "allocations/counters.hpp"
#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <new>
#include <optional>
#include <random>
#include <string>
#include <vector>

using coframe::frames;
using coframe::journal;
using coframe::task;
using nlohmann::json;

namespace {

std::int64_t passes_left = 0;
bool fails_for_good = false;
bool has_failed = false;

/// Lets that many allocations pass and fails the next, while `action` runs. Gives whether it threw.
template <class Action>
bool throws_after(std::int64_t passes, bool for_good, Action action) {
    passes_left = passes;
    fails_for_good = for_good;
    has_failed = false;
    refuse_allocation = [] {
        const bool fails = passes_left-- == 0 || (has_failed && fails_for_good);
        has_failed = has_failed || fails;
        return fails;
    };
    const coframe::finally mend{[] { refuse_allocation = nullptr; }};
    try {
        action();
    } catch (const std::bad_alloc&) {
        return true;
    }
    return false;
}

struct no_key : std::runtime_error {
    using runtime_error::runtime_error;
};

struct game {
    explicit game(int played) {
        saves.keep("gold", gold);
        saves.keep("x", x);
        saves.keep("log", log);
        saves.keep("post", post);
        saves.keep("mood", mood);
        saves.set_release("1");
        saves.define_error<no_key>("no_key");
        define();
        for (const int wage : {1, 10})
            saves.spawn("town/a street with a long name", "quest", std::vector{wage});
        saves.ensure("cave", "hermit");
        saves.set_paused("cave", true);
        post.send("a letter that is too long for a short string");
        play(played);
    }

    void define() {
        saves.define("quest",
                     [this](journal& j, const std::vector<int>& wages) { return quest(j, wages[0]); });
        saves.define("hermit", [](journal& j) { return j.restartable("sleep", coframe::never); });
    }

    task<> shop(journal& j) {
        for (int lap = j.restore(0); lap < 3; j.checkpoint(++lap)) co_await j.wait("browse", frames(2));
        co_await j.step("buy", [&] { log.emplace_back("has bought a lamp and a long rope"); });
    }

    task<> quest(journal& j, int wage) {
        const auto heard = co_await j.subscribe("bells", bell);
        const auto route = co_await j.step("plan", [] { return std::vector<std::vector<int>>{{1}, {2, 3}}; });
        try {
            co_await j.step("door", [] { throw no_key{"the door is locked, and stays so"}; });
        } catch (const no_key&) { // NOLINT(bugprone-empty-catch)
        }
        const coframe::hold turn = co_await j.acquire("gate", gate);
        co_await coframe::race(j.wait("late", frames(9)), j.wait("soon", frames(1)));
        co_await coframe::all(j.tween("walk", x, static_cast<float>(wage), frames(6)),
                              j.step("shop", saves.scope("shop").run(shop(j))));
        const int rung = co_await j.step("hear", heard);
        co_await j.step("pay", [&] { gold += wage * rung * route[1][1]; });
    }

    void play(int count) {
        for (; count > 0; --count) {
            bell.notify(2);
            scripts.tick();
        }
    }

    int gold = 0;
    float x = 0;
    std::vector<std::string> log{"the first line of the log, which is long"};
    coframe::channel<std::string> post;
    coframe::state_machine<int> mood{0};
    coframe::event<int> bell;
    coframe::gate gate;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

void check_ending(game& g) {
    g.play(20);
    REQUIRE(g.gold == 66);
    REQUIRE(g.log.size() == 3);
}

/// A load numbers the events of its scripts anew, so the next save may have other numbers than the file.
json save_after_load(const json& file) {
    game g{0};
    REQUIRE(g.saves.load(file).empty());
    return g.saves.save();
}

/// Nothing if saving is refused.
std::optional<json> try_to_save(const game& g) {
    try {
        return g.saves.save();
    } catch (const coframe::journal_error&) {
        return std::nullopt;
    }
}

} // namespace

TEST_CASE("Whichever allocation of a save fails, the game and its old file are as they were") {
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / ("coframe faults " + std::to_string(std::random_device{}()));
    std::filesystem::create_directory(folder);
    const std::filesystem::path slot = folder / "auto.json";
    game g{1};
    g.saves.save_file(slot);
    const auto old_size = std::filesystem::file_size(slot);
    g.play(3);
    const json expected = g.saves.save();
    REQUIRE(expected.dump().size() != old_size);

    std::int64_t passes = 0;
    for (; throws_after(passes, false, [&] { g.saves.save_file(slot); }); ++passes) {
        CAPTURE(passes);
        REQUIRE(g.saves.save() == expected);
        REQUIRE(std::filesystem::file_size(slot) == old_size);
        REQUIRE(std::distance(std::filesystem::directory_iterator{folder}, {}) == 1);
    }
    CHECK(!has_failed);
    CHECK(passes > 100);
    check_ending(g);
    CHECK(json::parse(std::ifstream{slot}) == expected);
    std::filesystem::remove_all(folder);
}

TEST_CASE(
    "Whichever allocation of a load fails, the game is the old one or the new one, or refuses to save") {
    const bool for_good = GENERATE(false, true);
    const json file = game{4}.saves.save();
    const json before = game{9}.saves.save();
    const json loaded = save_after_load(file);
    int unchanged = 0;
    int broken = 0;
    for (std::int64_t passes = 0;; ++passes) {
        CAPTURE(for_good, passes);
        game g{9};
        std::vector<coframe::load_problem> problems;
        const bool threw = throws_after(passes, for_good, [&] { problems = g.saves.load(file); });
        REQUIRE((problems.empty() ? "" : to_string(problems.front())).empty());
        const std::optional<json> after = try_to_save(g);
        if (after) {
            REQUIRE(*after == (threw ? before : loaded));
            unchanged += threw ? 1 : 0;
        } else {
            REQUIRE(threw);
            ++broken;
            g.play(1);
            REQUIRE(g.saves.load(file).empty());
            REQUIRE(g.saves.save() == loaded);
        }
        check_ending(g);
        if (!has_failed) break;
    }
    CHECK(unchanged > 20);
    CHECK(broken > 20);
}

TEST_CASE("Whichever allocation of a reload fails, the game goes on") {
    const json before = game{4}.saves.save();
    const json loaded = save_after_load(before);

    for (std::int64_t passes = 0;; ++passes) {
        CAPTURE(passes);
        game g{4};
        bool is_taken = false;
        const std::function<void()> again = [&] { g.define(); };
        const bool threw = throws_after(passes, false, [&] { is_taken = g.saves.reload(again).is_taken; });
        REQUIRE(is_taken != threw);
        const json after = g.saves.save();
        REQUIRE((after == loaded || (threw && after == before)));
        check_ending(g);
        if (!has_failed) break;
    }
}
