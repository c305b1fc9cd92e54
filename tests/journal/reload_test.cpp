#include "hamlet.hpp"

#include <optional>
#include <stdexcept>

using namespace hamlet;

namespace {

/// One version of the scene's code.
struct edit {
    std::string word = "old";
    int read = 6;
    bool inserts = false;
    bool drops = false;
    bool retypes = false;
    bool throws = false;
};

task<> say(journal& j, game& g, std::string line, int read) {
    const auto type = [&](float share) {
        g.w.text = line.substr(0, static_cast<std::size_t>(share * static_cast<float>(line.size())));
    };
    co_await j.step("log", [&] { g.note(line); });
    co_await j.animate("type", frames(4), type);
    co_await j.wait("read", frames(read));
}

task<> scene(journal& j, game& g, edit code) {
    const auto line = [&](const char* name) { return j.step(name, say(j, g, code.word + name, code.read)); };
    if (code.inserts) co_await line("0");
    if (code.throws) throw std::runtime_error{"a slip"};
    if (code.retypes) co_await j.wait("1", frames(1));
    if (!code.retypes && !code.drops) co_await line("1");
    co_await j.step("pay", [&] { g.w.gold += 5; });
    co_await line("2");
    co_await line("3");
}

struct theatre : game {
    explicit theatre(int played) {
        define({});
        id = saves.spawn("stage", "scene");
        play(played);
    }

    void define(const edit& code) {
        saves.define("scene", [this, code](journal& j) { return scene(j, *this, code); });
    }

    /// Gives "taken" or "refused", and the problems' kinds.
    std::string change_to(const edit& code, coframe::reload_options options = {}) {
        const coframe::reload_result result = saves.reload([&] { define(code); }, options);
        return (result.is_taken ? "taken" : "refused") + std::string(result.problems.empty() ? 0 : 1, ' ') +
               kinds_of(result.problems);
    }

    std::string ending() {
        play(70);
        return w.log + std::to_string(w.gold);
    }

    saved_id id;
};

constexpr const char* unchanged = "old1@0 old2@10 old3@20 5";

} // namespace

TEST_CASE("a reload of the same code changes nothing, in any frame") {
    for (int frame = 0; frame < 33; ++frame) {
        theatre t{frame};
        const json before = t.saves.save();
        CHECK(t.change_to({}) == "taken");
        CHECK(t.saves.save() == before);
        CHECK(t.ending() == unchanged);
    }
}

TEST_CASE("new text and timing begin with the next wait") {
    theatre reading{17};
    CHECK(reading.change_to({.word = "new", .read = 20}) == "taken");
    CHECK(reading.w.text == "old2");
    CHECK(reading.ending() == "old1@0 old2@10 new3@20 5");

    theatre typing{12};
    CHECK(typing.change_to({.word = "new", .read = 20}) == "taken");
    typing.play(3);
    CHECK(typing.w.text == "new2");
    CHECK(typing.ending() == "old1@0 old2@10 new3@34 5");
}

TEST_CASE("a save from before a reload plays the scene again in the new code") {
    theatre t{0};
    const json mark = t.saves.save();
    t.play(17);
    CHECK(t.change_to({.word = "new", .read = 2}) == "taken");
    CHECK(t.load(mark).empty());
    CHECK(t.ending() == "old1@0 new2@6 new3@12 5");
}

TEST_CASE("code that fails or diverges is refused in every frame, and the old code goes on") {
    for (int frame = 0; frame < 30; ++frame) {
        theatre t{frame};
        const json before = t.saves.save();
        CHECK(t.change_to({.word = "new", .throws = true}) == "refused failed");
        CHECK_THAT(t.change_to({.word = "new", .retypes = true}), contains("refused"));
        CHECK(t.change_to({.word = "new", .inserts = true}) == "refused diverged");
        CHECK(t.change_to({.word = "new", .drops = true}) == "refused diverged");
        CHECK(t.saves.save() == before);
        CHECK(t.ending() == unchanged);
    }
}

TEST_CASE("code that diverges is taken on request, but none that fails") {
    theatre t{17};
    CHECK(t.change_to({.throws = true}, {.accepts_diverged = true}) == "refused failed");
    CHECK(t.change_to({.word = "new", .inserts = true}, {.accepts_diverged = true}) == "taken diverged");
    t.play(70);
    CHECK(t.w.gold == 5);
}

TEST_CASE("a reload that throws leaves the old definitions and values") {
    theatre t{17};
    const json before = t.saves.save();
    int other = 0;
    const auto slips = [&] {
        t.define({.word = "new"});
        t.saves.set_release("2");
        t.w.gold = 1000;
        throw std::range_error{"a slip"};
    };
    const auto needs_more = [&] {
        t.saves.define("scene", [&](journal& j, int) { return scene(j, t, {}); });
    };
    const auto nests = [&] { static_cast<void>(t.saves.reload([] {})); };
    CHECK_THROWS_AS(t.saves.reload(slips), std::range_error);
    CHECK_THROWS_AS(t.saves.reload(needs_more), journal_error);
    CHECK_THROWS_AS(t.saves.reload([&] { t.saves.keep("world", other); }), journal_error);
    CHECK_THROWS_AS(t.saves.reload(nests), std::logic_error);
    CHECK_THROWS_AS(t.define({}), std::invalid_argument);
    CHECK(t.saves.save() == before);
    CHECK(t.load(before).empty());
    CHECK(t.ending() == unchanged);
}

