#include "files.hpp"
#include "logic/noise.hpp"
#include "player.hpp"

#if __has_include(<sys/resource.h>)
#include <csignal>
#include <sys/resource.h>
#endif

using namespace rpg;
using namespace rpg::testing;
using nlohmann::json;
namespace fs = std::filesystem;

namespace {

fs::path file_with(const std::string& text) {
    fs::path path = scratch("written.json");
    std::ofstream(path, std::ios::binary) << text;
    return path;
}

std::string kept_save_with(const char* place, const json& value, const fs::path& file = RPG_KEPT_SAVE) {
    json save = json::parse(text_of(file));
    save.at(json::json_pointer(place)) = value;
    return save.dump();
}

/// With each object's keys in reverse order and 1.0 written as 1, as other tools may leave it.
std::string rewritten(const json& value) {
    if (value.is_number_float() && value == value.get<long long>())
        return std::to_string(value.get<long long>());
    if (!value.is_structured()) return value.dump();
    std::string text;
    if (value.is_array()) {
        for (const json& element : value) text += (text.empty() ? "" : ",") + rewritten(element);
        return '[' + text + ']';
    }
    for (auto member = value.rbegin(); member != value.rend(); ++member)
        text += (text.empty() ? "\t" : ",\t") + json(member.key()).dump() + " : " + rewritten(*member);
    return '{' + text + '}';
}

/// With 1 written as 1.0, as the JSON writers of some engines do.
json with_points(json value) {
    if (value.is_number()) return value.get<double>();
    if (value.is_structured())
        for (json& inner : value) inner = with_points(std::move(inner));
    return value;
}

/// Plays the same keys in two games, one of which is saved and loaded every so many frames.
void compare_with_never_stopping(player& steady, player& stopping, int frames, int every,
                                 const std::function<controls()>& keys) {
    const fs::path path = scratch("again.json");
    for (int frame = 1; frame <= frames && !steady.state().won; ++frame) {
        const controls now = keys();
        for (player* each : {&steady, &stopping}) {
            each->game.wait_for_worker();
            each->game.step(now);
        }
        if (frame % every == 0) {
            REQUIRE(stopping.game.save(path).value_or("") == "");
            REQUIRE(stopping.game.load(path).value_or("") == "");
        }
        CAPTURE(steady.state().frame);
        REQUIRE(stopping.screen() == steady.screen());
        REQUIRE(stopping.state() == steady.state());
    }
    CHECK(stopping.story == steady.story);
}

constexpr std::array<tile, 4> village_lamps{{{10, 7}, {18, 7}, {13, 2}, {15, 2}}};

fs::path kept(const char* name) {
    return fs::path(RPG_SAVES) / name;
}

/// Ends in the elder's thanks, with the village paused and the quest's last event waiting for it.
void do_the_side_quest(player& someone, const std::function<void()>& at_each_lamp = [] {}) {
    for (const tile lamp : village_lamps) {
        someone.approach([lamp] { return lamp; });
        while (someone.state().village.at(lamp) == 'l') someone.tap(button::confirm);
        at_each_lamp();
        someone.read_on();
    }
    someone.wait(20);
    someone.approach([&] { return someone.state().people[elder].at; });
}

struct own_scheduler {
    coframe::scheduler scripts;
};

/// A game that goes on from a save, for check_saves.
struct checked_game : own_scheduler, game {
    explicit checked_game(const json& start) : game(scripts, [](int, const std::string&) {}) {
        REQUIRE(saves.load(start).empty());
    }

    void play(buttons key) {
        if (worker.valid()) worker.wait();
        begin_frame({.held = key, .pressed = key});
        scripts.tick();
    }
};

/// Checks the save of each of the next frames of this player's game.
void check_every_save(player& someone, int frames, int follow,
                      const std::function<void(checked_game&, int)>& play) {
    const json start = someone.game.current().saves.save();
    const auto bad = coframe::check_saves(
        [&] { return std::make_unique<checked_game>(start); }, &game::saves,
        [&](checked_game& g, std::uint64_t frame) { play(g, static_cast<int>(frame)); },
        {.frames = static_cast<std::uint64_t>(frames), .follow = static_cast<std::uint64_t>(follow)});
    CHECK((bad ? to_string(*bad) : "") == "");
}

void check_recorded_saves(player& someone, int frames, int follow) {
    player ahead;
    std::vector<buttons> keys;
    for (; ahead.state().frame < someone.state().frame + frames + follow; ahead.tap(keys.back()))
        keys.push_back(recorded_controls(ahead.game).pressed);
    check_every_save(someone, frames, follow,
                     [&](checked_game& g, int) { g.play(keys.at(static_cast<std::size_t>(g.state.frame))); });
}

} // namespace

