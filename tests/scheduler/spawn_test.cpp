#include "support/stage.hpp"

#include <memory>
#include <optional>

namespace {

/// An argument that is made by a conversion, and notes when it goes.
struct line {
    line(stage* where) : at(where) {}
    line(const line&) = delete;
    ~line() { at->note("~line"); }
    stage* at;
};

task<> say(const line& text) {
    co_await frames(2);
    text.at->note("said");
}

const auto shared = std::make_shared<int>();

struct options {
    std::shared_ptr<int> value = shared;
};

struct speaker {
    // NOLINTNEXTLINE(readability-convert-member-functions-to-static)
    task<> speak(const line& text) const { return say(text); }
};

} // namespace

TEST_CASE_METHOD(stage, "An argument that is converted for a reference lives as long as its script") {
    stage* const here = this;
    const scope home = s.make_scope();
    const speaker king;
    const auto lambda = [](line&& text, int = 0) { return say(text); };
    const auto generic = [](auto, const line& text) { return say(text); };
    switch (GENERATE(range(0, 11))) {
    case 0: s.spawn(say, here); break;
    case 1: home.restart("named", say, here); break;
    case 2: s.spawn(home.run(say, here)); break;
    case 3: s.spawn(&speaker::speak, &king, here); break;
    case 4: s.spawn(&speaker::speak, king, here); break;
    case 5: s.spawn(&speaker::speak, std::ref(king), here); break;
    case 6: s.spawn(&speaker::speak, std::make_shared<speaker>(), here); break;
    case 7: s.spawn(lambda, here); break;
    case 8: s.spawn(std::ref(lambda), here); break;
    case 9: s.spawn(generic, 1, here); break;
    default: s.spawn(std::function<task<>(const line&)>{say}, here);
    }
    CHECK(news_by(3) == "said@2 ~line@2");
    s.spawn(say, here).cancel();
    CHECK(news() == "~line@3");
}

TEST_CASE_METHOD(stage, "A default argument lives as long as its script, and is destroyed once") {
    s.spawn([](const std::shared_ptr<const int>& = shared) -> task<> { co_await frames(1); });
    CHECK(shared.use_count() == 2);
    s.spawn([](const line& text, options = {}) { return say(text); }, static_cast<stage*>(this));
    s.spawn([](std::vector<int> values = {1, 2}) { return repeat(values.back(), frames(1)); });
    CHECK(news_by(2) == "said@2 ~line@2");
    CHECK(shared.use_count() == 1);
}