TEST_CASE("a reload moves a kept value to its new place, and defines an error again") {
    struct jam : std::runtime_error {
        using std::runtime_error::runtime_error;
    };
    theatre t{3};
    int old_place = 7;
    int new_place = 0;
    t.saves.keep("luck", old_place);
    t.saves.define_error<jam>("jam");
    const auto again = [&] {
        t.saves.keep("luck", new_place);
        t.saves.define_error<jam>("jam");
    };
    CHECK(t.saves.reload(again).is_taken);
    CHECK(++new_place == 8);
    CHECK(t.saves.save()["kept"]["luck"] == 8);
}

TEST_CASE("the function that set a game up can set it up again") {
    game g;
    const auto set_up = [&](bool has_beggar, bool slips) {
        g.saves.define("scene", [&g, slips](journal& j) { return scene(j, g, {.throws = slips}); });
        g.saves.spawn("stage", "scene");
        if (!has_beggar) return;
        g.saves.define("beggar", [&](journal& j) { return j.step("beg", [&] { g.note("alms"); }); });
        g.saves.ensure("street", "beggar");
    };
    set_up(false, false);
    g.play(2);
    CHECK(!g.saves.reload([&] { set_up(true, true); }).is_taken);
    for (int round = 0; round < 2; ++round) {
        g.play(1);
        const coframe::reload_result result = g.saves.reload([&] { set_up(true, false); });
        CHECK(result.is_taken);
        CHECK(result.problems.empty());
    }
    g.play(40);
    CHECK(g.w.log == "old1@0 alms@3 old2@10 old3@20 ");

    const auto forgets_ensure = [&] {
        g.saves.define("crow", [](journal& j) { return j.wait("sit", 1h); });
        g.saves.spawn("roof", "crow");
    };
    CHECK(kinds_of(g.saves.reload(forgets_ensure).problems) == "new_kind");
}

TEST_CASE("to the host a reload is no end, and its pauses hold") {
    theatre t{5};
    int ended_in = 0;
    t.scripts.spawn([&]() -> task<> {
        co_await t.saves.ended(t.id);
        ended_in = t.w.frame;
    });
    const coframe::scope& stage = t.saves.scope("stage");
    t.play(5);
    {
        const hold menu = stage.pause();
        const hold slow = stage.scale(0.5);
        CHECK(t.change_to({}) == "taken");
        CHECK(t.change_to({.throws = true}) == "refused failed");
        CHECK(stage.is_paused());
    }
    t.play(70);
    CHECK(ended_in == 30);
}

TEST_CASE("the host waits on through a reload for whatever a saved script holds or has still to do") {
    enum class awaited { opened, gate, seat, mood, post, emptied };
    const awaited what = GENERATE(awaited::opened, awaited::gate, awaited::seat, awaited::mood, awaited::post,
                                  awaited::emptied);
    coframe::gate floor;
    coframe::semaphore seat{1};
    coframe::state_machine<int> mood{0};
    coframe::channel<int> post;
    game g;
    g.saves.keep("mood", mood);
    g.saves.keep("post", post);
    const auto define = [&](bool slips) {
        g.saves.define("speech", [&, slips]() -> task<> {
            if (slips) throw std::runtime_error{"a slip"};
            const hold speaking = co_await floor.acquire();
            const hold sitting = co_await seat.acquire();
            co_await frames(10);
            journal::once("end", [&] {
                mood.go(1);
                post.send(1);
            });
        });
    };
    define(false);
    g.saves.spawn("hall", "speech");
    g.scripts.spawn([&]() -> task<> {
        hold taken;
        if (what == awaited::opened) co_await floor.opened();
        if (what == awaited::gate) taken = co_await floor.acquire();
        if (what == awaited::seat) taken = co_await seat.acquire();
        if (what == awaited::mood) co_await mood.changed();
        if (what == awaited::post) co_await post.receive();
        if (what == awaited::emptied) co_await g.saves.scope("hall").emptied();
        g.note("host");
    });
    for (const bool slips : {false, true}) {
        g.play(2);
        CHECK(g.saves.reload([&] { define(slips); }).is_taken != slips);
    }
    g.play(20);
    CHECK(g.w.log == "host@10 ");
}

TEST_CASE("a gate that the new code no longer holds is open to the host") {
    coframe::gate floor;
    game g;
    const auto define = [&](bool blocks) {
        g.saves.define("speech", [&, blocks]() -> task<> {
            const hold speaking = blocks ? floor.block() : hold{};
            co_await 1h;
        });
    };
    define(true);
    g.saves.spawn("hall", "speech");
    const auto listener = g.scripts.spawn(floor.opened());
    CHECK(g.saves.reload([&] { define(false); }).is_taken);
    g.play(1);
    CHECK(listener.state() == coframe::script_state::finished);
}

TEST_CASE("a plain script in a saved scope is lost in a reload, which says so") {
    theatre t{5};
    const auto plain = t.saves.scope("stage").spawn(frames(99));
    CHECK(t.change_to({.throws = true}) == "refused not_saved failed");
    CHECK(plain.state() == coframe::script_state::cancelled);
}

TEST_CASE("a reload brings back a script that had failed in a load") {
    theatre t{17};
    game broken;
    broken.saves.define("scene", [&](journal& j) { return scene(j, broken, {.throws = true}); });
    CHECK(broken.load(t.saves.save()) == "failed");
    CHECK(broken.saves.reload([] {}).is_taken);
    const auto mend = [&] { broken.saves.define("scene", [&](journal& j) { return scene(j, broken, {}); }); };
    CHECK(broken.saves.reload(mend).is_taken);
    broken.play(70);
    CHECK(broken.w.log == "old1@0 old2@10 old3@20 ");
}
