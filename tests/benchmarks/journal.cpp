#include "measure.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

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
    co_await coframe::never;
}

/// A game of one script, which has come to its last step.
struct long_quest {
    long_quest(script run, std::int64_t steps) {
        scripts.on_error([](const coframe::script_failure&) {}); // so long a journal is warned of
        saves.define("quest", [this, run, steps](journal& j) { return run(j, steps, reached); });
        saves.spawn("", "quest");
        while (reached < steps) scripts.tick();
    }

    std::int64_t reached = 0;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

void save(State& state) {
    const long_quest game{in_a_row, state.range()};
    std::string text;
    measure::frames(state, 1, [&] { text = game.saves.save().dump(); });
    measure::expect(state, std::ssize(text) > state.range() ? 1 : 0, 1);
    state.counters["bytes_each"] = static_cast<double>(text.size()) / static_cast<double>(state.range());
}

void dump(State& state) {
    const json saved = long_quest{in_a_row, state.range()}.saves.save();
    std::string text;
    measure::frames(state, 1, [&] { text = saved.dump(); });
    measure::expect(state, json::parse(text) == saved ? 1 : 0, 1);
}

/// From text, with the replay.
template <script Run>
void load(State& state) {
    long_quest game{Run, state.range()};
    const std::string text = game.saves.save().dump();
    std::int64_t problems = 0;
    measure::frames(state, 1, [&] {
        game.reached = 0;
        problems += std::ssize(game.saves.load(std::istringstream{text}));
    });
    measure::expect(state, problems, 0);
    measure::expect(state, game.reached, state.range());
}

void parse(State& state) {
    const json saved = long_quest{in_a_row, state.range()}.saves.save();
    const std::string text = saved.dump();
    json parsed;
    measure::frames(state, 1, [&] { parsed = json::parse(text); });
    measure::expect(state, parsed == saved ? 1 : 0, 1);
}

/// Scripts that have each done `steps` effects and waits, of which the last is a wait or a tween under way.
struct whole_game {
    whole_game(std::int64_t count, std::int64_t steps) {
        saves.keep("gold", gold);
        saves.define("villager",
                     [this](std::int64_t index, std::int64_t length) { return villager(index, length); });
        for (std::int64_t index = 0; index < count; ++index) saves.spawn("town", "villager", index, steps);
        for (std::int64_t frame = 0; frame < steps; ++frame) scripts.tick();
    }

    task<> villager(std::int64_t index, std::int64_t steps) {
        for (std::int64_t done = 1; done < steps; ++done) {
            if (done % 2 == 1)
                journal::once("earn", [&] { return ++gold; });
            else
                co_await coframe::frames(1);
        }
        if (index % 2 == 0)
            co_await coframe::frames(1'000'000);
        else
            co_await coframe::tween(x, 9.0F, coframe::frames(1'000'000));
    }

    std::int64_t gold = 0;
    float x = 0;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

enum class job : std::uint8_t { save, load, copy };

/// The size is the number of scripts, of ten steps each, or else that of the steps of 1,000 scripts. Every
/// job frees what the one before it made.
template <job Job, bool SizeIsSteps>
void whole(State& state) {
    const std::int64_t count = SizeIsSteps ? 1000 : state.range();
    whole_game game{count, SizeIsSteps ? state.range() : 10};
    const json file = game.saves.save();
    json made = game.saves.save();
    std::int64_t problems = 0;
    measure::frames(state, 1, [&] {
        if constexpr (Job == job::save) made = game.saves.save();
        if constexpr (Job == job::load) problems += std::ssize(game.saves.load(file));
        if constexpr (Job == job::copy) made = file;
    });
    measure::expect(state, problems, 0);
    measure::expect(state, made == file && game.saves.save() == file ? count : 0, count);
}

task<> linger(std::int64_t index) {
    float x = 0;
    if (index % 2 == 0)
        co_await coframe::frames(1'000'000);
    else
        co_await coframe::tween(x, 9.0F, coframe::frames(1'000'000));
}

/// One tick in which half of the scripts sleep and half tween, through journals or not.
template <bool IsSaved>
void waiting(State& state) {
    whole_game game{IsSaved ? state.range() : 0, 1};
    for (std::int64_t index = 0; !IsSaved && index < state.range(); ++index)
        game.scripts.spawn(linger(index));
    measure::frames(state, 20, [&] { game.scripts.tick(); });
    measure::expect(state, static_cast<std::int64_t>(game.scripts.size()), state.range());
}

task<> named_laps(journal& j, std::int64_t& laps) {
    for (int lap = j.restore(0);; j.checkpoint(++lap)) {
        co_await j.wait("rest", coframe::frames(1));
        co_await j.step("earn", [&] { ++laps; });
    }
}

task<> plain_lap(std::int64_t& laps) {
    co_await coframe::frames(1);
    journal::once("earn", [&] { ++laps; });
}

task<> plain_laps(journal&, std::int64_t& laps) {
    for (int lap = journal::restore(0);; journal::checkpoint(++lap)) {
        co_await coframe::frames(1);
        journal::once("earn", [&] { ++laps; });
    }
}

task<> repeated_laps(journal&, std::int64_t& laps) {
    return coframe::repeated([&laps] { return plain_lap(laps); });
}

/// One tick in which each script plays a lap of a wait and an effect.
template <task<> (*Laps)(journal&, std::int64_t&), bool IsSaved = true>
void lap(State& state) {
    std::int64_t laps = 0;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
    saves.define("laps", [&laps](journal& j) { return Laps(j, laps); });
    journal unused;
    for (std::int64_t index = 0; index < state.range(); ++index)
        IsSaved ? void(saves.spawn("town", "laps")) : void(scripts.spawn(Laps(unused, laps)));
    measure::frames(state, 20, [&] { scripts.tick(); });
    measure::expect(state, laps, state.range() * static_cast<std::int64_t>(scripts.frame()));
}

constexpr measure::workload over_laps{"journal_lap", 1000, 100, 0};
constexpr measure::workload over_scripts{"journal_game", 1000, 15, 0};
constexpr measure::workload over_length{"journal_game_steps", 10, 15, 0};
constexpr measure::workload over_waiters{"journal_waiting", 1000, 2000, 0};

constexpr measure::workload over_steps(const char* name) {
    return {name, 10'000, 25, 0};
}

const measure::entry entries[]{{over_steps("journal_save"), "coframe", save},
                               {over_steps("journal_save"), "json", dump},
                               {over_steps("journal_load"), "coframe", load<in_a_row>},
                               {over_steps("journal_load"), "json", parse},
                               {over_steps("journal_load_wide"), "coframe", load<side_by_side>},
                               {over_scripts, "save", whole<job::save, false>},
                               {over_scripts, "load", whole<job::load, false>},
                               {over_scripts, "json_copy", whole<job::copy, false>},
                               {over_length, "save", whole<job::save, true>},
                               {over_length, "load", whole<job::load, true>},
                               {over_laps, "named", lap<named_laps>},
                               {over_laps, "plain", lap<plain_laps>},
                               {over_laps, "repeated", lap<repeated_laps>},
                               {over_laps, "unsaved", lap<plain_laps, false>},
                               {over_waiters, "coframe", waiting<true>},
                               {over_waiters, "plain", waiting<false>}};

} // namespace
