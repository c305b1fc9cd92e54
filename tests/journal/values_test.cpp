#include "playing.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <limits>
#include <optional>
#include <set>
#include <stdexcept>
#include <tuple>
#include <variant>

// Results, names and errors on their way through a save.

using namespace playing;
using namespace std::chrono_literals;

namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

struct loot {
    std::string name;
    double weight = 0;
    bool operator==(const loot&) const = default;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(loot, name, weight)
};

enum class mood : std::uint8_t { calm, angry };

/// A script whose one step gives `value`, and which puts what the step gave in `got`.
template <class T>
script giving(const T& value, std::optional<T>* got = nullptr) {
    return [value, got](journal& j, game&) -> task<> {
        const auto find = [&value] { return value; };
        T found = co_await j.step("find", find);
        if (got) got->emplace(std::move(found));
    };
}

template <class T>
bool comes_back(const T& value) {
    std::optional<T> got;
    const auto loaded = game{giving(value)}.reload(giving(T{}, &got));
    return got && *got == value;
}

/// What the script throws. It is caught, so the step that threw is in the save, which has to load.
std::string failure_in(const script& played) {
    std::string failure;
    const game g{[&](journal& j, game& playing) -> task<> {
        try {
            co_await played(j, playing);
        } catch (const std::exception& error) {
            failure = error.what();
        }
    }};
    std::string first = failure;
    CHECK(g.w.x == 0);
    CHECK(g.reload()->problems.empty());
    return first;
}

template <class T>
std::string refusal_of(const T& value) {
    return failure_in(giving(value));
}

json nested(int levels) {
    json value = 0;
    for (int level = 0; level < levels; ++level) value = json::array({std::move(value)});
    return value;
}

/// Why a step that gives a T refuses the result of one that gave `saved`.
template <class T>
std::string misfit(const json& saved) {
    return replay_error(game{giving(saved)}.save(), giving(T{}));
}

using maybe = std::optional<std::optional<int>>;
using either = std::variant<std::monostate, int, int, std::string>;
using row = std::tuple<bool, mood, std::vector<maybe>, std::map<std::string, either>, std::array<float, 2>,
                       std::pair<char, std::uint64_t>, std::int64_t>;

} // namespace

TEST_CASE("optional, variant and tuple results come back, inside each other too") {
    CHECK(comes_back(maybe{}));
    CHECK(comes_back(maybe{std::in_place}));
    CHECK(comes_back(maybe{3}));
    CHECK(comes_back(either{std::in_place_index<2>, 5}));
    CHECK(comes_back(row{true,
                         mood::angry,
                         {maybe{}, maybe{1}},
                         {{"a", either{}}, {"b", either{"text"}}},
                         {0.1F, std::numeric_limits<float>::max()},
                         {'x', UINT64_MAX},
                         INT64_MIN}));
}

TEST_CASE("numbers, text, JSON and the user's types come back intact") {
    for (const double number : {0.1, 1e300, 5e-324, -2.0}) CHECK(comes_back(number));
    CHECK(comes_back(std::string{"\"\\ \r\n [[ \xE7\x8E\x8B \xF0\x9F\x91\x91 "} + '\0' + "1.0"));
    CHECK(comes_back(loot{"sword", 2.5}));
    CHECK(comes_back(json{{"a", {1, nullptr}}}));
    CHECK(comes_back(nested(256)));
}

TEST_CASE("the results of combinators and of next_frame come back") {
    const script played = [](journal& j, game& g) -> task<> {
        const auto both = co_await j.step("all", coframe::all(coframe::next_frame, g.bell));
        const auto first = co_await j.step("race", coframe::race(coframe::never, g.bell));
        const std::optional<int> rung =
            co_await j.restartable("timeout", coframe::with_timeout(g.bell, frames(2)));
        g.w.log = {std::to_string(std::get<0>(both).frame), std::to_string(std::get<1>(both)),
                   std::to_string(std::get<1>(first)), std::to_string(rung.value_or(-1))};
    };
    game g{played};
    g.tick(20);
    g.w.log.clear();
    CHECK(g.reload()->w.log == names{"1", "7", "14", "-1"});
}

TEST_CASE("a result that JSON cannot hold is refused with the step's name, and the save still loads") {
    const std::string prefix = "the result of step 'find' cannot be saved: it ";
    for (const double number : {not_a_number, infinity, -infinity})
        CHECK_THAT(refusal_of(number), contains(prefix + "has a number that is NaN or infinite"));
    CHECK_THAT(refusal_of(loot{"sword", infinity}), contains("NaN or infinite, at /weight"));
    CHECK_THAT(refusal_of(std::string{"caf\xE9"}), contains(prefix + "has text that is not UTF-8"));
    CHECK_THAT(refusal_of(json{{"\xED\xA0\x80", 1}}), contains(prefix + "has text that is not UTF-8"));
    CHECK_THAT(refusal_of(json::binary({1})), contains(prefix + "has a value that is not JSON"));
    CHECK_THAT(refusal_of(nested(257)), contains(prefix + "is nested past the limit of 256 levels"));
    CHECK_THAT(refusal_of(std::string((64U << 20U) + 1, 'x')),
               contains(prefix + "is over the limit of 64 MiB"));
}

