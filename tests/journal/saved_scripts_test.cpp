#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <fstream>
#include <functional>
#include <memory>
#include <sstream>
#include <stdexcept>

using namespace std::chrono_literals;
using coframe::frames;
using coframe::hold;
using coframe::journal;
using coframe::journal_error;
using coframe::saved_id;
using coframe::task;
using nlohmann::json;
using kind = coframe::load_problem_kind;
using lines = std::vector<std::string>;

namespace {

struct town_world {
    int frame = 0;
    int gold = 0;
    float x = 0;
    lines log;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(town_world, frame, gold, x, log)
};

struct too_poor : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct town;
using tale = std::function<task<>(journal&, town&, int)>;
using input = std::function<void(town&)>;

/// A game with one kind of script, whose argument says which part it plays.
struct town {
    explicit town(const tale& script, int parts = 1) {
        saves.keep("world", w);
        saves.keep("post", post);
        saves.define_error<too_poor>("too_poor");
        saves.define("tale", [this, script](journal& j, int part) { return script(j, *this, part); });
        for (int part = 0; part < parts; ++part) saves.spawn("town", "tale", part);
    }

    void tick(int count = 1, const input& before = {}) {
        for (; count > 0; --count) {
            ++w.frame;
            if (before) before(*this);
            scripts.tick();
        }
    }

    task<> note(journal& j, const std::string& what) {
        const auto write = [this, what] { w.log.push_back(what + " on " + std::to_string(w.frame)); };
        return j.step("note", write);
    }