TEST_CASE("saving and loading all through the recorded game changes no frame of it") {
    player steady;
    player stopping;
    compare_with_never_stopping(steady, stopping, recording_length(), 47,
                                [&] { return recorded_controls(steady.game); });
    CHECK(stopping.state().won);
}

TEST_CASE("saving and loading changes no frame of a game of random keys") {
    for (const char* from : {"Ooh", "Honey bun?", "Your flame?"}) {
        CAPTURE(from);
        player steady;
        player stopping;
        steady.follow_recording_to(from);
        stopping.follow_recording_to(from);
        compare_with_never_stopping(steady, stopping, 1500, 37, [&] {
            const int frame = steady.state().frame;
            const buttons pressed = noise(frame, 1, 6) == 0 ? 1U << noise(frame, 2, 6) : 0;
            return controls{.held = 1U << noise(frame / 20, 3, 5), .pressed = pressed};
        });
        stopping.win();
    }
}

TEST_CASE("check_saves finds nothing in the recorded cutscene, shop, descent and battle") {
    player someone;
    for (const char* from : {"Ooh", "Honey bun?", "Go in?", "takes"}) {
        CAPTURE(from);
        someone.follow_recording_to(from);
        check_recorded_saves(someone, 50, 3);
    }
}

TEST_CASE("check_saves finds nothing in the whole recorded game", "[.long]") {
    player someone;
    check_recorded_saves(someone, recording_length() - 3, 3);
}

TEST_CASE("check_saves finds nothing when the side quest's events come in a pause") {
    player someone;
    someone.skip_to_the_village();
    const auto check_from_here = [&] {
        check_every_save(someone, 30, 25, [](checked_game& g, int frame) {
            if (frame == 2 || frame == 8) g.saves.set_paused(world_scope, frame == 2); // as the menu does
            g.play(frame % 5 == 0 ? button::confirm : 0);
        });
    };
    do_the_side_quest(someone, [&] {
        if (someone.state().village.at(village_lamps.back()) != 'l') check_from_here();
    });
    check_from_here();
}

TEST_CASE(
    "the side quest pays once, though each of its events comes just before a save from the pause menu") {
    player someone({.save_path = scratch("lamps.json")});
    const auto save_and_load = [&] {
        for (const buttons key : {button::pause, button::down, button::confirm}) someone.tap(key);
        REQUIRE(someone.game.quick_load().value_or("") == "");
    };
    someone.skip_to_the_village();
    do_the_side_quest(someone, save_and_load);
    for (const tile lamp : village_lamps) CHECK(someone.state().village.at(lamp) == 'I');
    save_and_load();
    CHECK(someone.state().charms == 2);
    someone.read_on();
    CHECK(someone.state().charms == 3);

    someone.approach([&] { return someone.state().people[elder].at; });
    someone.read_on();
    CHECK(someone.state().charms == 3);
}

TEST_CASE("a save of version 1 from the middle of the elder's talk goes on, and gets the side quest") {
    player someone;
    REQUIRE(someone.game.load(kept("version_1_village_save.json")).value_or("") == "");
    CHECK_THAT(someone.props().line->text, contains("An hourglass charm makes"));
    const fs::path path = scratch("adopted.json");
    REQUIRE(someone.game.save(path).value_or("") == "");
    REQUIRE(someone.game.load(path).value_or("") == "");
    someone.read_on();
    do_the_side_quest(someone);
    someone.read_on();
    CHECK(someone.state().charms == 3);
    someone.win();
    CHECK(someone.state().gold == gold_at_the_end);
}

