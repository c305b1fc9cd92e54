#include "measure.hpp"

#include <coframe/coframe.hpp>
#include <coframe/journal.hpp>

#include <sstream>
#include <string>
#include <utility>
#include <vector>

// How saving, loading and replaying grow with the number of steps. One iteration handles the whole save.
// The rival "json" only turns the same save into text or back, which is the floor.

namespace {

using benchmark::State;
using coframe::journal;
using coframe::task;
using nlohmann::json;

using script = task<> (*)(journal&, std::int64_t steps, std::int64_t& reached);

/// Effects with a result and waits, in turn.
task<> in_a_row(journal& j, std::int64_t steps, std::int64_t& reached) {
    for (; reached < steps; reached += 2) {
        co_await j.step("earn", [&] { return reached; });
        co_await j.wait("rest", coframe::frames(1));
    }
    co_await coframe::never;
}

task<> rest(journal& j, std::int64_t index, std::int64_t& reached) {
    const std::string name = "rest " + std::to_string(index);
    co_await j.wait(name, coframe::frames(1 + index * 7 % 600));
    ++reached;
}

/// Each step has its own name and branch, so that all wait for their turn in the replay at once.
task<> side_by_side(journal& j, std::int64_t steps, std::int64_t& reached) {
    std::vector<task<>> arms;
    for (std::int64_t index = 0; index < steps; ++index) arms.push_back(rest(j, index, reached));
    co_await coframe::all(std::move(arms));
}

journal played(script run, std::int64_t steps) {
    journal j;
    std::int64_t reached = 0;
    coframe::scheduler scripts;
    scripts.spawn(run(j, steps, reached));
    while (reached < steps) scripts.tick();
    return j;
}

std::int64_t steps_in(const json& saved) {
    return std::ssize(saved.at("steps"));
}

void save(State& state) {
    const journal j = played(in_a_row, state.range());
    std::string text;
    measure::frames(state, 1, [&] { text = j.save().dump(); });
    measure::expect(state, steps_in(json::parse(text)), state.range());
    state.counters["bytes_each"] = static_cast<double>(text.size()) / static_cast<double>(state.range());
}

void dump(State& state) {
    const json saved = played(in_a_row, state.range()).save();
    std::string text;
    measure::frames(state, 1, [&] { text = saved.dump(); });
    measure::expect(state, steps_in(json::parse(text)), state.range());
}

void load(State& state) {
    const std::string text = played(in_a_row, state.range()).save().dump();
    journal loaded;
    measure::frames(state, 1, [&] { loaded = journal::load(std::istringstream{text}); });
    measure::expect(state, std::ssize(loaded.unreplayed()), state.range());
}

void parse(State& state) {
    const std::string text = played(in_a_row, state.range()).save().dump();
    json parsed;
    measure::frames(state, 1, [&] { parsed = json::parse(text); });
    measure::expect(state, steps_in(parsed), state.range());
}

/// Only the spawn and the flush are timed.
template <script Run>
void replay(State& state) {
    const json saved = played(Run, state.range()).save();
    journal j;
    std::int64_t reached = 0;
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        j = journal::load(saved);
        reached = 0;
        state.ResumeTiming();
        coframe::scheduler scripts;
        scripts.spawn(Run(j, state.range(), reached));
        scripts.flush();
    }
    measure::expect(state, reached, state.range());
}

constexpr measure::workload over_steps(const char* name) {
    return {name, 10'000, 25, 0};
}

const measure::entry entries[]{{over_steps("journal_save"), "coframe", save},
                               {over_steps("journal_save"), "json", dump},
                               {over_steps("journal_load"), "coframe", load},
                               {over_steps("journal_load"), "json", parse},
                               {over_steps("journal_replay"), "coframe", replay<in_a_row>},
                               {over_steps("journal_replay_wide"), "coframe", replay<side_by_side>}};

} // namespace
