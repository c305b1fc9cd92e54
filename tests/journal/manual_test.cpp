#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <limits>
#include <map>
#include <memory>
#include <random>

// The examples of docs/saving.md.

using namespace std::chrono_literals;
using coframe::journal;

namespace {

enum class weather { fair, rain };
NLOHMANN_JSON_SERIALIZE_ENUM(weather, {{weather::fair, "fair"}, {weather::rain, "rain"}})

struct world {
    float hero_x = 0;
    float guard_x = 0;
    int gold = 10;
    weather sky = weather::fair;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE_WITH_DEFAULT(world, hero_x, guard_x, gold, sky)
};

struct game;
coframe::task<> toll_bridge(game& g);

struct game {
    game() {
        saves.set_release("1.0");
        saves.keep("world", w);
        saves.define("toll bridge", [this] { return toll_bridge(*this); });
        saves.ensure("town", "toll bridge");
    }

    world w;
    std::string text; // not kept: the replay types it again
    coframe::gate input;
    coframe::event<bool> answered;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

coframe::task<> say(game& g, std::string line) {
    coframe::finally clear{[&] { g.text.clear(); }};
    for (std::size_t end = 1; end <= line.size(); ++end) {
        if ((line[end] & 0xC0) == 0x80) continue; // the middle of a UTF-8 character
        g.text = line.substr(0, end);
        co_await coframe::frames(2);
    }
    co_await 1s;
}

coframe::task<bool> say_and_listen(game& g, std::string question) {
    co_await say(g, question);
    const std::optional<bool> answer = co_await coframe::with_timeout(g.answered, 5s);
    co_return answer.value_or(false);
}

coframe::task<bool> ask(game& g, const std::string& question) {
    return coframe::journal::step(question, say_and_listen(g, question));
}

coframe::task<> toll_bridge(game& g) {
    auto locked = g.input.block("toll bridge");
    co_await coframe::all(coframe::tween(g.w.hero_x, 4.0F, 1s), say(g, "Halt!"));
    const bool pays = co_await ask(g, "Five gold?");
    if (pays) {
        coframe::journal::once("pay", [&] { g.w.gold -= 5; });
        co_await coframe::tween(g.w.guard_x, 2.0F, 500ms, coframe::ease::out_quad);
    } else {
        co_await say(g, "Then go back.");
    }
}

void play(game& g, std::uint64_t frame) {
    if (frame == 160) g.answered.notify(true);
    g.scripts.tick();
}

coframe::task<> beggar(game& g) {
    co_await 1s;
    const bool is_poor = journal::once("is poor", [&] { return g.w.gold < 20; });
    if (is_poor) journal::once("alms", [&] { g.w.gold += 20; });
    co_await 1s;
}

void add_beggar(game& g) {
    g.saves.define("beggar", [&g] { return beggar(g); });
    g.saves.ensure("town", "beggar");
}

coframe::task<> visit(coframe::saved_scripts& saves) {
    const coframe::hold paused = saves.scope("town").pause();
    const coframe::saved_id king = journal::once("call", [&] { return saves.spawn("castle", "king", 2); });
    const coframe::finally dismiss{[&] { saves.cancel(king); }};
    co_await saves.ended(king);
}

coframe::task<> work(world& w) {
    for (int lap = journal::restore(0);; journal::checkpoint(++lap)) {
        co_await 4s;
        journal::once("wage", [&] { w.gold += lap; });
    }
}

coframe::task<> shipped_trip(world& w) {
    co_await 2s;
    journal::once("fee", [&] { w.gold -= 1; });
    co_await 2s;
}

coframe::task<> patched_trip(world& w) {
    co_await 2s;
    const bool is_new = co_await journal::patched("bonus");
    if (is_new) journal::once("bonus", [&] { w.gold += 5; });
    if (!is_new) journal::once("fee", [&] { w.gold -= 1; });
    co_await 2s;
}

void autosave(const game& g, const std::filesystem::path& folder, int& turn) {
    try {
        g.saves.save_file(folder / ("auto-" + std::to_string(turn++ % 3) + ".json"));
    } catch (const std::exception& error) {
        std::puts(error.what()); // the slot still has its last save
    }
}

using phrasebook = std::map<std::string, std::string>;

coframe::task<> type_out(std::string line, std::string& text) {
    const auto show = [&](float t) {
        auto end = static_cast<std::size_t>(t * static_cast<float>(line.size()));
        while ((line[end] & 0xC0) == 0x80) ++end; // the middle of a UTF-8 character
        text = line.substr(0, end);
    };
    co_await coframe::animate(line.size() * 30ms, show);
    co_await 1s;
}

void tick(game& g, int count) {
    for (; count > 0; --count) g.scripts.tick();
}

struct scratch_folder {
    scratch_folder() { std::filesystem::create_directory(path); }
    scratch_folder(const scratch_folder&) = delete;
    ~scratch_folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("coframe-slots-" + std::to_string(std::random_device{}()));
};

} // namespace

TEST_CASE("the manual's toll bridge takes its gold once, wherever it is saved") {
    const auto make_game = [] { return std::make_unique<game>(); };
    const auto bad = coframe::check_saves(make_game, &game::saves, play, {.frames = 240, .follow = 30});
    if (bad) FAIL(to_string(*bad));

    const scratch_folder folder;
    const std::filesystem::path path = folder.path / "1.json";
    game g;
    for (std::uint64_t frame = 1; frame <= 240; ++frame) {
        play(g, frame);
        if (frame != 4 && frame != 155 && frame != 170) continue;
        g.saves.save_file(path);
        for (const auto& problem : g.saves.load_file(path)) std::puts(to_string(problem).c_str());
        CHECK(g.text == (frame == 4 ? "Hal" : ""));
        CHECK(!g.input.is_open());
    }
    CHECK(g.w.gold == 5);
    CHECK(g.w.guard_x == 2);
    CHECK(g.input.is_open());
}

TEST_CASE("the manual's world opens a save that lacks a field, and saves its enum by name") {
    game g;
    g.w.sky = weather::rain;
    nlohmann::json saved = g.saves.save();
    CHECK(saved["kept"]["world"]["sky"] == "rain");
    saved["kept"]["world"].erase("sky");
    CHECK(g.saves.load(saved).empty());
    CHECK(g.w.sky == weather::fair);
}

TEST_CASE("the manual's visit has its pause and its king again after a load") {
    game g;
    g.saves.define("king", [](int wait) -> coframe::task<> { co_await coframe::frames(wait); });
    g.saves.define("visit", [&] { return visit(g.saves); });
    g.saves.spawn("castle", "visit");
    CHECK(g.saves.load(g.saves.save()).empty());
    CHECK(g.saves.scope("town").is_paused());
    tick(g, 2);
    CHECK(!g.saves.scope("town").is_paused());
}

TEST_CASE("the manual's loop goes on in its lap") {
    game g;
    g.saves.define("work", [&] { return work(g.w); });
    g.saves.spawn("farm", "work");
    tick(g, 800);
    CHECK(g.saves.load(g.saves.save()).empty());
    tick(g, 160);
    CHECK(g.w.gold == 10 + 0 + 1 + 2 + 3);
}

TEST_CASE("the manual's patch gives the bonus only to saves from before it") {
    const int saved_on = GENERATE(60, 150);
    game shipped;
    shipped.saves.define("trip", [&] { return shipped_trip(shipped.w); });
    shipped.saves.spawn("town", "trip");
    tick(shipped, saved_on);

    game g;
    g.saves.set_release("1.1");
    g.saves.define("trip", [&] { return patched_trip(g.w); });
    CHECK(g.saves.load(shipped.saves.save()).empty());
    tick(g, 300);
    CHECK(g.w.gold == (saved_on == 60 ? 15 : 9));
}

TEST_CASE("the manual's autosave keeps three slots, and the last good save of one that fails") {
    const scratch_folder folder;
    game g;
    int turn = 0;
    for (g.w.gold = 0; g.w.gold < 4; ++g.w.gold) autosave(g, folder.path, turn);
    g.w.hero_x = std::numeric_limits<float>::quiet_NaN();
    autosave(g, folder.path, turn);

    const auto gold_in = [&](const char* slot) {
        return nlohmann::json::parse(std::ifstream{folder.path / slot})["kept"]["world"]["gold"].get<int>();
    };
    CHECK(gold_in("auto-0.json") == 3);
    CHECK(gold_in("auto-1.json") == 1);
    CHECK(gold_in("auto-2.json") == 2);
}

TEST_CASE("the manual's new quest comes once to a save from before the patch") {
    const game shipped;
    game g;
    add_beggar(g);
    CHECK(g.saves.load(shipped.saves.save()).empty());
    for (int second = 0; second < 5; ++second) {
        tick(g, 60);
        CHECK(g.saves.load(g.saves.save()).empty());
    }
    CHECK(g.w.gold == 30);
}

TEST_CASE("the manual's translated line loads in another language on any frame, in whole characters") {
    const phrasebook english{{"halt", "Halt, traveller!"}};
    const phrasebook japanese{{"halt", "\xE6\xAD\xA2\xE3\x81\xBE\xE3\x82\x8C"}};
    std::string text;
    const auto speak = [&](game& g, const phrasebook& language) {
        g.saves.define("line", [&] { return type_out(language.at("halt"), text); });
    };
    game first;
    speak(first, english);
    first.saves.spawn("town", "line");
    for (int frame = 1; frame < 28; ++frame) {
        tick(first, 1);
        game g;
        speak(g, japanese);
        CHECK(g.saves.load(first.saves.save()).empty());
        CHECK(text.size() % 3 == 0);
        CHECK(japanese.at("halt").starts_with(text));
    }
}
