#include "check.hpp"
#include "generator.hpp"
#include "model/model.hpp"

#include "support/catch.hpp"

#include <rapidcheck.h>

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

using namespace property;

TEST_CASE("any program does on the scheduler just what it does on the model", "[model]") {
    CHECK(rc::check([] {
        const std::string faults = faults_of(*programs());
        if (!faults.empty()) RC_FAIL(faults);
    }));
}

// Random programs seldom have both the pause and a waiter that goes on to show what it got.
TEST_CASE("the two agree on which events a paused script misses", "[pinned]") {
    using enum op;
    const std::size_t which = GENERATE(0U, 1U);
    const program code{
        {{spawn, 0, 0, {{call, 0, 0, {{event, which}}}}}, {pause}, {notify, which}, {release}, {tick}}};
    CHECK(faults_of(well_formed(code)) == "");
}

TEST_CASE("a thousand programs use every operation and get into every rare situation", "[reach]") {
    std::set<std::string_view> missing{"a branch throwing beside others",
                                       "a caller cancelled during scope.run",
                                       "a cancel of a script that is being destroyed",
                                       "a go that beats a return value",
                                       "several goes before a machine's turn",
                                       "a wake passed on",
                                       "a wake for a paused waiter",
                                       "a scope filled again before its waiter's turn",
                                       "a scene skipped",
                                       "a trigger awaited again",
                                       "a branch behind an earlier deadline",
                                       "a branch's wait covered by the credit",
                                       "a kept value taken",
                                       "a kept value taken in a branch",
                                       "kept values dropped",
                                       "kept values in a pause",
                                       "a caller that outlasts its callee",
                                       "a chain of such callers",
                                       "a flush at the end of the host's call",
                                       "a seat refused because it is owed",
                                       "scales stacked",
                                       "a cancel of a script that is executing",
                                       "a cancel of a waiter with a claim",
                                       "a claim passed on by a paused waiter",
                                       "a failure handled",
                                       "a failure thrown",
                                       "a fiber unwound",
                                       "a restart from one of the old scripts",
                                       "a skip inside a skip",
                                       "a spawn after a pending skip",
                                       "a spawn in a closed scope",
                                       "a spawn in a paused scope",
                                       "a wait covered by the credit",
                                       "an abandoned branch dropping out",
                                       "an abandoned wait",
                                       "an acquirer finding the gate shut again",
                                       "an action in a cancelled script's destructor",
                                       "an event missed in a pause",
                                       "more than 64 scripts",
                                       "ready while paused",
                                       "skip: blocked",
                                       "skip: deferred",
                                       "skip: done",
                                       "skip: limit"};
    for (std::size_t i = 0; !is_host_only(static_cast<op>(i)); ++i)
        missing.insert(name_of(static_cast<op>(i)));

    for (std::uint64_t seed = 0; seed < 1000 && !missing.empty(); ++seed) {
        const program code = programs()(rc::Random{seed}, rc::kNominalSize).value();
        for (const std::string_view situation : model::world{code}.reached) missing.erase(situation);
    }
    CHECK(missing == std::set<std::string_view>{});
}

TEST_CASE("the two agree that skipping an empty scope does not keep another skip going", "[pinned]") {
    using enum op;
    const program code{{{spawn, 0, 0, {{until, 0, 0, {{skip, 1}}}}}, {skip, 0, 5}}};
    CHECK(faults_of(well_formed(code)) == "");
}

TEST_CASE("the two agree that a scene's scope goes with its skippable, while the scene runs", "[pinned]") {
    using enum op;
    const node inner{skippable, 0, 0, {{call, 0, 0, {{cancel, 3}, {call}}}, {call}}};
    const node outer{skippable, 0, 0, {{call, 0, 0, {{next_frame}, inner}}, {event}}};
    const program code{{{spawn, 0, 0, {outer}}, {tick}}};
    CHECK(faults_of(well_formed(code)) == "");
}

TEST_CASE("the two agree on a long chain of closed scopes that each double the speed", "[pinned]") {
    using enum op;
    const program code{{{spawn, 2, 0, {{call, 40, 0, {{speed, 0, 1}, {renew_scope}}}}}, {tick}, {look}}};
    CHECK(faults_of(well_formed(code)) == "");
}

TEST_CASE("the two agree on a crowd whose destructors each cancel its scope again", "[pinned]") {
    using enum op;
    const node body{call, 0, 0, {{local}, {local, 0, 0, {{cancel_scope}}}, {next_frame}}};
    CHECK(faults_of(well_formed(program{{{crowd, 0, 0, {body}}}})) == "");
}
