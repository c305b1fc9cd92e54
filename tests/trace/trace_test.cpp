#include "read_trace.hpp"
#include "support/catch.hpp"
#include "support/fake_clock.hpp"

#include <coframe/coframe.hpp>
#include <coframe/trace.hpp>

#include <iomanip>
#include <locale>
#include <optional>
#include <sstream>

using namespace coframe;
using namespace std::chrono_literals;

namespace {

struct traced {
    fake_clock time{.now = 5s};
    std::ostringstream out;
    std::optional<trace_writer> writer;
    scheduler s;

    void attach() { writer.emplace(s, out, trace_options{.clock = time.reader()}); }

    std::map<std::string, std::string> tracks() {
        writer.reset();
        return read_trace(out.str());
    }
};

/// Each of its turns takes 10 us.
task<> work(fake_clock& time, int waits) {
    for (time.now += 10us; waits > 0; --waits) {
        co_await next_frame;
        time.now += 10us;
    }
}

} // namespace

TEST_CASE_METHOD(traced, "ticks have a track, and each script has one with its life and its turns") {
    attach();
    s.spawn(work(time, 2));
    s.spawn("brief", work(time, 1));
    s.tick();
    time.now += 1ms + 250ns;
    s.tick();

    const auto seen = tracks();
    CHECK(seen.size() == 3);
    CHECK(seen.at("ticks") == "tick1@20()@40 tick2@1040.25()@1050.25 ");
    CHECK(seen.at("work") == "work@0(turn0@0()@10 turn1@20()@30 turn2@1040.25()@1050.25 )@1050.25 finished");
    CHECK(seen.at("brief") == "brief@10(turn0@10()@20 turn1@30()@40 )@40 finished");
}

TEST_CASE_METHOD(traced, "a script's slice says how it ended") {
    s.on_error([](const script_failure&) {});
    attach();
    const auto victim = s.spawn("victim", never);
    s.spawn("thrower", [] { throw std::runtime_error("no"); });
    {
        const event<> lost;
        s.spawn("orphan", [&]() -> task<> { co_await lost; });
    }
    s.spawn("survivor", never);
    time.now += 7us;
    victim.cancel();
    s.tick();

    const auto seen = tracks();
    CHECK(seen.at("victim") == "victim@0(turn0@0()@0 between turns0@7()@7 )@7 cancelled");
    CHECK(seen.at("thrower") == "thrower@0(turn0@0()@0 )@0 failed");
    CHECK(seen.at("orphan") == "orphan@0(turn0@0()@0 between turns1@7()@7 )@7 abandoned");
    CHECK(seen.at("survivor") == "survivor@0(turn0@0()@0 )@7 running");
}

TEST_CASE_METHOD(traced,
                 "the time of a condition's tests and of an animation's calls is on their script's track") {
    attach();
    s.spawn("test", until([&] { return time.now += 1us, s.frame() == 2; }));
    s.spawn("fade", animate(frames(2), [&](float) { time.now += 10us; }));
    s.tick();
    s.tick();

    const auto seen = tracks();
    CHECK(seen.at("test") == "test@0(turn0@0()@1 between turns1@11()@12 turn2@22()@23 )@23 finished");
    CHECK(seen.at("fade") == "fade@1(turn0@1()@11 turn1@12()@22 turn2@23()@33 )@33 finished");
}

TEST_CASE_METHOD(traced, "the time of a cancelled script's destructors is on its own track too") {
    attach();
    const auto victim = s.spawn("victim", [&]() -> task<> {
        const finally slow{[&] { time.now += 5us; }};
        co_await never;
    });
    s.spawn("canceller", until([&] {
                if (s.frame() == 0) return false;
                victim.cancel();
                time.now += 1us;
                return true;
            }));
    s.tick();

    const auto seen = tracks();
    CHECK(seen.at("victim") == "victim@0(turn0@0()@0 between turns1@0()@5 )@5 cancelled");
    CHECK(seen.at("canceller") == "canceller@0(turn0@0()@0 between turns1@0(turn1@6()@6 )@6 )@6 finished");
}

TEST_CASE_METHOD(traced, "a condition can end the trace") {
    attach();
    s.spawn("test", until([&] {
                time.now += 1us;
                if (s.frame() == 1) writer.reset();
                return false;
            }));
    s.tick();
    CHECK(tracks().at("test") == "test@0(turn0@0()@1 between turns1@1()@2 )@2 running");
}

