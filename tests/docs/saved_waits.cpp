#include "playing.hpp"

#include <coframe/journal.hpp>
#include <coframe/saved_scripts.hpp>

#include <functional>
#include <string>
#include <vector>

using namespace coframe;
using namespace std::chrono_literals;

namespace {

struct saved_game {
    wait_queue ready;
    state_machine<int> moves{0};
    time_budget budget{0ms, [] { return 0ns; }};
    std::vector<std::function<void()>> jobs;
    std::string failure;
    scheduler scripts;
    scope others = scripts.make_scope();
    saved_scripts saves{scripts};

    saved_game() {
        others.spawn(never);
        scripts.on_error([this](const script_failure& failed) { failure = to_string(failed); });
    }

    task<> wait_named(const std::string& name) {
        const auto keep = [this](std::function<void()> job) { jobs.push_back(std::move(job)); };
        if (name == "wait_queue") return in_sequence(ready.wait());
        if (name == "emptied") return in_sequence(others.emptied());
        if (name == "changed") return in_sequence(moves.changed());
        if (name == "run_on") return run_on(keep, [] {});
        if (name == "time_budget") return in_sequence(budget, budget);
        if (name == "while_true") return in_sequence(while_true([] { return true; }, never));
        if (name == "with_timeout") return in_sequence(with_timeout(never, 1s));
        return skippable(1s, never);
    }

    /// Plays the script, and loads a save of it.
    std::vector<load_problem> reload(const std::function<task<>(journal&)>& script) {
        saves.define("script", [script](journal& j) { return script(j); });
        saves.spawn("", "script");
        return saves.load(saves.save());
    }
};

} // namespace

TEST_CASE_METHOD(saved_game, "As the waiting page says, a saved script needs a restartable around these") {
    const std::string name = GENERATE("emptied", "run_on", "time_budget");
    CAPTURE(name);
    SECTION("bare") {
        reload([&](journal&) { return wait_named(name); });
        CHECK_THAT(failure, contains("coframe: "));
    }
    SECTION("in a restartable") {
        CHECK(reload([&](journal& j) { return j.restartable("wait", wait_named(name)); }).empty());
        CHECK(failure.empty());
        CHECK(saves.scope("").size() != 0);
    }
}

TEST_CASE_METHOD(saved_game, "The other waits save themselves") {
    const std::string name = GENERATE("wait_queue", "changed", "while_true", "with_timeout", "skippable");
    CAPTURE(name);
    CHECK(reload([&](journal&) { return wait_named(name); }).empty());
    CHECK(failure.empty());
    CHECK(saves.scope("").size() != 0);
}

TEST_CASE_METHOD(saved_game, "As the waiting page says, a load reports a plain step around these") {
    const std::string name = GENERATE("emptied", "run_on", "time_budget");
    CAPTURE(name);
    const auto problems = reload([&](journal& j) { return j.step("wait", wait_named(name)); });
    REQUIRE(problems.size() == 1);
    CHECK(problems[0].kind == load_problem_kind::restarted);
}

TEST_CASE_METHOD(saved_game, "As the waiting page says, steps may be repeated and put in sequence") {
    saves.define("script", [](journal& j) {
        return repeated(2, [&j] { return in_sequence(outcome_of(j.wait("a", 25ms)), j.wait("b", 75ms)); });
    });
    const saved_id id = saves.spawn("", "script");
    while (saves.is_running(id)) {
        CHECK(saves.load(saves.save()).empty());
        scripts.tick();
    }
    CHECK(failure.empty());
    CHECK(scripts.frame() == 12);
}
