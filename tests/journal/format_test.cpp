#include "playing.hpp"
#include "support/catch.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

using namespace playing;
using namespace std::chrono_literals;

namespace {

// The script of saves/version-1.json, which has every kind of record. Neither may change: they stand for
// the saves that players have.

task<> guard_duty(journal& j, game& g) {
    for (int lap = j.restore(0); lap < 5; j.checkpoint(++lap)) {
        co_await j.step("wage", [&] { g.w.gold += 10; });
        co_await j.wait("round", 125ms);
    }
}

task<> first_release(journal& j, game& g) {
    using prize = std::tuple<std::optional<int>, std::variant<bool, std::string>>;
    const prize won = co_await j.step("prize", [] { return prize{7, std::string{"\xE7\x8E\x8B"}}; });
    std::string excuse;
    try {
        co_await j.step("door", [] { throw std::runtime_error("locked"); });
    } catch (const std::runtime_error& error) {
        excuse = error.what();
    }
    co_await j.wait("bow", 25ms);
    const auto duty = [&](journal& inner) { return guard_duty(inner, g); };
    co_await coframe::alongside(
        coframe::all(j.tween("walk", g.w.x, 8.0F, 1s), j.step("duty", duty), j.step("bell", g.bell)),
        j.animate("glow", 2s, [&](float t) { g.w.y = t; }), j.wait("ever", 2'000'000h), j.wait("night", 10h));
    g.w.note(std::to_string(*std::get<0>(won)) + std::get<1>(std::get<1>(won)) + excuse);
}

std::string kept_text() {
    std::ostringstream text;
    text << std::ifstream{SAVES_FOLDER "/version-1.json", std::ios::binary}.rdbuf();
    return text.str();
}

json kept_save() {
    return json::parse(kept_text());
}

/// The save of a game that has adopted the journal.
json adopted(journal progress) {
    return game{first_release, {}, std::move(progress)}.save();
}

/// The message of the Error with which the text is refused.
template <class Error = journal_error>
std::string refusal(const std::string& text) {
    try {
        static_cast<void>(from_text(text));
    } catch (const Error& error) {
        return error.what();
    }
    return "it loads";
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

task<> dig(journal& j, int levels) {
    if (levels == 1) return j.wait("bottom", frames(2));
    return j.step("down", [levels](journal& inner) { return dig(inner, levels - 1); });
}

json as_file(json records) {
    records.update({{"coframe_journal", 2}, {"rate", {60, 1}}});
    return records;
}

/// Spaces without end.
struct endless_buffer : std::streambuf {
    int_type underflow() override {
        setg(spaces.data(), spaces.data(), spaces.data() + spaces.size());
        return ' ';
    }
    std::string spaces = std::string(4096, ' ');
};

} // namespace

TEST_CASE("the kept save of version 1 plays on from where it was") {
    world start;
    start.frame = 20;
    start.gold = 30;
    game g{first_release, start, journal::load(std::ifstream{SAVES_FOLDER "/version-1.json"})};
    CHECK(g.w.y == Approx(18.5 / 120));
    g.tick();
    CHECK(g.w.x == Approx(8 * 19.5 / 60));
    g.tick(50);
    CHECK(g.w.gold == 50);
    CHECK(g.w.log == names{"7\xE7\x8E\x8Blocked on 62"});
}

TEST_CASE("a save that went through an editor loads the same") {
    const std::string text = replaced(kept_text(), "\r", "");
    nlohmann::ordered_json reversed;
    const json kept = kept_save();
    for (auto member = kept.rbegin(); member != kept.rend(); ++member)
        reversed[member.key()] = member.value();

    for (const std::string& edited :
         {"\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
          replaced(text, "  ", "\t"), "\n\n" + text + " \n\n", replaced(text, ".0,", ","),
          kept.dump(-1, ' ', true), reversed.dump()}) {
        REQUIRE(edited != text);
        CHECK(adopted(from_text(edited)) == adopted(journal::load(kept)));
    }
}

TEST_CASE("a game may keep keys of its own at the top of a save") {
    json saved = kept_save();
    saved["gold"] = 30;
    CHECK(adopted(journal::load(saved)) == adopted(journal::load(kept_save())));
}

TEST_CASE("a save that is cut off at any byte is refused") {
    const std::string text = kept_save().dump();
    for (std::size_t size = 0; size < text.size(); ++size)
        REQUIRE_THAT(refusal(text.substr(0, size)), contains("at line 1, column"));
}

TEST_CASE("a save with any key misspelt is refused") {
    const std::string text = kept_save().dump();
    for (std::size_t at = 0; (at = text.find("\":", at)) != std::string::npos; at += 2) {
        std::string damaged = text;
        damaged[at - 1] = '_';
        INFO(damaged);
        CHECK(refusal(damaged) != "it loads");
    }
}

TEST_CASE("a damaged value is refused with its place") {
    const std::vector<std::pair<std::string, json>> damages{{"/coframe_journal", "1"},
                                                            {"/coframe_journal", 0},
                                                            {"/rate", 60},
                                                            {"/rate/0", 0},
                                                            {"/rate/1", 1'000'001},
                                                            {"/steps", json::object()},
                                                            {"/steps/0", 1},
                                                            {"/steps/0/name", 1},
                                                            {"/steps/0/kind", "dance"},
                                                            {"/steps/1/ended", 1},
                                                            {"/steps/1/error", nullptr},
                                                            {"/steps/2/credit", -1},
                                                            {"/steps/3/left", 1000},
                                                            {"/steps/3/left", "soon"},
                                                            {"/steps/3/length", -1},
                                                            {"/steps/3/due", 1},
                                                            {"/steps/4/began", 1.5},
                                                            {"/steps/4/inner/checkpoint/after", 3},
                                                            {"/steps/4/inner/steps/1/left", 1e300},
                                                            {"/steps/6/shown", 2},
                                                            {"/steps/8/left/1", 1'000'000'000}};
    for (const auto& [place, value] : damages) {
        json saved = kept_save();
        saved[json::json_pointer{place}] = value;
        CHECK_THAT(refusal(saved.dump()), contains("the save is damaged at " + place + ": "));
    }
}

TEST_CASE("a newer save is refused as newer, whatever else is in it") {
    CHECK_THAT(refusal(R"({"coframe_journal": 999, "steps": 0})"),
               contains("newer release: /coframe_journal is version 999"));
}

TEST_CASE("what is not a save is refused with the cause") {
    for (const char* other : {"null", "[]", "12", R"({"gold": 1})"})
        CHECK_THAT(refusal(other), contains("not a journal's save"));
    CHECK_THAT(refusal(kept_text() + kept_text()), contains("expected end of input"));
    CHECK_THAT(refusal(std::string{"\xFF\xFE{\0}\0", 6}), contains("not UTF-8"));
    CHECK_THAT(refusal(replaced(kept_text(), "locked", "ferm\xE9")), contains("not UTF-8"));
    CHECK_THROWS_WITH(journal::load(json(kept_text())), contains("parse it first"));
    CHECK_THROWS_WITH(journal::load(std::ifstream{SAVES_FOLDER "/missing.json"}), contains("not open"));
    CHECK_THROWS_AS(journal::load(std::ifstream{SAVES_FOLDER}), journal_error);

    json saved = kept_save();
    saved["steps"][0]["result"] = std::numeric_limits<double>::quiet_NaN();
    CHECK_THROWS_WITH(journal::load(saved), contains("NaN or infinite, at /steps/0/result"));
}

TEST_CASE("a stream that is set to throw loads") {
    std::istringstream text{kept_text()};
    text.exceptions(std::ios::failbit | std::ios::badbit | std::ios::eofbit);
    CHECK(adopted(journal::load(text)) == adopted(journal::load(kept_save())));
}

TEST_CASE("data that is nested too deeply is past the limit") {
    CHECK_THAT(refusal<std::length_error>(std::string(1'000'000, '[')), contains("256 levels, at byte"));

    json saved = kept_save();
    const std::size_t levels = GENERATE(257U, 100'000U);
    saved["steps"][0]["result"] = json::parse(std::string(levels, '[') + std::string(levels, ']'));
    CHECK_THROWS_AS(journal::load(saved), std::length_error);
    CHECK_THROWS_WITH(journal::load(saved), contains("256 levels, at /steps/0/result/0"));
}

TEST_CASE("journals nest 256 deep and no deeper, in a script and in a save") {
    game deepest{[](journal& j, game&) { return dig(j, 256); }};
    deepest.tick();
    const auto loaded = deepest.reload();
    loaded->tick();
    CHECK(loaded->w.ended_on == 2);

    json saved = json::parse(R"({"checkpoint": null, "steps": []})");
    for (int level = 1; level <= 256; ++level) {
        if (level == 256) CHECK_NOTHROW(journal::load(as_file(saved)));
        json outer = {
            {"name", "down"}, {"kind", "step"}, {"began", 999 - level}, {"inner", std::move(saved)}};
        saved = {{"checkpoint", nullptr}, {"steps", json::array({std::move(outer)})}};
    }
    CHECK_THROWS_AS(journal::load(as_file(saved)), std::length_error);

    game deeper{[](journal& j, game&) { return dig(j, 257); }};
    CHECK_THROWS_WITH(deeper.tick(), contains("256 levels deep, at step 'down'"));
}

TEST_CASE("data over 64 MiB is past the limit, and a stream is read no further") {
    endless_buffer spaces;
    CHECK_THROWS_AS(journal::load(std::istream{&spaces}), std::length_error);

    json saved = kept_save();
    saved["steps"][1]["error"] = std::string((64U << 20U) + 1, 'x');
    CHECK_THROWS_WITH(journal::load(saved), contains("64 MiB, at /steps/1/error"));
}

TEST_CASE("a save that would be too large to load is refused") {
    const game g{[](journal& j, game&) { return j.wait(std::string(64U << 20U, 'x'), 1s); }};
    CHECK_THROWS_AS(g.save(), std::length_error);
}
