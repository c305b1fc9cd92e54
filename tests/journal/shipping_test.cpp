// What a shipped game asks of saved_scripts: files, patches, and loads that lose nothing.

#include "hamlet.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>
#include <random>

#if defined(__linux__)
#include <csignal>
#include <sys/resource.h>
#endif

using namespace hamlet;
namespace fs = std::filesystem;

namespace {

task<> errand(journal& j, game& g, std::string name) {
    co_await j.wait("walk", frames(5));
    co_await j.step("pay", [&] { g.note(name); });
}

/// Defines an errand that notes its kind and its number, if it has one.
void define_errand(game& g, const std::string& kind) {
    g.saves.define(kind, [&g, kind](journal& j, std::optional<int> number) {
        return errand(j, g, kind + (number ? std::to_string(*number) : ""));
    });
}

struct with_quest : game {
    with_quest() {
        define_errand(*this, "quest");
        id = saves.spawn("town", "quest");
    }
    saved_id id;
};

struct folder {
    folder() { fs::create_directory(path); }
    folder(const folder&) = delete;
    ~folder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    [[nodiscard]] auto files() const { return std::distance(fs::directory_iterator{path}, {}); }

    fs::path path = fs::temp_directory_path() / ("coframe slots " + std::to_string(std::random_device{}()));
};

int gold_in(const fs::path& slot) {
    with_quest loaded;
    CHECK(loaded.saves.load_file(slot).empty());
    return loaded.w.gold;
}

json nested(int levels) {
    const auto count = static_cast<std::size_t>(levels);
    return json::parse(std::string(count, '[') + std::string(count, ']'));
}

} // namespace