TEST_CASE_METHOD(traced, "the turn of a script that spawns another spans the other's first turn") {
    attach();
    s.spawn("parent", [&] {
        time.now += 1us;
        s.spawn(work(time, 0));
        time.now += 1us;
    });

    const auto seen = tracks();
    CHECK(seen.at("parent") == "parent@0(turn0@0()@12 )@12 finished");
    CHECK(seen.at("work") == "work@1(turn0@1()@11 )@11 finished");
}

TEST_CASE_METHOD(traced, "a skip shows as turns in one frame, with no ticks of its own") {
    attach();
    const scope cutscene = s.make_scope();
    cutscene.spawn(work(time, 2));
    CHECK(cutscene.skip() == skip_result::done);

    const auto seen = tracks();
    CHECK(seen.at("ticks").empty());
    CHECK(seen.at("work") == "work@0(turn0@0()@10 turn0@10()@20 turn0@20()@30 )@30 finished");
}

TEST_CASE_METHOD(traced, "scripts that were there before the writer get their tracks") {
    const scope world = s.make_scope();
    hold paused = world.pause();
    world.spawn("unstarted", frames(0));
    s.spawn("sleeper", 1h);
    s.spawn(work(time, 1));
    attach();
    paused.release();
    time.now += 1us;
    s.tick();

    const auto seen = tracks();
    CHECK(seen.at("unstarted") == "unstarted@1(turn1@1()@1 )@1 finished");
    CHECK(seen.at("sleeper") == "sleeper@0()@11 running");
    CHECK(seen.at("work") == "work@0(turn1@1()@11 )@11 finished");
}

TEST_CASE_METHOD(traced, "a script can begin and end a trace in the middle of a tick") {
    s.spawn("switch", [&]() -> task<> {
        co_await next_frame;
        attach();
        co_await next_frame;
        s.spawn("closer", [&] { writer.reset(); });
    });
    s.spawn(work(time, 5));
    for (int i = 0; i < 3; ++i) s.tick();

    const auto seen = tracks();
    CHECK(seen.at("ticks") == "tick2@10()@10 ");
    CHECK(seen.at("switch") == "switch@0(turn2@10()@10 )@10 running");
    CHECK(seen.at("closer") == "closer@10(turn2@10()@10 )@10 running");
    CHECK(seen.at("work") == "work@0(turn1@0()@10 )@10 running");
}

TEST_CASE("a writer that outlives its scheduler shows the scripts as cancelled") {
    fake_clock time;
    std::ostringstream out;
    std::optional<scheduler> s{std::in_place};
    trace_writer writer{*s, out, {.clock = time.reader()}};
    s->spawn(work(time, 1));
    s.reset();
    writer.close();
    writer.close();
    CHECK(read_trace(out.str()).at("work") == "work@0(turn0@0()@10 between turns0@10()@10 )@10 cancelled");
}

TEST_CASE_METHOD(traced, "overwriting a writer ends its trace, and the new one goes on") {
    attach();
    s.spawn(work(time, 1));
    std::ostringstream second;
    *writer = trace_writer{s, second, {.clock = time.reader()}};
    s.tick();
    CHECK(tracks().at("work") == "work@0(turn0@0()@10 )@10 running");
    CHECK(read_trace(second.str()).at("work") == "work@0(turn1@0()@10 )@10 finished");
}

TEST_CASE_METHOD(traced, "a clock's step back is no time in the trace") {
    attach();
    s.spawn(work(time, 1));
    time.now -= 3s;
    s.tick();
    CHECK(tracks().at("work") == "work@0(turn0@0()@10 turn1@10()@20 )@20 finished");
}

TEST_CASE_METHOD(traced, "awkward names stay text in the trace") {
    const std::string name = GENERATE(as<std::string>{}, "say \"hi\" \\", "%s%n", "a##b", "two\nlines\r\t",
                                      "勇者の冒険", "\"}],[{", std::string("nul\0byte", 8));
    attach();
    s.spawn(name, frames(0));
    CHECK(tracks().at(name) == name + "@0(turn0@0()@0 )@0 finished");
}

TEST_CASE_METHOD(traced, "broken UTF-8 is replaced, and the rest of the name is kept") {
    attach();
    s.spawn("x\xffy\xe5\x8b", never);
    CHECK(tracks().contains("x\xef\xbf\xbdy\xef\xbf\xbd"));
}

TEST_CASE_METHOD(traced, "the stream's locale and format flags do not reach the JSON") {
    struct commas : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        std::string do_grouping() const override { return "\1"; }
    };
    out.imbue({std::locale::classic(), new commas});
    out << std::hex << std::setfill('*') << std::setw(500);
    attach();
    time.now += 1234500ns;
    s.tick();
    CHECK(tracks().at("ticks") == "tick1@1234.5()@1234.5 ");
}
