// A game that is both saved and rewound. No assertion may stand inside with(), since the framework allocates.

#include "leaves_alone.hpp"
#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/rewind.hpp>
#include <coframe/saved_scripts.hpp>

#include <filesystem>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

using namespace std::chrono_literals;
using coframe::frames;
using coframe::journal;
using coframe::journal_error;
using coframe::rewind_point;
using coframe::rewindable;
using coframe::task;
using nlohmann::json;

namespace {

enum class mood { calm, cross };
// NOLINTNEXTLINE(*-avoid-c-arrays): the macro's own
NLOHMANN_JSON_SERIALIZE_ENUM(mood, {{mood::calm, "calm as a pond on a still day"},
                                    {mood::cross, "cross as two sticks in a fire"}})

struct purse {
    int gold = 0;
    mood now = mood::calm;
    std::string note;
    std::vector<std::vector<int>> map;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(purse, gold, now, note, map)
};

struct no_key : std::runtime_error {
    using runtime_error::runtime_error;
};

struct inn {
    inn() {
        saves.keep("purse", w);
        saves.keep("unused", unused);
        saves.define_error<no_key>("no_key");
        define(1);
        saves.spawn("town", "quest", std::vector{1, 2});
    }

    /// With a factor of 0 the quest throws.
    void define(int factor) {
        saves.define("quest",
                     [this, factor](journal& j, const std::vector<int>&) { return quest(j, factor); });
    }

    task<> quest(journal& j, int factor) {
        if (factor == 0) throw std::range_error{"a slip in the new code"};
        co_await j.wait("walk", frames(3));
        const mood met = co_await j.step("mood", [] { return mood::cross; });
        co_await j.step("count", [] { return std::vector<std::vector<int>>{{1}, {2, 3}}; });
        try {
            co_await j.step("door", [] { throw no_key{"the door is locked, and stays so"}; });
        } catch (const no_key&) { // NOLINT(bugprone-empty-catch)
        }
        const int pay = co_await j.step("ask", answer);
        co_await j.step("pay", [&] {
            w.gold += factor * pay;
            w.now = met;
        });
    }

    purse w;
    coframe::channel<int> unused;
    coframe::event<int> answer;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

void tick(rewindable<inn>& world, int count) {
    world.with([&](inn& g) {
        for (int i = 0; i < count; ++i) g.scripts.tick();
    });
}

/// Plays to the end, and gives the gold.
int finish(rewindable<inn>& world) {
    tick(world, 6);
    world.with([](inn& g) { g.answer.notify(7); });
    tick(world, 1);
    return world.get().w.gold;
}

/// Its script's failure waits in a paused scope for the caller's turn.
struct vault : inn {
    vault() {
        saves.define("heist", [this](journal& j) { return heist(j); });
        saves.spawn("thief", "heist");
    }

    static task<> pick(journal& j) {
        co_await j.wait("pick", frames(2));
        throw no_key{"the vault is locked, and stays so"};
    }

    task<> heist(journal& j) {
        std::string said;
        try {
            co_await j.step("try", saves.scope("lock").run(pick(j)));
        } catch (const no_key& error) {
            said = error.what();
        }
        co_await j.wait("flee", frames(2));
        co_await j.step("tell", [&] { w.note = said; });
    }