TEST_CASE("a save that fails leaves the old file whole, and nothing beside it") {
    const folder slots;
    const fs::path slot = slots.path / u8"Zo\u00EB.json";
    with_quest g;
    for (const int gold : {60, 70}) {
        g.w.gold = gold;
        g.saves.save_file(slot);
    }
    g.w.gold = 80;

    SECTION("for a value") {
        g.w.x = std::numeric_limits<float>::quiet_NaN();
        CHECK_THROWS_AS(g.saves.save_file(slot), journal_error);
    }
#if defined(__linux__)
    SECTION("for want of room") {
        g.w.text.assign(GENERATE(1000U, 100'000U), 'x');
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit small{500, before.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        std::error_code cause;
        try {
            g.saves.save_file(slot);
        } catch (const fs::filesystem_error& error) {
            cause = error.code();
        }
        setrlimit(RLIMIT_FSIZE, &before);
        static_cast<void>(std::signal(SIGXFSZ, handler));
        CHECK(cause == std::errc::file_too_large);
    }
#endif
    CHECK(gold_in(slot) == 70);
    CHECK(slots.files() == 1);
}

TEST_CASE("the disk's errors name the file, and leave the game alone") {
    const folder slots;
    with_quest g;
    for (const fs::path& bad : {slots.path / "no such folder" / "1.json", slots.path}) {
        CHECK_THROWS_AS(g.saves.save_file(bad), fs::filesystem_error);
        CHECK_THROWS_WITH(g.saves.save_file(bad), contains(bad.string()));
        CHECK_THROWS_AS(g.saves.load_file(bad), fs::filesystem_error);
        CHECK_THROWS_WITH(g.saves.load_file(bad), contains(bad.string()));
    }
    std::ofstream{slots.path / "cut.json"} << g.saves.save().dump().substr(0, 50);
    CHECK_THROWS_AS(g.saves.load_file(slots.path / "cut.json"), journal_error);
    CHECK(g.saves.is_running(g.id));
    CHECK(slots.files() == 1);
}

#if !defined(_WIN32)
TEST_CASE("a slot keeps its link and its permissions, and another's draft is left alone") {
    const folder slots;
    with_quest g;
    std::ofstream{slots.path / "coframe-1.part"} << "busy";
    fs::create_symlink("cloud.json", slots.path / "slot.json");
    g.saves.save_file(slots.path / "slot.json");
    constexpr fs::perms mine = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(slots.path / "cloud.json", mine);
    g.w.gold = 3;
    g.saves.save_file(slots.path / "slot.json");
    CHECK(gold_in(slots.path / "cloud.json") == 3);
    CHECK(fs::status(slots.path / "cloud.json").permissions() == mine);
    CHECK(fs::file_size(slots.path / "coframe-1.part") == 4);
}
#endif

TEST_CASE("ensure starts a script once in each playthrough") {
    struct patched : with_quest {
        patched() {
            define_errand(*this, "beggar");
            for (const int number : {1, 2, 1}) saves.ensure("town", "beggar", std::optional{number});
        }
    };
    patched fresh;
    fresh.play(9);
    CHECK(fresh.w.log == "quest@5 beggar1@5 beggar2@5 ");

    with_quest old;
    old.play(3);
    json file = old.saves.save();
    for (int frame = 3; frame < 12; ++frame) {
        patched g;
        CHECK(g.load(file).empty());
        g.play(1);
        file = g.saves.save();
    }
    CHECK(file["kept"]["world"]["log"] == "quest@5 beggar1@8 beggar2@8 ");

    // A release without the beggars does not forget that they have come.
    CHECK(old.load(file).empty());
    CHECK(fresh.load(old.saves.save()).empty());
    CHECK(fresh.scripts.size() == 0);
}

TEST_CASE("a spawn that a patch has made an ensure is not started again") {
    with_quest old;
    define_errand(old, "guard");
    old.saves.spawn("gate", "guard", std::optional{1});
    const int saved_in = GENERATE(2, 7);
    old.play(saved_in);

    game now;
    define_errand(now, "quest");
    define_errand(now, "guard");
    now.saves.ensure("town", "quest");
    if (saved_in == 2) now.saves.ensure("gate", "guard", std::optional{1});
    CHECK(now.load(old.saves.save()).empty());
    now.play(20);
    CHECK(now.w.log == "quest@5 guard1@5 ");
}

TEST_CASE("an ensured script is still known when its kind has gained an optional argument") {
    game old;
    old.saves.define("guard", [&](journal& j) { return errand(j, old, "guard"); });
    old.saves.ensure("gate", "guard");
    old.play(GENERATE(2, 7));
    game now;
    define_errand(now, "guard");
    now.saves.ensure("gate", "guard", std::optional<int>{});
    CHECK(now.load(old.saves.save()).empty());
    now.play(20);
    CHECK(now.w.log == "guard@5 ");
}

TEST_CASE("a load says so when it cancels a script of a kind that the saving game did not have") {
    const json file = with_quest{}.saves.save();
    with_quest patched;
    define_errand(patched, "beggar");
    patched.saves.spawn("town", "beggar");
    patched.saves.spawn("inn", "beggar");
    const auto problems = patched.saves.load(file);
    REQUIRE(kinds_of(problems) == "new_kind");
    CHECK(problems[0].place == "beggar");
    CHECK_THAT(problems[0].message, contains("ensure"));

    const json later = patched.saves.save();
    patched.saves.spawn("town", "beggar");
    CHECK(patched.load(later).empty());
}

TEST_CASE("on_upgrade edits the values of another release's save, and of no other") {
    with_quest old;
    int coins = 45;
    old.saves.keep("coins", coins);
    const std::string from = GENERATE("1.0", "");
    if (!from.empty()) old.saves.set_release(from);

    with_quest now;
    int purse = 0;
    std::vector<std::string> seen;
    now.saves.keep("purse", purse);
    now.saves.set_release("1.1");
    now.saves.on_upgrade([&](std::string_view release, json& kept) {
        seen.emplace_back(release);
        kept["purse"] = kept.at("coins");
        kept.erase("coins");
    });
    CHECK(now.load(old.saves.save()).empty());
    CHECK(purse == 45);
    CHECK(!now.saves.save()["kept"].contains("coins"));
    CHECK(now.load(now.saves.save()).empty());
    CHECK(seen == std::vector{from});
}

TEST_CASE("an upgrade that throws, spoils the values or loads changes nothing") {
    const json file = with_quest{}.saves.save();
    with_quest now;
    now.saves.set_release("2");
    now.play(2);
    const json before = now.saves.save();
    now.saves.on_upgrade([](std::string_view, json&) { throw std::range_error{"too old"}; });
    CHECK_THROWS_AS(now.saves.load(file), std::range_error);
    now.saves.on_upgrade([](std::string_view, json& kept) { kept.at("coins") = 1; });
    CHECK_THROWS_AS(now.saves.load(file), journal_error);
    now.saves.on_upgrade([](std::string_view, json& kept) { kept = 3; });
    CHECK_THROWS_AS(now.saves.load(file), journal_error);
    now.saves.on_upgrade([](std::string_view, json& kept) { kept["other"] = "\xFF"; });
    CHECK_THROWS_AS(now.saves.load(file), journal_error);
    now.saves.on_upgrade([&](std::string_view, json&) { static_cast<void>(now.saves.load(file)); });
    CHECK_THROWS_AS(now.saves.load(file), std::logic_error);
    CHECK(now.saves.save() == before);
}

TEST_CASE("a kind may gain optional arguments at its end, and no others") {
    game old;
    old.saves.define("guard", [](journal& j, int) { return j.wait("stand", 1h); });
    old.saves.spawn("town", "guard", 3);

    game now;
    int got = 0;
    now.saves.define("guard",
                     [&](journal& j, int post, std::optional<int> rank, const std::optional<bool>& hat) {
                         got = 100 * post + rank.value_or(0) + (hat ? 10 : 0);
                         return j.wait("stand", 1h);
                     });
    CHECK(now.load(old.saves.save()).empty());
    CHECK(got == 300);
    now.saves.spawn("town", "guard", 4, std::optional{2});
    CHECK(got == 402);
    CHECK_THROWS_AS(now.saves.spawn("town", "guard"), std::invalid_argument);
    CHECK_THROWS_AS(old.load(now.saves.save()), journal_error);

    game wrong;
    wrong.saves.define("guard", [](journal& j, int, std::optional<int>, int) { return j.wait("stand", 1h); });
    CHECK_THROWS_AS(wrong.load(old.saves.save()), journal_error);
}

TEST_CASE("an argument may be as deep as any other value") {
    game g;
    g.saves.define("deep", [](journal& j, const json&) { return j.wait("rest", 1h); });
    g.saves.ensure("", "deep", nested(256));
    CHECK(g.load(g.saves.save()).empty());
    CHECK(g.scripts.size() == 1);
    CHECK_THROWS_AS(g.saves.spawn("", "deep", nested(257)), std::length_error);
}

TEST_CASE("a value that loads as one that cannot be saved is refused before anything changes") {
    with_quest g;
    json file = g.saves.save();
    g.play(2);
    const json before = g.saves.save();
    file["kept"]["world"]["x"] = 1e39;
    CHECK_THROWS_AS(g.load(file), journal_error);
    CHECK(g.saves.save() == before);
}

TEST_CASE("a game whose own values cannot be saved can still load") {
    with_quest g;
    const json file = g.saves.save();
    float added = std::numeric_limits<float>::infinity();
    g.saves.keep("added", added);
    g.w.x = added;
    CHECK(g.load(file) == "missing_value");
    CHECK(g.saves.is_running(g.id));
}

TEST_CASE("after a load that broke off, saving is refused until another succeeds") {
    const folder slots;
    game g;
    bool runs_out = false;
    g.saves.define("hungry", [&](journal& j) {
        if (runs_out) throw std::bad_alloc{};
        return errand(j, g, "fed");
    });
    g.saves.spawn("", "hungry");
    g.saves.save_file(slots.path / "auto");
    runs_out = true;
    CHECK_THROWS_AS(g.saves.load_file(slots.path / "auto"), std::bad_alloc);
    runs_out = false;
    CHECK_THROWS_AS(g.saves.save_file(slots.path / "auto"), journal_error);
    CHECK_THROWS_AS(g.saves.load(json::object()), journal_error);
    CHECK_THROWS_WITH(g.saves.save(), contains("load"));
    CHECK(g.saves.load_file(slots.path / "auto").empty());
    g.saves.save_file(slots.path / "auto");
    g.play(5);
    CHECK(g.w.log == "fed@5 ");
}

TEST_CASE("a script that fails in a load stays in later saves, and is reported once") {
    struct fussy : game {
        explicit fussy(bool has_sprite) {
            saves.define("quest", [this, has_sprite](journal& j) -> task<> {
                co_await j.step("begin", [&] { note("begin"); });
                if (!has_sprite) throw std::runtime_error{"no such sprite"};
                co_await errand(j, *this, "quest");
            });
            saves.define("fan", [this](journal& j, saved_id idol) -> task<> {
                co_await j.step("watch", saves.ended(idol));
                co_await j.step("cheer", [&] { note("cheer"); });
            });
        }
    };
    fussy first{true};
    const saved_id quest = first.saves.spawn("town", "quest");
    first.saves.spawn("town", "fan", quest);
    first.play(2);

    fussy broken{false};
    CHECK(broken.load(first.saves.save()) == "failed");
    CHECK(broken.saves.is_running(quest));
    broken.play(10);
    CHECK(broken.load(broken.saves.save()).empty());

    fussy mended{true};
    CHECK(mended.load(broken.saves.save()).empty());
    mended.play(10);
    CHECK(mended.w.log == "begin@0 quest@15 cheer@15 ");

    broken.saves.cancel(quest);
    broken.play(1);
    CHECK(broken.w.log == "begin@0 cheer@13 ");
}

TEST_CASE(
    "a callee that fails in a load is no problem if it had failed before, and otherwise shelves its caller") {
    struct calling : game {
        explicit calling(int fails_after) {
            saves.define("caller", [this, fails_after]() -> task<> {
                try {
                    co_await saves.scope("lock").run(pick(fails_after));
                } catch (const std::range_error&) { // NOLINT(bugprone-empty-catch)
                }
                journal::once("flee", [&] { note("flee"); });
            });
        }
        task<> pick(int tries) {
            for (int tried = 0; tried < tries; ++tried) co_await journal::wait("try", frames(2));
            throw std::range_error{"stuck"};
        }
    };
    calling first{2};
    first.saves.spawn("thief", "caller");
    first.saves.set_paused("thief", true);
    first.play(3);
    calling broken{1};
    CHECK(broken.load(first.saves.save()) == "failed");
    broken.scripts.flush();
    CHECK(first.load(broken.saves.save()).empty());

    first.play(3); // the failure now waits for its caller's turn
    CHECK(first.saves.reload([] {}).problems.empty());
    first.saves.set_paused("thief", false);
    first.play(1);
    CHECK(first.w.log == "flee@7 ");
}

TEST_CASE("a callee's failure that its caller never got is told once, and by no load") {
    coframe::event<> alarm;
    game g;
    g.saves.set_release("1");
    int told = 0;
    g.scripts.on_error([&](const coframe::script_failure&) { ++told; });
    const auto pick = []() -> task<> {
        co_await frames(2);
        throw std::range_error{"stuck"};
    };
    g.saves.define("thief", [&]() -> task<> {
        co_await coframe::race(alarm, g.saves.scope("lock").run(pick()));
        co_await 1h;
    });
    g.saves.spawn("street", "thief");
    g.saves.set_paused("street", true);
    g.play(3);
    alarm.notify();
    g.saves.set_paused("street", false);
    g.play(4);
    REQUIRE(told == 1);
    CHECK(g.load(g.saves.save()).empty());
    g.play(1);
    CHECK(told == 1);
}

TEST_CASE("a script of an unknown kind is reported once, and goes with its scope") {
    with_quest first;
    const saved_id inside = first.saves.spawn("town/inn", "quest");
    const saved_id beside = first.saves.spawn("town hall", "quest");
    game other;
    CHECK(other.load(first.saves.save()) == "unknown_kind unknown_kind unknown_kind");
    CHECK(other.load(other.saves.save()).empty());
    other.saves.close("town");
    CHECK(!other.saves.is_running(first.id));
    CHECK(!other.saves.is_running(inside));
    CHECK(other.saves.is_running(beside));
    other.saves.close("");
    CHECK(!other.saves.is_running(beside));
}

TEST_CASE("a scope that the save lacks keeps the host's holds, and is forgotten if the host never had it") {
    with_quest g;
    const json early = g.saves.save();
    const coframe::scope& cave = g.saves.scope("hills/cave");
    const hold menu = cave.pause();
    const hold slow = cave.scale(0.5);
    const std::size_t scopes = g.scripts.snapshot().scopes.size();
    for (int npc = 0; npc < 5; ++npc) g.saves.spawn("npcs/" + std::to_string(npc), "quest");
    CHECK(g.load(early).empty());
    CHECK(cave.is_paused());
    CHECK(g.saves.save() == early);
    CHECK(g.scripts.snapshot().scopes.size() == scopes);
}

TEST_CASE("a load is refused if the outermost scope has been overwritten") {
    with_quest g;
    const json file = g.saves.save();
    g.saves.scope("") = {};
    CHECK_THROWS_AS(g.load(file), std::logic_error);
    CHECK_THROWS_AS(g.saves.save(), std::logic_error);
}

TEST_CASE("a receiver hears nothing of a close that a load has undone") {
    coframe::channel<int> toasts;
    std::string shown;
    game g;
    g.saves.keep("toasts", toasts);
    g.scripts.spawn([&]() -> task<> {
        for (;;) {
            const std::optional<int> toast = co_await toasts.receive();
            if (!toast) break;
            shown += std::to_string(*toast);
        }
        shown += " closed";
    });
    json file = g.saves.save();
    const bool has_value = GENERATE(false, true);
    if (has_value) file["kept"]["toasts"]["queue"].push_back(2);
    toasts.close();
    CHECK(g.load(file).empty());
    if (GENERATE(false, true)) g.play(1);
    toasts.send(3);
    g.play(1);
    CHECK(shown == (has_value ? "23" : "3"));
}

TEST_CASE("a receiver whose value a load has taken away hears of the loaded close") {
    coframe::channel<int> toasts;
    game g;
    g.saves.keep("toasts", toasts);
    const auto receiver = g.scripts.spawn(toasts.receive());
    json file = g.saves.save();
    file["kept"]["toasts"]["closed"] = true;
    toasts.send(1);
    CHECK(g.load(file).empty());
    g.play(1);
    CHECK(receiver.state() == coframe::script_state::finished);
}

TEST_CASE("a call that is refused in a guard fails the script, and does not end the program") {
    game g;
    std::string told;
    g.scripts.on_error([&](const coframe::script_failure& failure) { told = to_string(failure); });
    const int call = GENERATE(0, 1, 2);
    g.saves.define("battle", [&](journal& j) -> task<> {
        const coframe::finally tidy{[&] {
            if (call == 0) g.saves.close("arena");
            if (call == 1) g.saves.set_paused("town", false);
            if (call == 2) g.saves.spawn("town", "battle");
        }};
        co_await j.wait("fight", frames(2));
    });
    g.saves.spawn("", "battle");
    g.play(4);
    CHECK(g.scripts.size() == 0);
    CHECK_THAT(told, contains("shipping_test.cpp") && contains("would happen again"));
}

TEST_CASE("a punch or a tween_by that no save holds leaves no share in one, and takes none from a load") {
    const auto make = [] {
        auto made = std::make_unique<game>();
        made->saves.define("shake", [&g = *made] {
            return journal::restartable("shake", coframe::tween_punch(g.w.x, 8.0F, frames(20)));
        });
        made->saves.define("earn", [&g = *made] {
            return journal::restartable("earn", coframe::tween_by(g.w.gold, 100, frames(20)));
        });
        return made;
    };
    const auto first = make();
    first->w.x = 1;
    first->saves.spawn("", "shake");
    first->saves.spawn("", "earn");
    first->scripts.spawn(coframe::tween_punch(first->w.x, 5.0F, frames(30)));
    first->play(2);
    const world shown = first->w;
    REQUIRE(shown.x > 2);
    json file = first->saves.save();
    CHECK(first->w.x == shown.x);
    CHECK(first->w.gold == 10);

    const auto second = make();
    game& loaded = GENERATE(false, true) ? *first : *second;
    if (&loaded == first.get() && GENERATE(false, true))
        CHECK(loaded.saves.reload([] {}).is_taken);
    else
        CHECK(loaded.load(file).empty());
    loaded.play(40);
    CHECK(loaded.w.x == Approx(1).margin(1e-5));
    CHECK(loaded.w.gold == 100);
}

TEST_CASE("a saved script counts frames on from its save") {
    struct clock : game {
        clock() {
            saves.define("stamp", [this]() -> task<> {
                const auto self = co_await coframe::this_script;
                co_await frames(5);
                const coframe::tick_info tick = co_await coframe::next_frame;
                journal::once("stamp", [&] {
                    w.log = std::to_string(self.frame()) + ' ' + std::to_string(tick.frame);
                });
            });
            saves.spawn("", "stamp");
        }
    };
    clock first;
    first.play(3);
    clock second;
    second.play(GENERATE(0, 50));
    CHECK(second.load(first.saves.save()).empty());
    CHECK(second.load(second.saves.save()).empty());
    second.play(3);
    CHECK(second.w.log == "6 6");
}

namespace {

enum class slip { none, adds, sets, sets_at_once, appends, pays_last };

constexpr int line_before_slip = __LINE__ + 5;

task<> forgetful(game& g, slip made) {
    if (made == slip::sets_at_once) g.w.text = "open";
    co_await coframe::tween(g.w.x, 1.0F, frames(4));
    co_await frames(3);
    if (made == slip::adds) g.w.gold += 100;
    if (made == slip::sets) g.w.text = "open";
    if (made == slip::appends) g.note("paid");
    co_await frames(2);
    journal::once("pay", [&] { g.w.gold += 5; });
    co_await frames(2);
    if (made == slip::pays_last) g.w.gold += 100; // no replay ever comes here
}

std::optional<coframe::save_mismatch> check(slip made, coframe::save_check_options options,
                                            int* loads = nullptr) {
    const auto make = [&] {
        auto g = std::make_unique<game>();
        g->saves.define("tax", [&played = *g, made] { return forgetful(played, made); });
        g->saves.spawn("town", "tax");
        if (loads) ++*loads;
        return g;
    };
    return coframe::check_saves(make, &game::saves, [](game& g, std::uint64_t) { g.play(1); }, options);
}

} // namespace

TEST_CASE("check_saves names the script, the value and the lines of a forgotten once, whatever its stride") {
    const auto [made, place] = GENERATE(table<slip, std::string>(
        {{slip::adds, "/world/gold"}, {slip::sets, "/world/text"}, {slip::appends, "/world/log"}}));
    const auto bad = check(made, {.frames = 20, .follow = 3, .from = 1, .stride = GENERATE(1U, 50U)});
    REQUIRE(bad);
    CHECK(bad->saved_in == 7);
    CHECK(bad->place == place);
    REQUIRE(kinds_of(bad->problems) == "changed_value");
    CHECK(bad->problems[0].name == "tax");
    const auto line = [](int number) { return "shipping_test.cpp:" + std::to_string(number); };
    CHECK_THAT(to_string(*bad),
               contains(line(line_before_slip) + " and ") && contains(line(line_before_slip + 4) + ','));
}

TEST_CASE("check_saves sees a script's first turn, and passes what no replay repeats") {
    const auto bad = check(slip::sets_at_once, {.frames = 20, .follow = 3});
    REQUIRE(bad);
    CHECK(bad->place == "/world/text");
    CHECK(!check(slip::pays_last, {.frames = 20, .follow = 3}));
}

TEST_CASE("check_saves loads only the saves that from and stride pick") {
    int games = 0;
    CHECK(!check(slip::none, {.frames = 20, .follow = 7, .from = 0, .stride = 5}, &games));
    CHECK(games == 1 + 5);
    CHECK(!check(slip::adds, {.frames = 20, .follow = 3, .from = 11}));
    CHECK(check(slip::adds, {.frames = 20, .follow = 3, .from = 10}));
    CHECK_THROWS_AS(check(slip::none, {.frames = 20, .follow = 3, .from = 1, .stride = 0}),
                    std::invalid_argument);
    CHECK_THROWS_AS(check(slip::none, {.frames = 20, .follow = 3, .from = 21}), std::invalid_argument);
}
