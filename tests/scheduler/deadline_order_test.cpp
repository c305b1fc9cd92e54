// The branches of a script meet their deadlines in order, so a race has one winner at any frame rate.

#include "support/stage.hpp"

#include <set>

namespace {

using std::chrono::nanoseconds;

/// What the script writes in a second, if that is the same at every step, at other speeds and in a skip.
std::string story_of(const std::function<task<>(std::string&)>& script) {
    std::set<std::string> stories;
    const auto play = [&](const std::function<void(scheduler&, const scope&)>& drive) {
        std::string story;
        scheduler s;
        const scope home = s.make_scope();
        home.spawn(script(story));
        drive(s, home);
        stories.insert(story);
    };
    for (const nanoseconds step : {1ms, 7ms, 50ms, 100ms, 1000ms})
        play([&](scheduler& s, const scope&) {
            for (nanoseconds passed{}; passed < 1s; passed += step) s.advance(step);
        });
    for (const double speed : {0.3, 1.0, 4.0, 60.0})
        play([&](scheduler& s, const scope& home) {
            home.set_speed(speed);
            for (int frame = 0; frame < 200; ++frame) s.tick();
        });
    play([](scheduler&, const scope& home) { static_cast<void>(home.skip(1s)); });
    return stories.size() == 1 ? *stories.begin() : std::to_string(stories.size()) + " stories";
}

task<> marks(std::string& out, length each, int times, char mark) {
    while (times-- > 0) {
        co_await each;
        out += mark;
    }
}

template <class Race>
task<> note_winner(std::string& out, task<Race> contest) {
    const Race first = co_await std::move(contest);
    out += std::to_string(first.index());
}

task<> note_in_time(std::string& out, task<bool> work) {
    const bool in_time = co_await std::move(work);
    out += in_time ? "y" : "n";
}

task<> fades(std::string& out) {
    float x = 0;
    float y = 0;
    co_await note_winner(out, race(tween(x, 1.0F, 90ms), 60ms, tween(y, 1.0F, 40ms)));
    out += std::string{x < 1 ? " cut" : " whole"} + (y < 1 ? " cut" : " whole");
}

task<> fades_after_credit(std::string& out) {
    co_await 5ms;
    float x = 0;
    co_await note_winner(out, race(tween(x, 1.0F, 8ms), 4ms));
    out += x < 1 ? " cut" : " whole";
}

} // namespace

TEST_CASE("The earlier deadline wins a race, however long the tick is") {
    CHECK(story_of([](std::string& out) { return note_in_time(out, with_timeout(90ms, 40ms)); }) == "n");
    CHECK(story_of([](std::string& out) { return note_winner(out, race(frames(7), frames(5))); }) == "1");
}

TEST_CASE("A chain of waits that credit covers gives way to an earlier deadline") {
    CHECK(story_of([](std::string& out) { return note_winner(out, race(marks(out, 30ms, 2, 'a'), 40ms)); }) ==
          "a1");
}

TEST_CASE("A race that starts with credit starts all of its branches") {
    CHECK(story_of([](std::string& out) {
              return in_turn(10ms,
                             note_winner(out, race(marks(out, 30ms, 1, 'a'), marks(out, 10ms, 2, 'b'))));
          }) == "bb1");
    CHECK(story_of(fades_after_credit) == "1 cut");
}

TEST_CASE("An animation has a deadline too, and a losing tween stays where it was last shown") {
    CHECK(story_of(fades) == "2 cut whole");
}

TEST_CASE("The branches of all keep time, also inside a race") {
    CHECK(story_of([](std::string& out) {
              return in_turn(note_winner(out, race(in_turn(all(90ms, 40ms), 30ms), 100ms)),
                             all(marks(out, 30ms, 2, 'a'), marks(out, 20ms, 3, 'b')));
          }) == "1babab");
}

TEST_CASE("Deadlines that differ only by rounding tie, and the left one goes first") {
    using seconds = std::chrono::duration<float>;
    CHECK(story_of([](std::string& out) {
              return note_in_time(out, with_timeout(repeat(2, seconds{0.025F}), seconds{0.05F}));
          }) == "y");
}

TEST_CASE("A signal or a condition still beats its timeout in the same tick") {
    scheduler s;
    event<> bell;
    bool flag = false;
    std::string out;
    s.spawn(note_in_time(out, with_timeout(bell, 40ms)));
    s.spawn(note_in_time(out, with_timeout(until([&] { return flag; }), 40ms)));
    s.spawn(note_winner(out, race(40ms, bell)));
    bell.notify();
    flag = true;
    s.advance(100ms);
    CHECK(out == "yy0");
}

TEST_CASE("An animation that is paused before its turn keeps its place among the deadlines") {
    scheduler s;
    const scope home = s.make_scope();
    hold paused;
    float x = 0;
    std::string out;
    s.spawn(then(next_frame, [&] { paused = home.pause(); }));
    home.spawn(note_winner(out, race(30ms, tween(x, 1.0F, 20ms))));
    s.advance(10ms);
    paused.release();
    s.advance(100ms);
    CHECK(out == "1");
}

TEST_CASE("A wait that was over before a pause goes before one that ends after it") {
    scheduler s;
    const scope home = s.make_scope();
    hold paused;
    std::string out;
    s.spawn(then(next_frame, [&] { paused = home.pause(); }));
    home.spawn(note_winner(out, race(20ms, 10ms)));
    s.advance(10ms);
    paused.release();
    s.advance(100ms);
    CHECK(out == "1");
}

TEST_CASE_METHOD(stage, "A script that a branch has woken goes before that branch's covered wait ends") {
    event<> bell;
    s.spawn(after(bell, "heard"));
    s.spawn(all(in_turn(then(10ms, [&] { bell.notify(); }), after(10ms, "went on")), never));
    s.advance(100ms);
    CHECK(news() == "heard@1 went on@1");
}