TEST_CASE_METHOD(stage, "A scope that was never made refuses scripts, and one that was closed stays quiet") {
    const auto refusal = [](const scope& home) {
        const std::string first = thrown_by<std::logic_error>([&] { home.spawn(never); });
        CHECK(thrown_by<std::logic_error>([&] { home.restart(never); }) == first);
        CHECK(thrown_by<std::logic_error>([&] { static_cast<void>(home.run(never)); }) == first);
        CHECK(thrown_by<std::logic_error>([&] { spawn_target{home}.spawn(never); }) == first);
        return first;
    };
    const std::string never_made = "coframe: this scope was never made; assign make_scope() to it first";
    std::vector<scope> scopes(2);
    scopes.reserve(100);
    scopes.erase(scopes.begin());
    scope& home = scopes.front();
    CHECK(refusal(home) == never_made);
    CHECK(refusal(home.make_scope()) == never_made);

    home = s.make_scope();
    scope moved = std::move(home);
    CHECK(refusal(home) == "no exception"); // NOLINT(bugprone-use-after-move)
    moved = {};
    CHECK(refusal(moved) == "no exception");
    CHECK(refusal(moved.make_scope()) == "no exception");
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(stage, "spawn runs a script at once, up to its first wait") {
    s.spawn([&]() -> task<> {
        note("outer");
        s.spawn(in_turn(after(frames(0), "inner"), after(next_frame, "inner")));
        note("outer again");
        co_await after(next_frame, "outer");
    });
    CHECK(news() == "outer@0 inner@0 outer again@0");
    CHECK(s.size() == 2);
    CHECK(news_by(1) == "outer@1 inner@1");
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(stage, "spawn takes anything that can be awaited, and its handle has that result") {
    event<int> hit;
    channel<int> numbers;
    const script_handle<> wait = s.spawn(20ms);
    const script_handle<int> hurt = s.spawn(hit);
    const script_handle<std::optional<int>> got = s.spawn("named", numbers.receive());
    const script_handle<script_state> joined = s.spawn(wait);
    hit.notify(3);
    numbers.send(4);
    CHECK(end_of(joined) == 2);
    CHECK(*hurt.result() == 3);
    CHECK(**got.result() == 4);
    CHECK(*joined.result() == script_state::finished);
}

TEST_CASE_METHOD(stage, "A temporary coroutine lambda's captures live as long as its script") {
    const auto script = s.spawn([text = std::string(200, 'x')]() -> task<std::string> {
        co_await frames(10);
        co_return text;
    });
    CHECK(end_of(script) == 10);
    CHECK(*script.result() == std::string(200, 'x'));
}

TEST_CASE_METHOD(stage, "A callable and its arguments are freed when the script ends, whoever has a handle") {
    const auto captured = std::make_shared<int>(1);
    const auto passed = std::make_shared<int>(2);
    const auto script = s.spawn(
        [captured](const std::shared_ptr<int>& argument) -> task<int> {
            co_await frames(2);
            co_return *captured + *argument;
        },
        passed);
    CHECK(captured.use_count() == 2);
    CHECK(passed.use_count() == 2);
    SECTION("it finishes") {
        end_of(script);
        CHECK(*script.result() == 3);
    }
    SECTION("it is cancelled") {
        script.cancel();
    }
    CHECK(captured.use_count() == 1);
    CHECK(passed.use_count() == 1);
}

TEST_CASE_METHOD(stage, "Arguments are copied and passed as rvalues, unless std::ref lends them") {
    std::string text = "before";
    int lent = 0;
    const auto script = s.spawn(
        "named",
        [](std::string&& copy, std::unique_ptr<int> moved, int& counter) -> task<std::string> {
            co_await next_frame;
            counter = *moved;
            co_return copy;
        },
        text, std::make_unique<int>(5), std::ref(lent));
    text = "after";
    s.tick();
    CHECK(*script.result() == "before");
    CHECK(lent == 5);
}

TEST_CASE_METHOD(stage, "A callable may be a function, a member, move-only, or no coroutine at all") {
    s.spawn(repeat, 2, frames(1));
    s.spawn(&stage::report, this, give(1, frames(3)));
    s.spawn([this, owned = std::make_unique<int>(2)]() mutable { return report(give(++*owned)); });
    CHECK(*s.spawn([](int half) { return 2 * half; }, 4).result() == 8);
    CHECK(end_of(s.spawn([] { return 50ms; })) == 3);
    CHECK(news() == "3@0 1@3");
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(stage, "A callable is called inside the script, so what it throws is the script's failure") {
    collect_failures();
    const auto script = s.spawn([]() -> task<> { throw std::runtime_error("before any task"); });
    CHECK(script.state() == script_state::failed);
    CHECK(only_failure<std::runtime_error>() == "before any task");
}

TEST_CASE_METHOD(stage, "An argument that cannot be copied fails the call and starts nothing") {
    struct brittle {
        brittle() = default;
        brittle(const brittle&) { throw std::runtime_error("no copies"); }
    };
    const brittle argument;
    CHECK_THROWS_WITH(s.spawn([&](const brittle&) { note("ran"); }, argument), "no copies");
    CHECK(s.size() == 0);
    CHECK(news_by(1).empty());
}

TEST_CASE_METHOD(stage, "this_script never suspends, and knows the frame and the scheduler") {
    run_to(4);
    s.spawn([&]() -> task<> {
        const auto self = co_await this_script;
        note(&self.scheduler() == &s ? "same" : "other");
        co_await frames(2);
        note(static_cast<int>(self.frame()));
    });
    CHECK(news_by(9) == "same@4 6@6");
}

TEST_CASE_METHOD(stage, "this_script spawns and makes scopes in the script's own scope") {
    const scope home = s.make_scope();
    scope inner;
    home.spawn([&]() -> task<> {
        const auto self = co_await this_script;
        self.spawn(watched("sibling"));
        inner = self.make_scope();
        inner.spawn(watched("inner"));
    });
    CHECK(news_by(2).empty());
    CHECK(home.size() == 2);
    home.cancel();
    CHECK(news() == "~inner@2 ~sibling@2");
}

TEST_CASE("A script's context is harmless once the scheduler is gone") {
    std::optional<scheduler> s{std::in_place};
    const script_context self = *s->spawn(this_script).result();
    s.reset();
    CHECK_THROWS_AS(self.frame(), std::logic_error);
    CHECK_THROWS_AS(self.scheduler(), std::logic_error);
    CHECK(self.spawn(frames(0)).state() == script_state::cancelled);
    CHECK(self.overshoot() == 0ns);
    CHECK_FALSE(self.is_skipping());
}
