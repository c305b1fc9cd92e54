#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <catch2/catch.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <sstream>
#include <string>

// Saved scripts whose waits have no names.

using namespace coframe;
using namespace std::chrono_literals;

namespace {

template <class Number>
std::string show(Number value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

using nlohmann::json;

struct facts {
    int now = 0, gold = 10, column = 11;
    float x = 0, y = 0;
    bool alarm = false;
    std::string log;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(facts, now, gold, column, x, y, alarm, log)

enum class mood { calm, angry, asleep };

struct game {
    using script = std::function<task<>(game&)>;
    using input = std::function<void(game&, int)>;
    facts w;
    std::string text, said;
    float camera = 200; // text and camera are not kept
    event<> key, bell;
    event<bool> answered;
    event<int> hit;
    channel<int> mail;
    gate floor;
    semaphore forge{1};
    wait_queue line;
    state_machine<mood> mode{mood::calm};
    script code;
    input hands;
    scheduler s;
    saved_scripts saves{s};
    explicit game(script c, input h = {}, const char* release = "1.0")
        : code(std::move(c)), hands(std::move(h)) {
        s.on_error([this](const script_failure& f) { said += to_string(f); });
        saves.keep("world", w);
        saves.keep("mail", mail);
        saves.keep("mode", mode);
        if (release) saves.set_release(release);
        saves.define("main", [this] { return code(*this); });
    }
    void note(const std::string& what) {
        journal::once("note " + what, [&] { w.log += what + "@" + std::to_string(w.now) + " "; });
    }
    void play(int f) {
        w.now = f;
        if (f == 1) saves.spawn("town", "main");
        if (hands) hands(*this, f);
        s.tick();
    }
    game& to(int f) {
        while (w.now < f) play(w.now + 1);
        return *this;
    }
    std::string load(const json& file) {
        std::string kinds;
        for (const load_problem& p : saves.load(json::parse(file.dump()))) {
            const std::string t = to_string(p);
            kinds += t.substr(0, t.find(' ')) + " ";
        }
        coframe::detail::validate(saves);
        return kinds;
    }
};

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

// check_saves; then a game that is loaded anew after every frame; then the same script unsaved. Gives the
// log.
std::string exact(const game::script& code, const game::input& hands, int ticks) {
    const auto bad = check_saves([&] { return std::make_unique<game>(code, hands); }, &game::saves,
                                 [](game& g, std::uint64_t f) { g.play(static_cast<int>(f)); },
                                 {.frames = static_cast<std::uint64_t>(ticks), .follow = 12});
    if (bad) return to_string(*bad);
    game straight{code, hands};
    auto relay = std::make_unique<game>(code, hands);
    for (int f = 1; f <= ticks; ++f) {
        straight.play(f);
        relay->play(f);
        coframe::detail::validate(relay->saves);
        auto next = std::make_unique<game>(code, hands);
        const std::string problems = next->load(relay->saves.save());
        if (!problems.empty() || json(next->w) != json(straight.w) || next->text != straight.text ||
            next->floor.is_open() != straight.floor.is_open())
            return "the relay differs in frame " + std::to_string(f) + " " + problems + json(next->w).dump();
        relay = std::move(next);
    }
    game plain{code, hands};
    for (int f = 1; f <= ticks; ++f) {
        plain.w.now = f;
        if (f == 1) plain.saves.scope("town").spawn(code(plain));
        if (hands) hands(plain, f);
        plain.s.tick();
    }
    if (json(plain.w) != json(straight.w)) return "unsaved it gives " + json(plain.w).dump();
    return straight.w.log + straight.said;
}

// The tutorial's helpers, which know nothing of saves.
task<> say(game& g, std::string line) {
    finally clear{[&] { g.text.clear(); }};
    for (const char letter : line) {
        g.text += letter;
        co_await frames(2);
    }
    co_await 100ms;
}

task<bool> ask(game& g, std::string question) {
    co_await say(g, question);
    const std::optional<bool> answer = co_await with_timeout(g.answered, 500ms);
    co_return answer.value_or(false);
}

task<> toll_bridge(game& g) {
    auto locked = g.floor.block("toll bridge");
    co_await all(tween(g.w.x, 4.0F, 300ms), say(g, "Halt!"));
    const bool pays = co_await ask(g, "Five gold?");
    if (pays) {
        journal::once("pay", [&] { g.w.gold -= 5; });
        co_await tween(g.w.y, 2.0F, 250ms, ease::out_quad);
    } else {
        co_await say(g, "Then go back.");
    }
    g.note(pays ? "over" : "back");
}

const game::input says_yes = [](game& g, int f) {
    if (f == 50) g.answered.notify(true);
};

TEST_CASE("the toll bridge needs one mark, and goes on from any frame") {
    CHECK(exact(toll_bridge, says_yes, 70) == "over@65 ");
    CHECK(exact(toll_bridge, {}, 110) == "back@106 ");
}

task<mood> oven(game& g, mood now) {
    if (now == mood::calm) {
        journal::once("fuel", [&] { g.w.gold -= 10; });
        co_await frames(20);
        g.note("baked");
        co_return mood::angry;
    }
    if (now == mood::angry) {
        const finally leave{[&] { g.note("left"); }};
        co_await tween_by(g.w.x, 5.0F, frames(10));
        co_return mood::angry;
    }
    co_await frames(3);
    co_return mood::calm;
}

task<> bakery(game& g) {
    co_await g.mode.run([&g](mood now) { return oven(g, now); });
}

TEST_CASE("a kept state machine goes on inside its state") {
    CHECK(exact(
              bakery,
              [](game& g, int f) {
                  if (f == 35) g.mode.go(mood::asleep);
              },
              62) == "baked@20 left@30 left@35 baked@58 ");
    game a{bakery};
    a.to(10);
    a.mode.go(mood::asleep); // saved between go() and the machine's turn
    game b{bakery};
    CHECK(b.load(a.saves.save()).empty());
    CHECK(json(b.to(50).w) == json(a.to(50).w));
}

task<> quake(game& g) {
    co_await all(tween_punch(g.w.x, 12.0F, frames(30)), tween_punch(g.w.x, 2.7F, 310ms),
                 tween_punch(g.w.column, 9, 310ms), tween_punch(g.camera, 12.0F, frames(30)));
    g.note("still");
}

TEST_CASE("a punch goes on, and takes back only what it has added") {
    CHECK(exact(quake, {}, 33) == "still@30 ");
    game a{quake};
    game b{quake};
    CHECK(b.load(a.to(3).saves.save()).empty());
    b.to(40);
    CHECK(b.w.column == 11);
    CHECK(b.camera == 200);
    CHECK(b.w.x == a.to(40).w.x);
    CHECK(exact(
              [](game& g) -> task<> {
                  co_await with_timeout(tween_punch(g.w.x, 12.0F, frames(30)), frames(4));
                  co_await frames(3);
                  g.note("cut");
              },
              {}, 9) == "cut@7 ");
}

task<> audience(game& g) {
    co_await frames(10);
    journal::once("gift", [&] { g.w.gold += 25; });
    co_await tween(g.w.x, 8.0F, 500ms);
    g.note("end");
}

task<> wrapped(game& g) {
    co_await skippable(audience(g), g.key);
    g.note("out");
    co_await frames(3);
    g.note("home");
}

TEST_CASE("a skippable scene is saved, also with its skip on the way") {
    CHECK(exact(
              wrapped,
              [](game& g, int f) {
                  if (f == 20) g.key.notify();
              },
              26) == "end@20 out@20 home@23 ");
    CHECK(exact(wrapped, {}, 45) == "end@40 out@40 home@43 ");
    game a{wrapped};
    a.to(20).key.notify();
    game b{wrapped};
    CHECK(b.load(a.saves.save()).empty());
    CHECK(b.to(21).w.log == "end@21 out@21 ");
    CHECK(b.w.gold == 35);
}

task<> round_of(game& g) {
    co_await tween(g.w.x, 9.0F, 110ms);
    co_await 70ms;
    g.note("turn");
    co_await tween(g.w.x, 0.0F, 110ms);
}

task<> patrol(game& g) {
    for (int watch = 0; watch < 2; ++watch) {
        const bool done =
            co_await while_true([&] { return !g.w.alarm; }, repeated([&g] { return round_of(g); }));
        g.note(done ? "done" : "alarm");
        const std::optional<int> seen = co_await with_timeout(g.hit, 150ms);
        g.note(seen ? "saw" + std::to_string(*seen) : "lost");
        co_await until([&] { return !g.w.alarm; });
    }
}

TEST_CASE("a guarded patrol goes on") {
    CHECK(exact(
              patrol,
              [](game& g, int f) {
                  g.w.alarm = (f >= 33 && f < 38) || f >= 60;
                  if (f == 36) g.hit.notify(7);
              },
              75) == "turn@11 turn@29 alarm@33 saw7@36 turn@49 alarm@60 lost@69 ");
}

task<> every_tween(game& g) {
    co_await tween_spring(g.w.x, 5.0F, {.frequency = 8, .damping = 0.5});
    co_await all(tween_yoyo(g.w.x, 1.0F, 70ms), tween_by(g.w.y, 3.0F, 90ms), tween_by(g.w.y, -1.0F, 150ms));
    co_await tween_from(g.w.y, 20.0F, 80ms);
    co_await tween_towards(g.w.x, [&] { return static_cast<float>(g.w.now); }, 80ms);
    co_await tween_with([&](float v) { g.w.y = v; }, 1.0F, 2.0F, 80ms);
    co_await animate(80ms, [&](float t) {
        g.w.x = t;
        g.text = std::to_string(t);
    });
    g.text.clear();
    g.note("end");
}

TEST_CASE("every tween goes on") {
    CHECK(has(exact(every_tween, {}, 70), "end@"));
    CHECK(exact(every_tween, {}, 70).size() == 7);
}

task<> smith(game& g, int n) {
    co_await frames(n);
    const hold slot = co_await g.forge.acquire();
    co_await frames(4);
    g.note("smith" + show(n));
}

task<> queuer(game& g, int n) {
    co_await frames(n);
    co_await g.line.wait();
    g.note("woken" + show(n));
}

task<int> haggle(game& g) {
    co_await frames(3);
    const int bid = co_await g.hit;
    co_return bid + 1;
}

task<> signals(game& g) {
    auto hits = g.hit.subscribe();
    co_await all(smith(g, 3), smith(g, 1), smith(g, 2), queuer(g, 2), queuer(g, 1));
    for (int i = 0; i < 2; ++i) {
        const int damage = co_await hits;
        g.note("hit" + show(damage));
    }
    const std::optional<int> letter = co_await g.mail.receive();
    g.note("mail" + show(*letter));
    const int price = co_await g.saves.scope("ui").run(haggle(g));
    g.note("price" + show(price));
    const mood next = co_await g.mode.changed();
    g.note("mood" + show(static_cast<int>(next)));
    const tick_info tick = co_await next_frame;
    g.note("delta" + show(tick.delta));
    co_await frames(2);
}

TEST_CASE("every signal goes on") {
    CHECK(exact(
              signals,
              [](game& g, int f) {
                  if (f == 3 || f == 5 || f == 22) g.hit.notify(f);
                  if (f == 6 || f == 8) g.line.wake_one();
                  if (f == 16) g.mail.send(9);
                  if (f == 24) {
                      g.mode.go(mood::angry);
                      g.saves.scope("town").set_speed(0.5);
                  }
                  if (f == 26) g.saves.scope("town").set_speed(1);
              },
              30) == "smith1@5 woken1@6 woken2@8 smith2@9 smith3@13 hit3@13 hit5@13 mail9@16 price23@22 "
                     "mood1@24 delta0.00833333@25 ");
}

// The right arm never starts on first play, so it must not start in a replay, where its once would have no
// record.
task<> effect_first(game& g) {
    g.note("never");
    co_await frames(5);
}

task<int> at_once() {
    co_return 1;
}

task<> short_cuts(game& g) {
    co_await race(until([] { return true; }), effect_first(g));
    co_await race(journal::step("a", frames(0)), effect_first(g));
    co_await race(frames(4), at_once());
    co_await race(frames(0), frames(2));
    co_await frames(3);
    g.note("end");
    co_await frames(3);
}

TEST_CASE("a branch that never started does not start in a replay") {
    CHECK(exact(short_cuts, {}, 8) == "end@3 ");
}

// What is ready in the save, and is then cancelled before its turn.
TEST_CASE("what was ready in a save can still be cancelled before its turn") {
    const auto chosen = [](game& g) -> task<> { co_await all(race(g.bell, g.line.wait()), queuer(g, 1)); };
    game a{chosen}, b{chosen};
    a.to(3).line.wake_one();
    CHECK(b.load(a.saves.save()).empty());
    b.bell.notify();
    CHECK(b.to(5).w.log == "woken1@4 ");
    const auto shaken = [](game& g) -> task<> { co_await race(g.bell, tween_punch(g.w.x, 6.0F, frames(4))); };
    game c{shaken}, d{shaken};
    c.saves.define("pause", [&]() -> task<> {
        co_await frames(4);
        journal::once("pause", [&] { c.saves.set_paused("town", true); });
    });
    c.saves.spawn("ui", "pause");
    c.to(4);
    CHECK(c.w.x != 0);
    CHECK(d.load(c.saves.save()).empty());
    d.bell.notify();
    d.saves.set_paused("town", false);
    CHECK(d.to(6).w.x == 0);
}

// Values

struct loot {
    std::string item;
    int count = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(loot, item, count)

struct dot {
    int x, y;
};

task<> values(game& g) {
    const dot d = journal::once("dot", [&] { return dot{g.w.now, 2}; });
    const auto row = co_await journal::step("row", all(g.hit, frames(2)));
    const auto won = co_await journal::step("won", race(g.answered, g.hit));
    const mood m = journal::once("mood", [&] { return g.mode.current(); });
    const std::string name = journal::once("name", [] { return std::string{"Ida"}; });
    co_await frames(3);
    g.note(show(d.x) + show(std::get<0>(row)) + show(std::get<1>(won)) + show(static_cast<int>(m)) + name);
}

TEST_CASE("common types need no definition") {
    CHECK(exact(
              values,
              [](game& g, int f) {
                  if (f == 3 || f == 5) g.hit.notify(f);
              },
              10) == "1350Ida@8 ");
}

TEST_CASE("other types are refused on first play until they are defined") {
    event<loot> dropped;
    int line = 0;
    const auto code = [&](game& g) -> task<> {
        line = __LINE__ + 1;
        const loot got = co_await dropped;
        co_await frames(3);
        g.note(got.item);
    };
    game a{code};
    a.to(1);
    CHECK(has(a.said, "define_type"));
    CHECK(has(a.said, "plain_saves_test.cpp:" + show(line)));
    game b{code};
    b.saves.define_type<loot>();
    b.to(1);
    dropped.notify({"key", 1});
    b.to(2);
    game c{code};
    c.saves.define_type<loot>();
    CHECK(c.load(b.saves.save()).empty());
    CHECK(c.to(5).w.log == "key@5 ");
}

TEST_CASE("what a save cannot hold is refused with its line") {
    game a{[](game&) -> task<> {
        completion<int> job;
        co_await job;
    }};
    CHECK(has(a.to(1).said, "plain_saves_test.cpp:"));
    game b{[](game& g) -> task<> {
        state_machine<mood> own{mood::calm};
        co_await own.run([&g](mood now) { return oven(g, now); });
    }};
    CHECK(has(b.to(1).said, "plain_saves_test.cpp:"));
}

TEST_CASE("an answer with no name needs a release") {
    game a{[](game& g) -> task<> {
               co_await ask(g, "Well?");
               co_await g.bell;
           },
           {},
           nullptr};
    CHECK(has(a.to(60).said, "set_release"));
    game b{[](game& g) -> task<> {
               co_await journal::step("well", ask(g, "Well?"));
               co_await g.bell;
           },
           {},
           nullptr};
    CHECK(b.to(60).said.empty());
}

// Patches. Each gives the load's problems, and then the log and gold of the new script.
std::string patch(const game::script& before, const game::script& after, int stop,
                  const game::input& hands = {}) {
    game a{before, hands, "1.0"}, b{after, hands, "1.1"};
    const std::string problems = b.load(a.to(stop).saves.save());
    game c{after, hands, "1.1"}; // what it saves next must load too
    const std::string again = c.load(b.to(stop + 1).saves.save());
    CHECK(json(c.to(200).w) == json(b.to(200).w));
    return problems + (again.empty() ? "" : "then " + again) + "| " + b.w.log + show(b.w.gold) + b.said;
}

template <int Edit>
task<> story(game& g) {
    co_await say(g, Edit == 1 ? "Good morning." : "Hello");
    if (Edit == 2) co_await say(g, "A new line.");
    if (Edit != 3) co_await say(g, "Bye");
    if (Edit == 4) co_await tween(g.w.y, 3.0F, frames(5));
    if (Edit == 5) journal::once("bonus", [&] { g.w.gold += 1; });
    if constexpr (Edit == 6) {
        const bool is_new = co_await journal::patched("bonus");
        if (is_new) {
            journal::once("bonus", [&] { g.w.gold += 1; });
            co_await g.bell;
        }
    }
    if (Edit != 7) journal::once("pay", [&] { g.w.gold += 100; });
    co_await frames(Edit == 1 ? 90 : 30);
    g.note("end");
}

TEST_CASE("harmless edits load clean") {
    for (auto code : {story<0>, story<1>, story<2>, story<3>, story<6>})
        CHECK(patch(story<0>, code, 40) == "| end@58 110");
}

TEST_CASE("no edit of dialogue repeats or loses an effect") {
    for (auto code : {story<1>, story<2>, story<3>, story<4>, story<5>})
        for (int stop = 1; stop < 58; ++stop) {
            const std::string got = patch(story<0>, code, stop);
            CHECK(got.ends_with(code == story<5> ? " 111" : " 110"));
            CHECK(has(got, "end@"));
            CHECK(!has(got, "then"));
        }
}

template <int Edit>
task<> named_rests(game& g) {
    for (int lap = 0; lap < 2; ++lap) {
        if (Edit == 1) co_await say(g, "A new line.");
        co_await journal::wait("rest", frames(2));
        if (Edit == 1) co_await frames(4);
        co_await journal::step("nap", frames(2));
        journal::once("pay", [&] { g.w.gold += 100; });
    }
    co_await frames(20);
    g.note("end");
}

TEST_CASE("a line that is added before a named length loads clean") {
    CHECK(patch(named_rests<0>, named_rests<1>, 12) == "| end@28 210");
}

TEST_CASE("the save after a patched load loads clean, whatever the patch has put before the saved point") {
    const auto asks = [](game& g) -> task<> { co_await journal::step("well", ask(g, "Well?")); };
    const auto speaks_first = [](game& g) -> task<> {
        co_await frames(1);
        co_await journal::step("well", ask(g, "Well?"));
    };
    const auto hurries_first = [](game& g) -> task<> {
        co_await with_timeout(say(g, "Hm"), frames(30));
        co_await journal::step("well", ask(g, "Well?"));
    };
    CHECK(patch(asks, speaks_first, 1) == "| 10");
    CHECK(patch(asks, hurries_first, 3) == "| 10");
}

TEST_CASE("new and removed effects are reported") {
    for (auto code : {story<4>, story<5>, story<7>}) CHECK(has(patch(story<0>, code, 40), "diverged"));
}

template <bool Named>
task<bool> question(game& g, const char* text) {
    return Named ? journal::step(text, ask(g, text)) : ask(g, text);
}

template <bool Named, int Edit>
task<> quiz(game& g) {
    bool sell = false, burn = false;
    if (Edit == 1 || Edit == 2) burn = co_await question<Named>(g, "Burn?");
    if (Edit != 3) sell = co_await question<Named>(g, "Sell?");
    if (Edit == 0 || Edit == 3) burn = co_await question<Named>(g, "Burn?");
    if (Edit == 2) co_await question<Named>(g, "Stay?");
    co_await frames(20);
    g.note(std::string{sell ? "sold" : "kept"} + (burn ? "+burnt" : ""));
}

const game::input yes_then_no = [](game& g, int f) {
    if (f == 20) g.answered.notify(true);
    if (f == 40) g.answered.notify(false);
};

TEST_CASE("named questions keep their answers") {
    CHECK(patch(quiz<true, 0>, quiz<true, 0>, 45, yes_then_no) == "| sold@60 10");
    CHECK(patch(quiz<true, 0>, quiz<true, 1>, 45, yes_then_no) == "| sold@60 10"); // swapped
    for (int stop = 1; stop < 60; ++stop)
        for (auto code : {quiz<true, 1>, quiz<true, 2>, quiz<true, 3>})
            if (stop >= 20) CHECK(!has(patch(quiz<true, 0>, code, stop, yes_then_no), "burnt"));
}

TEST_CASE("unnamed answers from another release are reported") {
    for (auto code : {quiz<false, 0>, quiz<false, 1>, quiz<false, 2>, quiz<false, 3>})
        for (int stop = 20; stop < 60; ++stop)
            CHECK(has(patch(quiz<false, 0>, code, stop, yes_then_no), "unverified"));
}

TEST_CASE("a tween that takes another's record is reported") {
    const auto before = [](game& g) -> task<> { co_await tween(g.w.x, 4.0F, 1s); };
    const auto slower = [](game& g) -> task<> { co_await tween(g.w.x, 4.0F, 2s); };
    const auto after = [](game& g) -> task<> {
        co_await tween(g.w.y, 40.0F, 1s);
        co_await tween(g.w.x, 4.0F, 1s);
    };
    CHECK(patch(before, slower, 9) == "| 10");
    CHECK(patch(before, after, 9) == "unverified | 10");
}

// The number of waits in a branch changes with its text.
template <int Edit>
task<> chorus(game& g) {
    const char* const first = Edit == 1 ? "Halt, you!" : Edit == 2 ? "Ho" : "Halt!";
    co_await say(g, first);
    co_await all(tween(g.w.x, 4.0F, 100ms), say(g, first));
    co_await all(tween(g.w.y, 4.0F, 100ms), say(g, "Stay."));
    journal::once("pay", [&] { g.w.gold += 100; });
    co_await frames(20);
    g.note("end");
}

TEST_CASE("text may change inside branches") {
    for (int stop = 1; stop < 68; ++stop)
        for (auto code : {chorus<1>, chorus<2>}) {
            const std::string got = patch(chorus<0>, code, stop);
            CHECK(got.ends_with(" 110"));
            if (code == chorus<1> || stop >= 32 || (stop >= 16 && stop < 22))
                CHECK(got.substr(0, 5) == "| end"); // only a save inside the part that is gone is reported
        }
}

template <int Lines>
task<> speech(game&) {
    for (int i = 0; i < Lines; ++i) co_await frames(4);
}

template <int Lines, int Limit>
task<> hurried(game& g) {
    const bool in_time = co_await with_timeout(speech<Lines>(g), frames(Limit));
    co_await frames(30);
    g.note(in_time ? "in time" : "late");
}

TEST_CASE("a race keeps its outcome, or is reported") {
    CHECK(patch(hurried<5, 10>, hurried<9, 99>, 20) == "| late@40 10");
    CHECK(patch(hurried<2, 10>, hurried<9, 1>, 20) == "| in time@38 10");
    CHECK(patch(hurried<2, 10>, hurried<1, 10>, 20) == "| in time@38 10");
    CHECK(patch(hurried<5, 10>, hurried<2, 10>, 20).starts_with("diverged"));
}

task<> named_errand(journal& j, game& g) {
    co_await j.tween("walk", g.w.x, 9.0F, 110ms);
    auto hits = co_await j.subscribe("hits", g.hit);
    const hold turn = co_await j.acquire("floor", g.floor);
    const auto first = co_await race(j.step("ask", g.answered), j.wait("limit", 500ms));
    if (first.index() == 0 && std::get<0>(first)) co_await j.step("pay", [&] { g.w.gold += 100; });
    for (int lap = j.restore(0); lap < 3; j.checkpoint(++lap)) {
        co_await j.wait("rest", 55ms);
        co_await j.step("lap", [&] { ++g.w.gold; });
    }
    co_await j.step("frame", next_frame);
    co_await j.step("late", until([&] { return g.w.now > 28; }));
    const int damage = co_await j.step("hit", hits);
    co_await j.step("hurt", [&] { g.w.log += show(damage) + "@" + show(g.w.now); });
}

task<> plain_errand(game& g) {
    co_await tween(g.w.x, 9.0F, 110ms);
    auto hits = g.hit.subscribe();
    const hold turn = co_await g.floor.acquire("floor");
    const std::optional<bool> yes = co_await with_timeout(g.answered, 500ms);
    if (yes.value_or(false)) journal::once("pay", [&] { g.w.gold += 100; });
    for (int lap = journal::restore(0); lap < 3; journal::checkpoint(++lap)) {
        co_await 55ms;
        journal::once("lap", [&] { ++g.w.gold; });
    }
    co_await next_frame;
    co_await until([&] { return g.w.now > 28; });
    const int damage = co_await hits;
    journal::once("hurt", [&] { g.w.log += show(damage) + "@" + show(g.w.now); });
}

TEST_CASE("a script that drops its names loads its old saves") {
    const game::input hands = [](game& g, int f) {
        if (f == 12) g.answered.notify(true);
        if (f == 14) g.hit.notify(4);
    };
    for (int stop = 1; stop < 30; ++stop) {
        game old{plain_errand, hands};
        old.saves.define("old", [&](journal& j) { return named_errand(j, old); });
        old.w.now = 1;
        old.saves.spawn("town", "old");
        old.s.tick();
        json file = old.to(stop).saves.save();
        for (json& script : file["scripts"]) script["kind"] = "main";
        game now{plain_errand, hands};
        CHECK(now.load(file).empty());
        game next{plain_errand, hands};
        CHECK(next.load(now.saves.save()).empty());
        CHECK(json(now.to(35).w) == json(old.to(35).w));
        CHECK(json(next.to(35).w) == json(old.w));
        CHECK(now.w.log == "4@29");
    }
}

// Forgotten marks
TEST_CASE("a forgotten decision diverges") {
    CHECK(has(exact(
                  [](game& g) -> task<> {
                      co_await frames(2);
                      if (g.w.gold < 15) journal::once("alms", [&] { g.w.gold += 20; });
                      co_await frames(5);
                  },
                  {}, 10),
              "diverged"));
    CHECK(exact(
              [](game& g) -> task<> {
                  co_await frames(2);
                  if (journal::once("poor", [&] { return g.w.gold < 15; }))
                      journal::once("alms", [&] { g.w.gold += 20; });
                  co_await frames(5);
              },
              {}, 10)
              .empty());
}

// Loops

std::size_t size_after(const game::script& code, int ticks, std::string* said = nullptr) {
    game g{code};
    const std::size_t size = g.to(ticks).saves.save()["scripts"].dump().size();
    if (said)
        *said = g.said;
    else
        CHECK(g.said.empty());
    return size;
}

task<> drift_lap(game& g) {
    const tick_info tick = co_await next_frame;
    journal::once("drift", [&] { g.w.x += tick.delta; });
}

task<> drift_flat(game& g) {
    for (;;) co_await drift_lap(g);
}

task<> drift_repeated(game& g) {
    co_await repeated([&g] { return drift_lap(g); });
}

task<> drift_checkpoint(game& g) {
    for (int n = journal::restore(0);; journal::checkpoint(++n)) co_await drift_lap(g);
}

task<> drift_until(game& g) {
    co_await until([&] {
        g.w.x += 0.25F;
        return false;
    });
}

task<> idle(game&) {
    for (;;) co_await 35ms;
}

TEST_CASE("endless loops stay small") {
    for (auto code : {drift_repeated, drift_checkpoint, drift_until, idle, bakery}) {
        CHECK(exact(code, {}, 15).empty());
        if (code != bakery) CHECK(size_after(code, 3000) < 400);
    }
    CHECK(size_after(bakery, 3000) < 700);
    CHECK(exact(drift_flat, {}, 15).empty());
    game a{idle}, b{idle};
    CHECK(b.load(a.to(3000).saves.save()).empty());
}

TEST_CASE("a loop that grows is told of once, and goes on") {
    std::string said;
    size_after(drift_flat, 12'000, &said);
    CHECK(has(said, "plain_saves_test.cpp:"));
    CHECK(said.find("failed in frame") == said.rfind("failed in frame"));
}

// A script's own locals.

void goes_on_from_frame_7(const game::script& code) {
    game a{code}, b{code};
    CHECK(a.to(7).said.empty());
    CHECK(b.load(a.saves.save()).empty());
    CHECK(json(b.to(20).w) == json(a.to(20).w));
}

TEST_CASE("a local that laps change is right after a load") {
    goes_on_from_frame_7([](game& g) -> task<> {
        int n = 0;
        co_await repeated([&] { return tween(g.w.x, static_cast<float>(++n), frames(2)); });
    });
}

TEST_CASE("a local that a finished tween has set is right after a load") {
    goes_on_from_frame_7([](game& g) -> task<> {
        float a = 0;
        co_await tween(a, 5.0F, frames(2));
        co_await frames(9);
        journal::once("use", [&] { g.w.x = a; });
    });
}

// Checkpoints.

task<> tail_on_the_heads_line(game& g) {
    int lap = journal::restore(0);
    const auto work = [&] { g.w.log += show(lap); };
    const auto mark = [&] { journal::checkpoint(++lap); };
    const auto rest = [](int time) { return journal::wait("rest", frames(time)); };
    for (;;) co_await in_sequence(rest(2), journal::step("work", work), mark, rest(3));
}

task<> laps_that_begin_differently(game& g) {
    for (int lap = journal::restore(0);;) {
        co_await journal::wait(lap % 2 == 0 ? "east" : "west", frames(2));
        g.note("lap" + show(lap));
        journal::checkpoint(++lap);
        co_await journal::wait("west", frames(3));
    }
}

task<> first_lap_is_shorter(game& g) {
    for (int lap = journal::restore(0);; journal::checkpoint(++lap)) {
        if (lap > 0) co_await frames(1);
        co_await frames(2);
        journal::once("pay", [&] { g.w.gold += lap; });
    }
}

task<> checkpoint_begins_its_lap(game& g) {
    for (int lap = journal::restore(0);; ++lap) {
        journal::checkpoint(lap);
        co_await frames(3);
        journal::once("pay", [&] { g.w.gold += lap; });
    }
}

task<> checkpoint_is_for_the_next_lap(game& g) {
    for (int lap = journal::restore(0);;) {
        journal::checkpoint(++lap);
        co_await frames(3);
        journal::once("pay", [&] { g.w.gold += lap; });
    }
}

task<> counts_to_three(game& g) {
    for (int lap = journal::restore(0); lap < 3; journal::checkpoint(++lap)) {
        co_await frames(2);
        journal::once("pay", [&] { g.w.gold += lap; });
    }
}

TEST_CASE("a checkpoint is exact wherever it stands") {
    CHECK(exact(tail_on_the_heads_line, {}, 16) == "012");
    CHECK(exact(laps_that_begin_differently, {}, 16) == "lap0@2 lap1@7 lap2@12 ");
    for (auto code : {first_lap_is_shorter, checkpoint_begins_its_lap, checkpoint_is_for_the_next_lap})
        CHECK(exact(code, {}, 14).empty());
    CHECK(exact(
              [](game& g) -> task<> {
                  co_await race(counts_to_three(g), effect_first(g));
                  co_await frames(9);
              },
              {}, 10) == "never@1 ");
}

TEST_CASE("a checkpoint forgets the earlier laps, wherever it stands") {
    for (auto code : {first_lap_is_shorter, checkpoint_begins_its_lap, checkpoint_is_for_the_next_lap})
        CHECK(size_after(code, 600) < 500);
    CHECK(size_after(laps_that_begin_differently, 600) < 700);
}

// More of what a replay must get right.

TEST_CASE("a race that needs no wait has the same winner in a replay") {
    const auto code = [](game& g) -> task<> {
        const auto won = co_await race(journal::step("flee", until([] { return true; })), at_once());
        co_await frames(4);
        g.note("winner" + show(won.index()));
    };
    CHECK(exact(code, {}, 6) == "winner0@4 ");
}

TEST_CASE("the values that an event has kept for a woken script are in a save") {
    const auto code = [](game& g) -> task<> {
        for (;;) {
            const int damage = co_await g.hit;
            g.note("hit" + show(damage));
        }
    };
    game a{code}, b{code};
    a.to(2).hit.notify(1);
    a.hit.notify(2);
    CHECK(b.load(a.saves.save()).empty());
    b.hit.notify(3);
    CHECK(b.to(3).w.log == "hit1@3 hit2@3 hit3@3 ");
}

TEST_CASE("branches that were due in a paused scope keep the order of their deadlines") {
    const auto code = [](game& g) -> task<> {
        const auto won = co_await race(30ms, tween(g.w.x, 1.0F, 25ms), 20ms);
        g.note("winner" + show(won.index()));
    };
    game a{code}, b{code};
    a.saves.define("pause", [&]() -> task<> {
        co_await frames(2);
        journal::once("pause", [&] { a.saves.set_paused("town", true); });
    });
    a.saves.spawn("ui", "pause");
    CHECK(a.to(2).w.log.empty());
    CHECK(b.load(a.saves.save()).empty());
    b.saves.set_paused("town", false);
    CHECK(b.to(3).w.log == "winner2@3 ");
}

// The replay does not repeat the effect, and the callee comes to no other wait.
template <int Ending>
task<> close_shop(game& g, int delay) {
    co_await frames(delay);
    const auto close = [&] { g.saves.close("shop"); };
    if (Ending == 0)
        co_await journal::step("close", close);
    else
        journal::once("close", close);
    if (Ending == 2) g.note("closed");
}

template <int Ending>
task<> keep_shop(game& g, int delay) {
    co_await close_shop<Ending>(g, delay);
    g.note("tidied");
}

TEST_CASE("a callee that an effect of its own has cancelled stays cancelled after a load") {
    using callee = task<> (*)(game&, int);
    for (const callee shop : {close_shop<0>, close_shop<1>, close_shop<2>, keep_shop<0>, keep_shop<1>})
        for (const int delay : {0, 3}) {
            const auto visit = [shop, delay](game& g) -> task<> {
                co_await g.saves.scope("shop").run(shop(g, delay));
                g.note("bought");
            };
            const auto code = [&visit](game& g) -> task<> {
                const auto first = co_await race(visit(g), frames(8));
                g.note("winner" + std::to_string(first.index()));
                co_await frames(3);
            };
            const auto pause_caller = [](game& g, int f) {
                if (f == 3 || f == 5) g.saves.set_paused("town", f == 3);
            };
            const std::string start =
                shop == close_shop<2> ? "closed@" + std::to_string(std::max(delay, 1)) + " " : "";
            CHECK(exact(code, {}, 14) == start + "winner1@8 ");
            CHECK(exact(code, pause_caller, 14) == start + "winner1@10 ");
        }
}

TEST_CASE("a callee's own scope rounds its time after a load as it did before") {
    const auto code = [](game& g) -> task<> {
        const auto self = co_await this_script;
        const scope own = self.make_scope();
        own.set_speed(0.01);
        co_await own.run(tween(g.w.x, 1000.0F, 1s));
    };
    const auto advance = [](game& g, int step) {
        g.s.advance(std::chrono::nanoseconds{16'000'001 + step * 7919});
    };
    for (int at = 1; at < 60; at += 7) {
        game a{code}, b{code};
        a.saves.spawn("town", "main");
        for (int step = 0; step < at; ++step) advance(a, step);
        REQUIRE(b.load(a.saves.save()).empty());
        int differences = 0;
        for (int step = at; step < at + 300; ++step) {
            advance(a, step);
            advance(b, step);
            if (a.w.x != b.w.x) ++differences;
        }
        CHECK(differences == 0);
    }
}

TEST_CASE("a label of the user's decides no rule") {
    const auto code = [](game& g) -> task<> {
        co_await g.line.wait("animation");
        co_await g.line.wait("lap");
        g.note("woken");
    };
    CHECK(exact(
              code,
              [](game& g, int f) {
                  if (f == 2 || f == 4) g.line.wake_all();
              },
              6) == "woken@4 ");
}

TEST_CASE("a channel that is not kept is reported if it has values") {
    channel<int> gifts;
    game a{[&](game&) -> task<> {
        journal::once("post", [&] {
            gifts.send(1);
            gifts.send(20);
        });
        co_await gifts.receive();
        co_await 1h;
    }};
    CHECK(a.load(a.to(2).saves.save()) == "not_saved ");
}

TEST_CASE("a number that does not fit an enum, or a set's items, is refused") {
    enum class size : std::uint8_t { slight, large };
    size own = size::large;
    std::set<std::uint8_t> seen{7};
    game g{idle};
    g.saves.keep("size", own);
    g.saves.keep("seen", seen);
    json file = g.saves.save();
    GENERATE(true, false) ? file["kept"]["size"] = 300.5 : file["kept"]["seen"][0] = 300;
    CHECK_THROWS_AS(g.load(file), journal_error);
}

task<> dig(int levels, const json& value) {
    if (levels > 1) co_return co_await journal::step("in", dig(levels - 1, value));
    journal::once("value", [&] { return value; });
    co_await 1h;
}

TEST_CASE("steps and a value may both be nested to their limits") {
    const json value = json::parse(std::string(256, '[') + std::string(256, ']'));
    game g{[&](game&) { return dig(256, value); }};
    CHECK(g.to(1).said.empty());
    CHECK(g.load(g.saves.save()).empty());
}

TEST_CASE("a tween that loses a race leaves a local where it was last shown") {
    goes_on_from_frame_7([](game& g) -> task<> {
        float a = 0;
        co_await with_timeout(tween_by(a, 5.0F, frames(9)), frames(3));
        co_await tween_by(a, 2.0F, frames(8));
        journal::once("use", [&] { g.w.x = a; });
    });
}

TEST_CASE("a local that an animation's function has set is right after a load") {
    goes_on_from_frame_7([](game& g) -> task<> {
        float a = 0;
        float b = 0;
        co_await animate(frames(2), [&](float t) { a = 3 * t; });
        co_await with_timeout(tween_with([&](float v) { b = v; }, 1.0F, 9.0F, frames(8)), frames(2));
        co_await frames(9);
        journal::once("use", [&] { g.w.x = a + b; });
    });
}

task<> fade(float& level) {
    co_await frames(1);
    co_await journal::step("fade", tween(level, 5.0F, 40ms));
    float own = 0;
    co_await tween(own, 1.0F, frames(1));
}

TEST_CASE("a local that a tween inside a step has set is right after a load") {
    const auto code = [](game& g) -> task<> {
        float a = 0;
        float b = 0;
        co_await journal::step("scene", fade(a));
        co_await with_timeout(journal::step("cut", tween(b, 8.0F, frames(8))), frames(2));
        co_await frames(3);
        g.note(show(a) + " " + show(b));
    };
    CHECK(exact(code, {}, 12) == "5 2.6@10 ");
}

TEST_CASE("a spring that follows its target goes on") {
    const auto code = [](game& g) -> task<> {
        co_await tween_spring(g.w.x, [&] { return static_cast<float>(std::min(g.w.now, 6)); },
                              {.frequency = 9, .damping = 0.9});
        g.note("rest");
    };
    CHECK(has(exact(code, {}, 30), "rest@"));
}

TEST_CASE("a loser that version 1 did not record is in the next save") {
    const auto code = [](game& g) -> task<> {
        co_await race(journal::step("say", say(g, "Hm")), journal::restartable("hurry", g.key));
        co_await journal::wait("rest", frames(9));
    };
    game a{code}, b{code};
    const json old = json::parse(R"({"coframe_journal": 1, "rate": [60, 1], "checkpoint": null, "steps": [
        {"name": "hurry", "kind": "step", "ended": 1}, {"name": "rest", "kind": "wait", "left": 4}]})");
    a.saves.adopt(journal::load(old), "town", "main");
    a.s.flush();
    CHECK(b.load(a.saves.save()).empty());
}

TEST_CASE("a saved script's stack begins at its definition") {
    game g{idle};
    const int line = __LINE__ + 1;
    g.saves.define("rest", [&] { return idle(g); });
    g.saves.spawn("town", "rest");
    CHECK(g.s.snapshot().scripts.at(0).stack.at(0).line == line);
}

TEST_CASE("a snapshot shows the name of a step") {
    game g{[](game& played) { return journal::step("greeting", say(played, "Hello")); }};
    CHECK(g.to(2).s.snapshot().scripts.at(0).step == "greeting");
}

TEST_CASE("a record whose fields cannot all be so is refused with its place") {
    game g{idle};
    json file = g.to(9).saves.save();
    file["scripts"][0]["steps"][0]["result"] = 1;
    CHECK_THROWS_WITH(g.load(file),
                      Catch::Contains("/scripts/0/steps/0") && Catch::Contains("has no result"));
}

} // namespace