TEST_CASE("saves of each version go on as the recorded game does, also when they are saved again") {
    const std::vector<std::string> whole = [] {
        player never_stopped;
        never_stopped.finish_recording();
        return never_stopped.story;
    }();
    for (const char* name :
         {"version_1_opening_save.json", "version_1_shop_save.json", "version_2_shop_save.json",
          "version_3_opening_save.json", "version_3_shop_save.json", "version_3_battle_save.json"}) {
        CAPTURE(name);
        player someone;
        const fs::path path = scratch("saved again.json");
        REQUIRE(someone.game.load(kept(name)).value_or("") == "");
        REQUIRE(someone.game.save(path).value_or("") == "");
        REQUIRE(someone.game.load(path).value_or("") == "");
        someone.finish_recording();
        CHECK(someone.state().gold == gold_at_the_end);
        CHECK(std::equal(someone.story.rbegin(), someone.story.rend(), whole.rbegin(),
                         whole.rbegin() + std::min(std::ssize(whole), std::ssize(someone.story))));
    }
}

TEST_CASE("a save of version 2 still loads, with the event that came to its paused quest") {
    const std::string clean = text_of(kept("version_2_save.json"));
    for (const std::string& text :
         {clean, rewritten(json::parse(clean)), with_points(json::parse(clean)).dump()}) {
        player someone;
        REQUIRE(someone.game.load(file_with(text)).value_or("") == "");
        CHECK(someone.state().village.at(village_lamps.back()) == 'i');
        someone.read_on();
        someone.wait(20);
        CHECK(someone.state().village.at(village_lamps.back()) == 'I');
        someone.win();
        CHECK(someone.game.current().lamps == errand::rewarded);
        CHECK(someone.state().gold == gold_at_the_end);
    }
}

TEST_CASE("quick load with no save says so, and the game goes on") {
    player someone({.save_path = scratch("none.json")});
    someone.skip_to_the_village();
    CHECK(someone.game.quick_load().has_value());
    CHECK(someone.props().message->text == "There is no saved game yet. F5 saves one.");
    CHECK(someone.state().gold == 20);
}

TEST_CASE("a save of version 1 still loads, also after an editor has been at it") {
    const std::string clean = text_of(RPG_KEPT_SAVE);
    std::string from_windows = "\xEF\xBB\xBF";
    for (const char letter : json::parse(clean).dump(4))
        from_windows += letter == '\n' ? "\r\n" : std::string(1, letter);

    player never_stopped;
    never_stopped.finish_recording();
    for (const std::string& text : {clean, from_windows, rewritten(json::parse(clean))}) {
        player someone;
        REQUIRE(someone.game.load(file_with(text)).value_or("") == "");
        CHECK(someone.props().battle != nullptr);
        someone.win();
        CHECK(someone.state().gold == gold_at_the_end);
        CHECK(someone.state().fighters == never_stopped.state().fighters);
    }
}

TEST_CASE("a save with a value tampered with is refused, or plays, or goes back to the title") {
    const std::array<json, 6> values{0, 3, -1, 1000000, true, nullptr};
    const fs::path file = kept(GENERATE(as<const char*>{}, "version_1_save.json", "version_2_save.json"));
    const json flat = json::parse(text_of(file)).flatten();
    player someone;
    int refused = 0;
    int played = 0;
    int index = 0;
    for (const auto& [place, value] : flat.items()) {
        if (value.is_string() || noise(++index, 0, 3) != 0) continue;
        CAPTURE(place);
        const world before = someone.state();
        const json& other = values.at(static_cast<std::size_t>(noise(index, 1, values.size())));
        if (someone.game.load(file_with(kept_save_with(place.c_str(), other, file)))) {
            ++refused;
            CHECK(someone.state() == before);
            continue;
        }
        ++played;
        for (int frame = 0; frame < 200; ++frame) {
            const auto keys = [&] { return autopilot_controls(someone.game); };
            if (someone.game.update(std::chrono::duration<double>(1.0 / 60), keys))
                CHECK(someone.props().title != nullptr);
        }
    }
    CHECK(refused > 10);
    CHECK(played > 10);
}