    town_world w;
    coframe::event<int> bell;
    coframe::channel<int> post;
    coframe::gate door;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

/// Requires every save to be right, and gives the world at the end.
town_world checked(const tale& script, int parts, int ticks, const input& before = {}) {
    const auto make = [&] { return std::make_unique<town>(script, parts); };
    const auto play = [&](town& t, std::uint64_t) { t.tick(1, before); };
    const auto length = static_cast<std::uint64_t>(ticks);
    const auto bad = coframe::check_saves(make, &town::saves, play, {.frames = length, .follow = length});
    CHECK((bad ? to_string(*bad) : "") == "");
    town straight{script, parts};
    straight.tick(ticks, before);
    return straight.w;
}

json save_after(const tale& script, int ticks) {
    town t{script};
    t.tick(ticks);
    return t.saves.save();
}

using finding = std::pair<kind, std::string>;
using findings = std::vector<finding>;

findings load_into(town& t, const json& saved) {
    findings found;
    for (const auto& problem : t.saves.load(saved)) found.emplace_back(problem.kind, problem.place);
    return found;
}

findings problems_of(const json& saved, const tale& script) {
    town t{script, 0};
    return load_into(t, saved);
}

/// The message of the journal_error that fails the script in its first ticks.
std::string refusal_of(const tale& script) {
    try {
        town{script}.tick(3);
    } catch (const coframe::script_error& failed) {
        try {
            std::rethrow_exception(failed.failures().front().error);
        } catch (const journal_error& error) {
            return error.what();
        }
    }
    return "it plays";
}

task<> errand(journal& j, town& t, int) {
    co_await j.step("pay", [&] { t.w.gold += 100; });
    co_await j.wait("rest", frames(10));
    co_await t.note(j, "done");
}

task<> queue_at_door(journal& j, town& t, int part) {
    co_await j.wait("walk", frames(std::array{5, 1, 3}.at(static_cast<std::size_t>(part))));
    const hold turn = co_await j.acquire("door", t.door);
    co_await j.wait("inside", frames(6));
    const std::string name(1, static_cast<char>('A' + part));
    co_await t.note(j, name);
}

// The script of the kept files. It may not change: it stands for the saves that players have.
task<> kept_tale(journal& j, town& t, int part) {
    if (part == 1) {
        const hold turn = co_await j.acquire("door", t.door);
        const auto rung = co_await j.subscribe("bells", t.bell);
        co_await coframe::race(j.wait("slow", 1s), j.wait("quick", frames(1)));
        const hold paused = t.saves.scope("inn").pause();
        co_await j.tween("walk", t.w.x, 8.0F, frames(8));
        const int value = co_await j.step("hear", rung);
        co_await j.step("earn", [&] { t.w.gold += value; });
    } else if (part == 2) {
        const int value = co_await j.step("bell", t.bell);
        const hold turn = co_await j.acquire("door", t.door);
        co_await j.step("earn", [&] { t.w.gold += 10 * value; });
    } else {
        const auto listen = [&](journal& inner) { return t.saves.scope("inn").run(kept_tale(inner, t, 2)); };
        co_await j.step("inn", listen);
    }
    co_await t.note(j, "end");
}

} // namespace

TEST_CASE("a queue at a gate keeps its order through any save") {
    CHECK(checked(queue_at_door, 3, 20).log == lines{"B on 7", "C on 13", "A on 19"});
}

TEST_CASE("a subscriber that is stunned loses no hit") {
    const tale stunned = [](journal& j, town& t, int) -> task<> {
        const auto hits = co_await j.subscribe("hits", t.bell);
        for (int lap = j.restore(0);; j.checkpoint(++lap)) {
            const int damage = co_await j.step("hit", hits);
            co_await j.step("hurt", [&] { t.w.gold -= damage; });
            co_await j.wait("stun", 100ms);
        }
    };
    const input fight = [](town& t) {
        if (t.w.frame != 2 && t.w.frame != 4) return;
        t.bell.notify(10);
        t.bell.notify(t.w.frame);
    };
    CHECK(100 + checked(stunned, 1, 30, fight).gold == 74);
}

TEST_CASE("what comes during a script's pause and the host's is delivered in spawn order when both end") {
    const tale scene = [](journal& j, town& t, int part) -> task<> {
        if (part == 0) co_await j.step("read", t.post.receive());
        if (part == 1) co_await j.step("quest", t.bell);
        if (part == 2) co_await j.step("sleep", t.saves.scope("town/slow").run(j.wait("nap", 40ms)));
        if (part == 3) {
            co_await j.wait("before", frames(3));
            const hold paused = t.saves.scope("town").pause();
            co_await j.wait("talk", frames(5));
            co_await j.step("ring", [&] { t.bell.notify(1); });
            co_await j.wait("talk", frames(2));
        }
        const std::string name = std::to_string(part);
        co_await t.note(j, name);
    };
    const input host = [](town& t) {
        if (t.w.frame == 1) t.saves.scope("town/slow").set_speed(0.5);
        if (t.w.frame == 2) t.saves.spawn("cutscene", "tale", 3);
        if (t.w.frame == 6) t.post.send(1);
        if (t.w.frame == 10 || t.w.frame == 15) t.saves.set_paused("town", t.w.frame == 10);
    };
    CHECK(checked(scene, 3, 17, host).log == lines{"3 on 11", "0 on 15", "1 on 15", "2 on 15"});
}

TEST_CASE("a script catches a defined error, and awaits and cancels its children") {
    const tale family = [](journal& j, town& t, int part) -> task<> {
        if (part != 0) {
            co_await j.wait("grow", frames(part));
            co_return co_await t.note(j, "child");
        }
        bool is_poor = false;
        try {
            co_await j.step("buy", [] { throw too_poor("no gold"); });
        } catch (const too_poor&) {
            is_poor = true;
        }
        if (!is_poor) co_return;
        const saved_id slow = co_await j.step("slow", [&] { return t.saves.spawn("town", "tale", 9); });
        const saved_id quick = co_await j.step("quick", [&] { return t.saves.spawn("town", "tale", 4); });
        co_await j.step("await", t.saves.ended(quick));
        co_await j.wait("rest", frames(2));
        t.saves.cancel(slow);
        co_await t.note(j, "parent");
    };
    CHECK(checked(family, 1, 12).log == lines{"child on 4", "parent on 6"});
}

TEST_CASE("a wait that no save can hold fails a saved script on first play, with its file and line") {
    constexpr int line = __LINE__ + 3;
    const tale bare = [](journal& j, town& t, int) -> task<> {
        co_await j.wait("first", frames(1));
        co_await t.saves.scope("inn").emptied();
    };
    CHECK_THAT(refusal_of(bare), contains("saved_scripts_test.cpp:" + std::to_string(line)));
}

TEST_CASE("all that would go wrong in a replay is refused, also if it would not suspend") {
    const int slip = GENERATE(range(0, 11));
    const tale careless = [slip](journal& j, town& t, int) -> task<> {
        const auto mixed = [&](journal& inner) -> task<> {
            co_await t.saves.scope("inn").emptied();
            co_await inner.wait("rest", 1s);
        };
        const auto marked = [&]() -> task<> {
            journal::once("pay", [] {});
            co_await t.saves.scope("inn").emptied();
        };
        coframe::completion<> job;
        coframe::time_budget budget{1ms};
        coframe::event<std::vector<int>> lists;
        coframe::state_machine<int> unkept{0};
        if (slip == 0) co_await job;
        if (slip == 1) co_await budget;
        if (slip == 2) co_await t.scripts.spawn(frames(0));
        if (slip == 3) co_await lists;
        if (slip == 4) co_await unkept.run([](int) -> task<int> { co_return 1; });
        if (slip == 5) co_await j.step("marked", marked);
        if (slip == 6) co_await j.step("mixed", mixed);
        if (slip == 7) t.saves.spawn("town", "tale", 1);
        if (slip == 8) t.saves.set_paused("town", true);
        if (slip == 9) t.saves.close("inn");
        if (slip == 10) {
            const int lap = j.restore(0);
            const auto rung = co_await j.subscribe("bells", t.bell);
            j.checkpoint(lap + 1);
        }
    };
    INFO(slip);
    CHECK_THAT(refusal_of(careless), contains("saved_scripts_test.cpp:") && contains("in a saved script"));
}

TEST_CASE("load reports an effect or a decision outside a step, a new wait, and a throw") {
    const tale effect = [](journal& j, town& t, int) -> task<> {
        ++t.w.gold;
        co_await j.wait("rest", frames(9));
    };
    CHECK(problems_of(save_after(effect, 2), effect) == findings{{kind::changed_value, "/world/gold"}});

    const tale decision = [](journal& j, town& t, int part) {
        return t.w.gold == 0 ? errand(j, t, part) : j.wait("sulk", 1s);
    };
    CHECK(problems_of(save_after(decision, 2), decision) == findings{{kind::diverged, "pay"}});

    const tale longer = [](journal& j, town& t, int part) -> task<> {
        co_await j.wait("new", frames(3));
        co_await errand(j, t, part);
    };
    town t{longer};
    CHECK(load_into(t, save_after(errand, 2)) == findings{{kind::diverged, "pay"}});
    t.scripts.flush();
    t.tick(12);
    CHECK(t.w.gold == 100);
    CHECK(t.w.log == lines{"done on 13"});

    const tale other_kind = [](journal& j, town&, int) -> task<> { co_await j.wait("pay", 1s); };
    const findings failed = problems_of(save_after(errand, 2), other_kind);
    REQUIRE(failed.size() == 1);
    CHECK(failed[0].first == kind::failed);
    CHECK_THAT(failed[0].second, contains("saved_scripts_test.cpp:"));
}

TEST_CASE("a patched block runs for a save from before it, and not for one from after") {
    const auto version = [](bool has_patch) -> tale {
        return [has_patch](journal& j, town& t, int) -> task<> {
            co_await j.wait("walk", frames(3));
            bool is_new = false;
            if (has_patch) is_new = co_await j.patched("walk");
            if (is_new) co_await j.step("rumour", [&] { ++t.w.gold; });
            co_await j.wait("rest", frames(5));
        };
    };
    const int saved_on = GENERATE(1, 4);
    town t{version(true)};
    CHECK(load_into(t, save_after(version(false), saved_on)).empty());
    CHECK(load_into(t, t.saves.save()).empty());
    t.tick(8 - saved_on);
    CHECK(t.w.gold == (saved_on == 1 ? 1 : 0));
    CHECK(t.scripts.size() == 0);
    CHECK(checked(version(true), 1, 9).gold == 1);
}

TEST_CASE("a file that is refused leaves a running game alone, and a good one pays once") {
    town t{errand};
    t.tick(3);
    const json good = t.saves.save();
    const std::vector<std::pair<std::string, json>> damages{
        {"/coframe_saves", 99},    {"/kept/world/gold", "much"}, {"/kept/post/queue", 1},
        {"/scopes/town/time", -1}, {"/scripts/0/scope", "moon"}, {"/scripts/0/arguments/0", "first"},
        {"/scripts/0/id", 9},      {"/scripts/0/spawned", 2}};
    for (const auto& [place, value] : damages) {
        json bad = good;
        bad[json::json_pointer{place}] = value;
        INFO(place);
        CHECK_THROWS_AS(t.saves.load(bad), journal_error);
        CHECK(t.saves.save() == good);
    }
    coframe::scope& kept = t.saves.scope("town");
    CHECK(load_into(t, good).empty());
    CHECK(kept.size() == 1);
    t.tick(20);
    CHECK(t.w.gold == 100);
    CHECK(t.w.log == lines{"done on 10"});
}

TEST_CASE("check_saves finds the first save that goes wrong, also where load cannot") {
    const bool is_visible = GENERATE(true, false);
    const tale careless = [is_visible](journal& j, town& t, int) -> task<> {
        co_await j.wait("walk", frames(2));
        const int then = t.w.frame;
        if (is_visible) ++t.w.gold;
        co_await j.wait("rest", frames(3));
        co_await j.step("pay", [&] { t.w.gold += then; });
    };
    const auto bad = coframe::check_saves([&] { return std::make_unique<town>(careless); }, &town::saves,
                                          [](town& t, int) { t.tick(); }, {.frames = 9, .follow = 5});
    REQUIRE(bad);
    CHECK(bad->place == "/world/gold");
    CHECK(bad->saved_in == (is_visible ? 2 : 3));
    CHECK(bad->differs_in == (is_visible ? 2 : 5));
    CHECK(bad->problems.size() == (is_visible ? 1 : 0));
}

TEST_CASE("a restartable starts again quietly, and a step around a wait that no save can hold is reported") {
    const tale content = [](journal& j, town&, int) { return j.restartable("rest", frames(10)); };
    town t{content};
    CHECK(load_into(t, save_after(content, 4)).empty());
    t.tick(9);
    CHECK(t.scripts.size() == 1);
    t.tick();
    CHECK(t.scripts.size() == 0);

    const tale twice = [](journal& j, town& game, int) {
        return j.step("outer",
                      j.step("two", coframe::in_sequence(game.bell, game.scripts.spawn(coframe::never))));
    };
    town rung{twice};
    rung.bell.notify(1);
    rung.tick();
    CHECK(problems_of(rung.saves.save(), twice) == findings{{kind::restarted, "outer/two"}});
}

TEST_CASE("a hold of the host's and a plain script are reported as not saved") {
    town t{queue_at_door, 2};
    {
        const hold paused = t.saves.scope("town").pause();
        CHECK(problems_of(t.saves.save(), queue_at_door) == findings{{kind::not_saved, "town"}});
    }
    {
        const hold shut = t.door.block();
        t.tick(2);
        CHECK(problems_of(t.saves.save(), queue_at_door) == findings{{kind::not_saved, "door"}});
    }
    t.saves.scope("inn").spawn(coframe::never);
    CHECK(problems_of(t.saves.save(), queue_at_door) == findings{{kind::not_saved, "inn"}});
}

TEST_CASE("the values in a subscription that has outlived its effect are reported as not saved") {
    const tale listener = [](journal& j, town& game, int) -> task<> {
        coframe::subscription<int> heard;
        journal::once("listen", [&] { heard = game.bell.subscribe(); });
        co_await j.wait("busy", frames(3));
        co_await j.step("hear", heard);
        co_await j.wait("rest", frames(9));
    };
    const findings lost{{kind::not_saved, "town"}};
    town t{listener};
    t.tick();
    CHECK(problems_of(t.saves.save(), listener).empty());
    t.bell.notify(1);
    const json with_value = t.saves.save();
    CHECK(problems_of(with_value, listener) == lost);
    t.tick(2);
    CHECK(problems_of(t.saves.save(), listener).empty());

    CHECK(load_into(t, with_value) == lost);
    CHECK(problems_of(t.saves.save(), listener).empty());
}

TEST_CASE("so are those in the host's subscription that a step awaits, but not those in a restartable's") {
    coframe::event<int> horn;
    const auto heard = horn.subscribe();
    const tale borrower = [&](journal& j, town&, int) -> task<> { co_await j.step("hear", heard); };
    const tale content = [&](journal& j, town&, int) {
        return j.restartable("menu", [&]() -> task<> {
            const auto own = horn.subscribe();
            co_await coframe::never;
        });
    };
    const town first{borrower};
    const town second{content};
    horn.notify(1);
    CHECK(problems_of(first.saves.save(), borrower) == findings{{kind::not_saved, "town"}});
    CHECK(problems_of(second.saves.save(), content).empty());
}

TEST_CASE("a block of a gate that a step has taken or ended is reported, though no step waits for the gate") {
    const bool step_takes = GENERATE(false, true);
    const bool step_ends = GENERATE(false, true);
    const tale locker = [=](journal& j, town& game, int) -> task<> {
        hold locked;
        const auto take = [&] { locked = game.door.block(); };
        const auto end = [&] { locked.release(); };
        if (step_takes) co_await j.step("take", take);
        if (!step_takes) take();
        co_await j.wait("scene", frames(3));
        if (step_ends) co_await j.step("end", end);
        if (!step_ends) end();
        co_await j.wait("rest", frames(3));
    };
    const auto report_if = [](bool is_wrong) {
        return is_wrong ? findings{{kind::not_saved, "town"}} : findings{};
    };
    CHECK(problems_of(save_after(locker, 1), locker) == report_if(step_takes));
    CHECK(problems_of(save_after(locker, 4), locker) == report_if(step_ends && !step_takes));
}

TEST_CASE("a try for a semaphore that fails at first and not in the replay is reported") {
    coframe::semaphore seat{1};
    const tale guest = [&](journal& j, town&, int) -> task<> {
        const hold mine = seat.try_acquire();
        co_await j.wait("sit", frames(5));
    };
    hold taken = seat.try_acquire();
    const json saved = save_after(guest, 1);
    CHECK(problems_of(saved, guest).empty());
    taken.release();
    CHECK(problems_of(saved, guest) == findings{{kind::not_saved, "town"}});
}

TEST_CASE("a skip outside a step is not repeated by a load, and later skips work") {
    const tale hurry = [](journal& j, town& game, int part) -> task<> {
        if (part == 1) {
            co_await j.wait("travel", frames(20));
            co_await game.note(j, "arrived");
            co_return;
        }
        co_await j.step("send", [&] { game.saves.spawn("road", "tale", 1); });
        for (int round = 0; round < 2; ++round) {
            co_await j.wait("watch", frames(2));
            game.saves.scope("road").skip(frames(5));
        }
        co_await j.wait("rest", frames(20));
    };
    CHECK(checked(hurry, 1, 14).log == lines{"arrived on 10"});

    town t{hurry};
    CHECK(load_into(t, save_after(hurry, 3)).empty());
    CHECK(t.saves.scope("road").time() == std::chrono::nanoseconds{133'333'333});
}

TEST_CASE("a script that has not started is missed if the replay cancels it") {
    const tale warden = [](journal& j, town& game, int part) -> task<> {
        if (part == 1 && game.w.gold != 0) game.saves.scope("cell").cancel();
        co_await j.wait("rest", frames(5));
    };
    town t{warden, 0};
    t.saves.set_paused("cell", true);
    t.saves.spawn("cell", "tale", 0);
    t.saves.spawn("town", "tale", 1);
    t.w.gold = 1;
    CHECK(problems_of(t.saves.save(), warden) == findings{{kind::diverged, ""}});
}

TEST_CASE("a menu in another scope may cancel the script that called it, and use its journals") {
    const auto menu = [](journal& outer, journal& inner, town& game) -> task<> {
        const int lap = inner.restore(0);
        co_await inner.wait("fade", frames(2));
        game.saves.cancel(saved_id{1});
        inner.checkpoint(lap + 1);
        ++game.w.gold;
        co_await coframe::all(game.note(inner, "inner"), game.note(outer, "outer"));
    };
    const tale quest = [&](journal& j, town& game, int) {
        return j.step("menu",
                      [&](journal& inner) { return game.saves.scope("ui").run(menu(j, inner, game)); });
    };
    const town_world end = checked(quest, 1, 4);
    CHECK(end.gold == 1);
    CHECK(end.log.empty());
}

TEST_CASE("a next_frame that is ready in a save gets that tick's delta from a flush") {
    const tale walker = [](journal& j, town& game, int) -> task<> {
        const coframe::tick_info tick = co_await j.step("walk", coframe::next_frame);
        co_await j.step("move", [&] { game.w.x += tick.delta; });
    };
    const tale warden = [&](journal& j, town& game, int part) -> task<> {
        if (part == 1) co_return co_await walker(j, game, part);
        co_await j.wait("first", frames(1));
        co_await j.step("pause", [&] { game.saves.set_paused("road", true); });
    };
    town first{warden};
    first.saves.spawn("road", "tale", 1);
    first.saves.scope("road").set_speed(0.5);
    first.scripts.advance(40ms);
    REQUIRE(first.w.x == 0);
    town second{warden, 0};
    CHECK(load_into(second, json::parse(first.saves.save().dump())).empty());
    for (town* game : {&first, &second}) {
        game->saves.set_paused("road", false);
        game->scripts.flush();
        CHECK(game->w.x == 0.02F);
    }
}

TEST_CASE("a patch in an arm that never started does not take the record of one in another branch") {
    const tale twins = [](journal& j, town& game, int) -> task<> {
        const auto rumour = [&]() -> task<> { co_await j.patched("rumour"); };
        const auto winner = [&]() -> task<> {
            co_await game.note(j, "first");
            co_await rumour();
            co_await game.note(j, "second");
        };
        const auto won = co_await coframe::race(winner(), rumour());
        co_await j.wait("rest", frames(3));
        co_await game.note(j, "arm " + std::to_string(won.index()));
    };
    CHECK(checked(twins, 1, 4).log == lines{"first on 0", "second on 0", "arm 0 on 3"});
}

TEST_CASE("a patch that has moved into a branch, or out of one, keeps its answer") {
    const auto quest = [](bool is_in_branch) -> tale {
        return [is_in_branch](journal& j, town& game, int) -> task<> {
            const auto rest = [&]() -> task<> {
                const bool is_new = co_await j.patched("bonus");
                co_await j.wait("rest", frames(3));
                co_await game.note(j, is_new ? "new" : "old");
            };
            if (is_in_branch) co_await coframe::race(rest(), coframe::never);
            if (!is_in_branch) co_await rest();
        };
    };
    const bool moves_in = GENERATE(true, false);
    town t{quest(moves_in), 0};
    CHECK(load_into(t, save_after(quest(!moves_in), 1)).empty());
    t.tick(2);
    CHECK(t.w.log == lines{"new on 3"});
}

TEST_CASE("a value or a kind that a game lacks is reported, and stays in its saves") {
    coframe::scheduler scripts;
    coframe::saved_scripts other{scripts};
    int luck = 7;
    other.keep("luck", luck);
    const auto problems = other.load(save_after(errand, 4));
    REQUIRE(problems.size() == 2);
    CHECK(finding{problems[0].kind, problems[0].place} == finding{kind::missing_value, "/luck"});
    CHECK(finding{problems[1].kind, problems[1].place} == finding{kind::unknown_kind, "tale"});
    CHECK(other.is_running(problems[1].script));
    CHECK(luck == 7);
    scripts.tick();

    town t{errand};
    CHECK(load_into(t, other.save()).empty());
    t.tick(6);
    CHECK(t.w.gold == 100);
    CHECK(t.w.log == lines{"done on 10"});
}

TEST_CASE("a journal of version 1 is adopted, and not paid again") {
    town t{errand, 0};
    t.saves.adopt(journal::load(json::parse(R"({"coframe_journal": 1, "rate": [60, 1], "checkpoint": null,
        "steps": [{"name": "pay", "kind": "step", "ended": 1}, {"name": "rest", "kind": "wait", "left": 5}]})")),
                  "town", "tale", 0);
    if (GENERATE(true, false)) CHECK(load_into(t, t.saves.save()).empty());
    t.scripts.flush();
    t.tick(6);
    CHECK(t.w.gold == 0);
    CHECK(t.w.log == lines{"done on 5"});
}

TEST_CASE("spawn refuses a kind, arguments or a path that cannot be, and takes literals as strings") {
    town t{errand, 0};
    CHECK_THROWS_AS(t.saves.spawn("town", "ballad"), std::invalid_argument);
    CHECK_THROWS_AS(t.saves.spawn("town", "tale", "first"), std::invalid_argument);
    CHECK_THROWS_AS(t.saves.spawn("town//inn", "tale", 0), std::invalid_argument);
    CHECK_THROWS_AS(t.saves.keep("world", t.w), std::invalid_argument);
    t.saves.define("say", [&](journal& j, const std::string& line) { return t.note(j, line); });
    t.saves.spawn("", "say", "hello");
    CHECK(t.w.log == lines{"hello on 0"});
}

TEST_CASE("a kept state machine goes on in its state") {
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
    coframe::state_machine<int> moves{0};
    const auto step_up = [](int now) -> task<int> {
        co_await frames(2);
        co_return now + 1;
    };
    saves.keep("moves", moves);
    saves.define("body", [&](journal& j) { return j.restartable("moves", moves.run(step_up)); });
    saves.spawn("", "body");
    for (int tick = 0; tick < 4; ++tick) scripts.tick();
    const json saved = saves.save();
    moves.go(9);
    CHECK(saves.load(saved).empty());
    CHECK(moves.previous() == 1);
    for (int tick = 0; tick < 2; ++tick) scripts.tick();
    CHECK(moves.current() == 3);
}

TEST_CASE("a game that goes round for long saves no more than it did at first") {
    const tale rounds = [](journal& j, town& t, int part) -> task<> {
        for (int lap = j.restore(0);;) {
            const std::string name = part == 0 ? "round" : std::to_string(lap % 10);
            co_await coframe::race(j.wait(name, frames(1)), j.step("bell", t.bell));
            j.checkpoint(++lap);
            if (part == 2) co_await j.wait("tail", frames(1));
        }
    };
    town t{rounds, 3};
    const auto size = [&] {
        std::string text = t.saves.save().dump();
        std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
        return text.size();
    };
    t.tick(62);
    const std::size_t early = size();
    t.tick(2000);
    CHECK(size() == early);
}

TEST_CASE("the kept save of a whole game plays on, also with its whole numbers written as 3.0") {
    json saved = json::parse(std::ifstream{SAVES_FOLDER "/game-1.json"});
    if (GENERATE(true, false)) {
        const json flat = saved.flatten();
        for (const auto& [place, value] : flat.items())
            if (value.is_number()) saved[json::json_pointer{place}] = value.get<double>();
    }
    town t{kept_tale};
    CHECK(t.saves.load(std::istringstream{"\xEF\xBB\xBF" + saved.dump()}).empty());
    t.tick(5);
    CHECK(t.w.gold == 77);
    CHECK(t.w.log == lines(3, "end on 9"));
}