    void play(std::size_t frame) {
        saves.set_paused("thief", frame < 6);
        scripts.tick();
    }
};

} // namespace

TEST_CASE("a save changes no byte of its world, and outlives it") {
    json file;
    {
        rewindable<inn> world;
        for (int frame = 0; frame < 6; ++frame, tick(world, 1))
            CHECK(leaves_alone(world, [&] { file = world.get().saves.save(); }));
        CHECK(!leaves_alone(world, [&] { world.with([](inn& g) { g.answer.notify(9); }); }));
        CHECK(leaves_alone(world, [&] { file = world.get().saves.save(); }));
    }
    inn plain;
    CHECK(plain.saves.load(file).empty());
    plain.scripts.tick();
    CHECK(plain.w.gold == 9);

    rewindable<inn> other;
    CHECK(load_into(other, &inn::saves, file).empty());
    tick(other, 1);
    CHECK(other.get().w.gold == 9);
}

TEST_CASE("a world is saved to a file and loaded from it, and the names of enums survive a restore") {
    const std::filesystem::path slot =
        std::filesystem::temp_directory_path() / ("coframe world " + std::to_string(std::random_device{}()));
    rewindable<inn> world;
    rewind_point start;
    world.save(start);
    for (int round = 0; round < 3; ++round) {
        tick(world, 6);
        const std::string text = world.get().saves.save().dump();
        CHECK_THAT(text, contains("cross as two sticks"));
        CHECK(load_into(world, &inn::saves, std::istringstream{text}).empty());
        world.get().saves.save_file(slot);
        CHECK(load_into(world, &inn::saves, slot).empty());
        CHECK(finish(world) == 7);
        CHECK(world.get().w.now == mood::cross);
        world.restore(start);
    }
    std::filesystem::remove(slot);
    CHECK_THROWS_AS(load_into(world, &inn::saves, slot), std::filesystem::filesystem_error);
}

TEST_CASE("a load can be rewound, and its problems belong to the caller") {
    rewindable<inn> world;
    json early = world.get().saves.save();
    CHECK(finish(world) == 7);
    rewind_point done;
    rewind_point loaded;
    world.save(done);
    CHECK(load_into(world, &inn::saves, early).empty());
    CHECK(world.get().w.gold == 0);
    world.save(loaded);
    world.restore(done);
    CHECK(world.get().w.gold == 7);

    early["scripts"][0]["kind"] = "a kind that this game has never had";
    const auto problems = load_into(world, &inn::saves, early);
    world.restore(loaded);
    CHECK(finish(world) == 7);
    REQUIRE(problems.size() == 1);
    CHECK(problems[0].place == "a kind that this game has never had");
}

TEST_CASE("a bad file keeps its error across the border, and changes no byte") {
    rewindable<inn> world;
    tick(world, 5);
    json file = world.get().saves.save();
    const std::string cut = file.dump().substr(0, 90);
    file["kept"]["purse"]["gold"] = "much";
    CHECK(leaves_alone(world, [&] {
        CHECK_THROWS_AS(load_into(world, &inn::saves, file), journal_error);
        CHECK_THROWS_AS(load_into(world, &inn::saves, std::istringstream{cut}), journal_error);
    }));
    CHECK(finish(world) == 7);
}

TEST_CASE("wherever a world runs out of room, its load is undone") {
    inn source;
    for (int frame = 0; frame < 5; ++frame) source.scripts.tick();
    source.w.map.assign(5, {1, 2, 3});
    const json file = source.saves.save();

    constexpr std::size_t capacity = 65536;
    rewindable<inn> world{coframe::rewind_options{.capacity = capacity}};
    rewind_point start;
    world.save(start);
    int undone = 0;
    int loaded = 0;
    for (std::size_t ballast = 30'000; ballast < capacity; ballast += 64, world.restore(start)) {
        try {
            world.with([&](inn& g) { g.w.note.reserve(ballast); });
        } catch (const std::bad_alloc&) {
            break;
        }
        CHECK(world.get().saves.save()["scripts"].size() == 1);
        bool threw = false;
        std::size_t problems = 0;
        const bool is_same = leaves_alone(world, [&] {
            try {
                problems = load_into(world, &inn::saves, file).size();
            } catch (const std::bad_alloc&) {
                threw = true;
            }
        });
        REQUIRE(is_same == threw);
        REQUIRE(problems == 0);
        if (!threw) REQUIRE(world.get().saves.save() == file);
        ++(threw ? undone : loaded);
    }
    CHECK(undone > 20);
    CHECK(loaded > 20);
}

TEST_CASE("saved_scripts is not used across a world's border") {
    rewindable<inn> world;
    const json file = world.get().saves.save();
    inn outside;
    int outer = 0;
    auto& from_outside = const_cast<inn&>(world.get());
    const auto refuses = [&](const std::function<void(inn&)>& attempt) {
        CHECK_THROWS_AS(world.with(attempt), std::logic_error);
    };
    refuses([](inn& g) { static_cast<void>(g.saves.save()); });
    refuses([&](inn& g) { static_cast<void>(g.saves.load(file)); });
    refuses([](inn& g) { static_cast<void>(g.saves.reload([] {})); });
    refuses([&](inn&) { static_cast<void>(load_into(world, &inn::saves, file)); });
    refuses([&](inn& g) { g.saves.keep("outer", outer); });
    refuses([&](inn&) { outside.saves.spawn("town", "quest", std::vector{1}); });
    refuses([&](inn&) { outside.saves.set_release("2"); });
    for (const inn* saved : {&world.get(), &std::as_const(outside)})
        refuses([&](inn&) { coframe::outside_rewind([&] { static_cast<void>(saved->saves.save()); }); });
    CHECK_THROWS_AS(outside.saves.keep("inner", from_outside.w), std::logic_error);
    CHECK_THROWS_AS(from_outside.saves.spawn("town", "quest", std::vector{1}), std::logic_error);
    CHECK_THROWS_AS(from_outside.saves.close("town"), std::logic_error);
    CHECK_THROWS_AS(from_outside.saves.load(file), std::logic_error);
    CHECK(world.get().saves.save() == file);
}

TEST_CASE("first play is checked in a world too") {
    rewindable<inn> world;
    const auto play = [](inn& g) {
        g.saves.define("careless", [&g]() -> task<> {
            g.saves.close("town");
            co_return;
        });
        g.saves.spawn("road", "careless");
        g.scripts.tick();
    };
    CHECK_THROWS_WITH(world.with(play), contains("saved_worlds_test.cpp"));
}

TEST_CASE("a failure that is on its way is saved and rewound") {
    rewindable<vault> world;
    rewindable<vault> other;
    std::vector<rewind_point> points(12);
    for (std::size_t frame = 0; frame < points.size(); ++frame) {
        world.save(points[frame]);
        world.with([&](vault& g) { g.play(frame); });
    }
    for (const std::size_t from : {4U, 0U, 7U, 3U, 4U, 9U, 1U, 5U, 6U, 4U}) {
        world.restore(points[from]);
        json file;
        CHECK(leaves_alone(world, [&] { file = world.get().saves.save(); }));
        CHECK(load_into(other, &vault::saves, file).empty());
        for (rewindable<vault>* one : {&world, &other}) {
            one->with([&](vault& g) {
                for (std::size_t frame = from; frame < points.size(); ++frame) g.play(frame);
            });
            CHECK(one->get().w.note == "the vault is locked, and stays so");
        }
    }
}

TEST_CASE("a reload in a world changes no byte unless it is taken, and can be rewound") {
    rewindable<inn> world;
    world.with([](inn& g) { g.saves.scope("town").spawn(frames(99)); });
    tick(world, 4);
    rewind_point before;
    world.save(before);
    CHECK(leaves_alone(world, [&] {
        const coframe::reload_result result = reload_into(world, &inn::saves, [](inn& g) { g.define(0); });
        CHECK(!result.is_taken);
        CHECK_THAT(result.problems.back().message, contains("a slip in the new code"));
        const auto throws = [](inn& g) {
            g.define(2);
            throw std::range_error{"no"};
        };
        CHECK_THROWS_AS(reload_into(world, &inn::saves, throws), std::range_error);
    }));
    CHECK(reload_into(world, &inn::saves, [](inn& g) { g.define(2); }).is_taken);
    CHECK(finish(world) == 14);
    world.restore(before);
    CHECK(finish(world) == 7);
}

// The manual's recipe.

namespace {

struct match_state {
    int frame = 0;
    int score = 0;
    float ball = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(match_state, frame, score, ball)

struct match {
    match() {
        saves.keep("state", state);
        saves.define("rallies", [this] { return rallies(); });
        saves.spawn("court", "rallies");
    }