TEST_CASE("a tween or a length that is not finite is refused, and the save still loads") {
    CHECK_THAT(failure_in([](journal& j, game& g) { return j.tween("walk", g.w.x, HUGE_VALF, 1s); }),
               contains("infinity"));
    CHECK_THAT(failure_in([](journal& j, game&) { return j.wait("rest", 1s * not_a_number); }),
               contains("NaN"));
}

TEST_CASE("a checkpoint that JSON cannot hold is refused, and the last one stays") {
    double restored = 0;
    game g{[&](journal& j, game&) -> task<> {
        for (double lap = restored = j.restore(1.0);; j.checkpoint(++lap)) {
            co_await j.wait("lap", frames(2));
            CHECK_THROWS_AS(j.checkpoint(not_a_number), journal_error);
        }
    }};
    g.tick(3);
    CHECK(g.reload()->problems.empty());
    CHECK(restored == 2.0);
    const script with_text = [](journal& j, game&) { return j.wait(j.restore(std::string{}), 1s); };
    CHECK_THAT(replay_error(g.save(), with_text), contains("the checkpoint is of the wrong type"));
}

TEST_CASE("a name may be any UTF-8, and anything else is an invalid_argument") {
    const std::string name = GENERATE("", "a/b \"c\"\n", "\xE7\x8E\x8B");
    const script played = [&](journal& j, game&) { return j.wait(name, frames(3)); };
    CHECK(first_difference(played, 4) == "");

    const game refused{[&](journal& j, game& g) -> task<> {
        try {
            co_await j.wait(name + '\xFF', 1s);
        } catch (const std::invalid_argument&) {
            g.w.gold = 1;
        }
    }};
    CHECK(refused.w.gold == 1);
}

TEST_CASE("a step that threw throws its message again, with what is not UTF-8 replaced") {
    const script played = [](journal& j, game& g) -> task<> {
        for (int attempt = 0; attempt < 2; ++attempt) {
            try {
                co_await j.step("open", [&] {
                    ++g.w.gold;
                    if (attempt == 0) throw std::logic_error("caf\xE9 is shut");
                    throw mood::angry; // NOLINT(misc-throw-by-value-catch-by-reference)
                });
            } catch (const std::exception& error) {
                g.w.log.emplace_back(error.what());
            }
        }
    };
    const auto loaded = game{played}.reload();
    CHECK(loaded->w.gold == 2);
    const std::string other = "an exception that is not a std::exception";
    CHECK(loaded->w.log == names{"caf\xEF\xBF\xBD is shut", other, "caf\xEF\xBF\xBD is shut", other});
}

TEST_CASE("a result of the wrong type is refused with the step's name") {
    const std::string prefix = "the result of step 'find' is of the wrong type: ";
    CHECK_THAT(misfit<double>("12"), contains(prefix + "expected a number, found \"12\""));
    CHECK_THAT(misfit<std::string>(12), contains(prefix));
    CHECK_THAT(misfit<loot>({{"name", "sword"}}), contains("weight"));
    CHECK_THAT(misfit<maybe>(json::parse("[[1.5]]")), contains("found 1.5"));
    CHECK_THAT(misfit<maybe>(json::parse("[[3000000000]]")), contains("found 3000000000"));
    CHECK_THAT(misfit<either>({4, 0}), contains("from 0 to 3, found 4"));
    CHECK_THAT(misfit<row>({true}), contains("expected an array of 7"));
}

TEST_CASE("the numbers inside any standard container must fit") {
    CHECK_THAT(misfit<std::set<std::uint8_t>>(json::parse("[300.5]")), contains("found 300.5"));
    using pairs = std::set<std::pair<std::int8_t, std::array<std::uint8_t, 1>>>;
    CHECK_THAT(misfit<pairs>(json::parse("[[1, [300]]]")), contains("found 300"));
    CHECK(comes_back(pairs{{1, {255}}}));
}

TEST_CASE("an ordered_json comes back in its order") {
    const auto value =
        nlohmann::ordered_json::parse(R"({"z": [{"b": 1, "a": {}}], "a": {"x": [], "y": 2.5}})");
    CHECK(comes_back(value));
}

TEST_CASE("a wait under way that has become a tween is refused by name") {
    const script waits = [](journal&, game&) { return journal::wait("rest", frames(9)); };
    const script walks = [](journal&, game& g) { return journal::tween("rest", g.w.x, 1.0F, frames(9)); };
    CHECK_THAT(replay_error(game{waits}.save(), walks), contains("step 'rest' is of kind 'wait'"));
}

TEST_CASE("a step that has gained or lost its result is refused") {
    const script with = [](journal& j, game& g) -> task<> {
        g.w.gold = co_await j.step("find", [] { return 1; });
    };
    const script without = [](journal& j, game&) { return j.step("find", [] {}); };
    CHECK_THAT(replay_error(game{with}.save(), without), contains("step 'find'"));
    CHECK_THAT(replay_error(game{without}.save(), with), contains("the save has none"));
}
