#include "growth.hpp"

#include <coframe/saved_scripts.hpp>

#include <string>
#include <utility>
#include <vector>

// Journals of the shapes that a careless loader or replay takes quadratic time or memory for.

namespace {

using namespace growth;
using coframe::frames;
using coframe::journal;
using nlohmann::json;

/// The numbers are a prime apart, so a hash table of that size would keep them all in one bucket.
void load_spaced_numbers(State& state) {
    json saved = json::parse(R"({"coframe_journal": 2, "rate": [60, 1], "checkpoint": null, "steps": []})");
    for (std::int64_t index = 1; index <= state.range(); ++index)
        saved["steps"].push_back({{"name", "earn"}, {"kind", "step"}, {"ended", index * 85'229}});
    measure::frames(state, 0, [&] { static_cast<void>(journal::load(saved)); });
}

task<> descend(journal& j, std::int64_t levels, std::int64_t& reached) {
    co_await j.step("down", [&] { ++reached; });
    if (levels > 1) co_await coframe::all(descend(j, levels - 1, reached), j.wait("rest", frames(100)));
}

task<> lap(journal& j, std::int64_t levels, std::int64_t& reached) {
    co_await descend(j, j.restore(levels), reached);
}

void step_at_each_level(State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        const std::size_t before = measure::heap_bytes();
        std::int64_t reached = 0;
        coframe::scheduler scripts;
        scripts.on_error([](const coframe::script_failure&) {}); // so long a journal is warned of
        coframe::saved_scripts saves{scripts};
        saves.define("lap",
                     [&](journal& j) { return journal::step("outer", lap(j, state.range(), reached)); });
        saves.spawn("", "lap");
        state.counters["bytes"] = static_cast<double>(measure::heap_bytes() - before);
        measure::expect(state, reached, state.range());
    }
}

task<> rest(journal& j) {
    co_await j.wait("rest", frames(100));
}

task<> rest_in_each(journal& j, coframe::saved_scripts& saves, std::int64_t count) {
    std::vector<task<>> arms;
    for (std::int64_t index = 0; index < count; ++index)
        arms.push_back(j.step("visit", saves.scope("all/" + std::to_string(index)).run(rest(j))));
    co_await coframe::all(std::move(arms));
}

void replay_in_paused_scopes(State& state) {
    coframe::scheduler scripts;
    scripts.on_error([](const coframe::script_failure&) {}); // so long a journal is warned of
    coframe::saved_scripts saves{scripts};
    saves.define("rest", [&](journal& j) { return rest_in_each(j, saves, state.range()); });
    saves.spawn("", "rest");
    scripts.tick();
    saves.set_paused("all", true);
    const json saved = saves.save();
    std::int64_t problems = 0;
    measure::frames(state, 0, [&] { problems += std::ssize(saves.load(saved)); });
    measure::expect(state, static_cast<std::int64_t>(saves.scope("all").size()), state.range());
    measure::expect(state, problems, 0);
}

void close_beside_unknown_kind(State& state) {
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
    saves.define("rest", rest);
    for (std::int64_t index = 0; index <= state.range(); ++index)
        saves.spawn("all/" + std::to_string(index), "rest");
    json saved = saves.save();
    saved["scripts"].back()["kind"] = "unknown";
    for ([[maybe_unused]] auto iteration : state) {
        state.PauseTiming();
        measure::expect(state, std::ssize(saves.load(saved)), 1);
        state.ResumeTiming();
        for (std::int64_t index = 0; index < state.range(); ++index)
            saves.close("all/" + std::to_string(index));
    }
    measure::expect(state, static_cast<std::int64_t>(scripts.size()), 0);
}

/// Each load comes after scripts in scopes that no earlier one has seen.
void load_after_new_scopes(State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        coframe::scheduler scripts;
        coframe::saved_scripts saves{scripts};
        saves.define("rest", rest);
        const json saved = saves.save();
        std::int64_t problems = 0;
        for (std::int64_t index = 0; index < 5 * state.range(); ++index) {
            saves.spawn("all/" + std::to_string(index), "rest");
            if (index % 5 == 4) problems += std::ssize(saves.load(saved));
        }
        measure::expect(state, problems + static_cast<std::int64_t>(scripts.size()), 0);
    }
}

const measure::entry entries[]{
    {{"growth", 1000, 3, 0}, "close_beside_unknown_kind", close_beside_unknown_kind},
    {{"growth", 100, 3, 0}, "load_after_new_scopes", load_after_new_scopes},
    {{"growth", 8500, 5, 0}, "load_spaced_numbers", load_spaced_numbers},
    {{"growth", 1000, 1, 0}, "step_at_each_level", step_at_each_level},
    {{"growth", 2000, 5, 0}, "replay_in_paused_scopes", replay_in_paused_scopes}};

} // namespace