    coframe::task<> rallies() {
        for (int rally = coframe::journal::restore(0);; coframe::journal::checkpoint(++rally)) {
            const int power = co_await coframe::journal::step("serve", hit);
            co_await coframe::tween(state.ball, static_cast<float>(power), 100ms);
            coframe::journal::once("score", [&] { state.score = 3 * state.score % 1000 + power; });
        }
    }

    void play(int input) {
        ++state.frame;
        if (input != 0) hit.notify(input);
        scripts.tick();
    }

    match_state state;
    coframe::event<int> hit;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

std::string invite(coframe::rewindable<match>& world, coframe::rewind_history& past, std::size_t guessed) {
    past.look_back(guessed); // to the last frame whose inputs are all confirmed
    const coframe::finally come_back{[&] { past.look_back(0); }};
    return world.get().saves.save().dump();
}

bool join(coframe::rewindable<match>& world, const std::string& invitation) {
    return load_into(world, &match::saves, std::istringstream{invitation}).empty();
}

} // namespace

TEST_CASE("the manual's match is saved to a file, and loaded from it") {
    const std::filesystem::path slot =
        std::filesystem::temp_directory_path() / ("coframe match " + std::to_string(std::random_device{}()));
    coframe::rewindable<match> world;
    world.with([](match& m) { m.play(5); });
    const json before = world.get().saves.save();

    world.get().saves.save_file(slot);
    const auto problems = coframe::load_into(world, &match::saves, slot);

    std::filesystem::remove(slot);
    CHECK(problems.empty());
    CHECK(world.get().saves.save() == before);
}

TEST_CASE("a player joins a running match by a save of its last confirmed frame") {
    constexpr int guessed = 3;
    const auto input = [](int frame) { return frame % 7 == 3 ? frame : 0; };
    const auto play_on = [&](coframe::rewindable<match>& world) {
        world.with([&](match& m) {
            while (m.state.frame < 50) m.play(input(m.state.frame));
        });
        return world.get().saves.save();
    };
    for (int confirmed = 0; confirmed < 20; ++confirmed) {
        coframe::rewindable<match> host;
        coframe::rewind_history past{host, 9};
        past.record();
        for (int frame = 0; frame < confirmed + guessed; ++frame) {
            host.with([&](match& m) { m.play(frame < confirmed ? input(frame) : 99); });
            past.record();
        }
        const std::string invitation = invite(host, past, guessed);
        CHECK(host.get().state.frame == confirmed + guessed);

        coframe::rewindable<match> guest;
        REQUIRE(join(guest, invitation));
        CHECK(guest.get().state.frame == confirmed);
        past.go_back(guessed);
        CHECK(play_on(guest) == play_on(host));
        CHECK(guest.get().state.score != 0);
    }
}