TEST_CASE("a bad save shows what is wrong, and the game goes on") {
    const std::string good = text_of(RPG_KEPT_SAVE);
    const std::vector<std::pair<std::string, const char*>> bad_saves{
        {"", "damaged"},
        {good.substr(0, good.size() / 2), "damaged at byte"},
        {"[1, 2]", "not a save of this game"},
        {std::string(100000, '['), "too deeply"},
        {good + std::string(1 << 20, ' '), "too large"},
        {kept_save_with("/rpg_save", 2), "version 2"},
        {kept_save_with("/game/scripts/1/arguments/0", 0, kept("version_2_save.json")), "only villagers"},
        {kept_save_with("/game/scripts/0/steps/1/name", "other", kept("version_2_save.json")), "diverged"},
        {kept_save_with("/rpg_save", 3), "is 3, and only versions 1 and 2"},
        {R"({"coframe_saves": 2, "kept": {}})", "/world/buns is missing"},
        {kept_save_with("/world/gold", "plenty"), "/world/gold is not a number"},
        {kept_save_with("/world/gold", 1.5), "/world/gold is not a whole number"},
        {kept_save_with("/world/gold", 1LL << 40), "/world/gold is out of range"},
        {kept_save_with("/world/fighters/0/max_hp", -1), "max_hp is negative"},
        {kept_save_with("/world/people", json::array()), "/world/people/0/at/x is missing"},
        {kept_save_with("/world/cave/3", "#"), "/world/cave/3"},
        {kept_save_with("/scripts", json::object()), "/scripts/story is missing"},
        {kept_save_with("/scripts/story/coframe_journal", 999), "/scripts/story"},
    };
    player someone;
    someone.follow_recording_to("Honey bun?");
    for (const auto& [text, cause] : bad_saves) {
        const world before = someone.state();
        CHECK_THAT(someone.game.load(file_with(text)).value_or("loaded"), contains(cause));
        CHECK_THAT(someone.props().message->text, contains(cause));
        CHECK(someone.state() == before);
    }
    CHECK(someone.game.load(scratch("absent.json")).has_value());
    someone.finish_recording();
    CHECK(someone.state().gold == gold_at_the_end);
}

TEST_CASE("a save that cannot be written leaves the last one whole") {
    const fs::path path = scratch("last.json");
    player someone;
    REQUIRE_FALSE(someone.game.save(path).has_value());
    const std::string last = text_of(path);

    someone.skip_to_the_village();
    someone.game.current().state.flame = std::numeric_limits<float>::quiet_NaN();
    CHECK_THAT(someone.game.save(path).value_or("saved"), contains("Cannot save last.json"));
    CHECK(text_of(path) == last);
}

#if __has_include(<sys/resource.h>)
TEST_CASE("a disk that fills up in mid-save shows a message and leaves the last save whole") {
    const fs::path folder = scratch("full");
    fs::create_directory(folder);
    const fs::path path = folder / "full.json";
    player someone({.save_path = path});
    REQUIRE_FALSE(someone.game.quick_save().has_value());
    const std::string last = text_of(path);
    someone.follow_recording_to("Honey bun?");
    {
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{last.size() / 2, usual.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        someone.game.quick_save();
        setrlimit(RLIMIT_FSIZE, &usual);
        std::signal(SIGXFSZ, handler);
    }
    CHECK_THAT(someone.props().message->text, contains("Cannot save full.json"));
    CHECK(text_of(path) == last);
    CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);
    someone.finish_recording();
}

TEST_CASE("saving through a link writes the file that it leads to") {
    const fs::path real = file_with("old");
    const fs::path link = scratch("link.json");
    fs::create_symlink(real, link);
    REQUIRE_FALSE(player().game.save(link).has_value());
    CHECK(fs::is_symlink(link));
    CHECK_THAT(text_of(real), contains("coframe_saves"));
}
#endif

TEST_CASE("a game saved from the pause menu loads unpaused, where it was") {
    player someone({.save_path = scratch("paused.json")});
    someone.follow_recording_to("Honey bun?");
    someone.wait(10);
    const std::string screen = someone.screen();
    for (const buttons key : {button::pause, button::down, button::confirm}) someone.tap(key);
    someone.wait(200);
    REQUIRE(someone.props().choice != nullptr);

    for (const buttons key : {button::pause, button::down, button::down, button::confirm}) someone.tap(key);
    CHECK(someone.props().pause_menu == nullptr);
    CHECK(someone.props().line->typed == Approx(0.125).margin(0.02));
    CHECK(screen.starts_with(someone.props().line->text));
    someone.wait_until([&] { return someone.props().choice != nullptr; });
}
