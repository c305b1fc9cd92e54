#include "files.hpp"
#include "logic/rehearsal.hpp"
#include "player.hpp"
#include "view/between.hpp"

using namespace rpg;
using namespace rpg::testing;
using namespace std::chrono_literals;

namespace {

std::vector<std::string> story_when_drawn(int draws_a_second, std::optional<int> stall_at = {}) {
    player someone;
    const auto draw_after = [&](std::chrono::duration<double> elapsed) {
        const auto failure = someone.game.update(elapsed, [&] { return recorded_controls(someone.game); });
        if (failure) FAIL(*failure);
    };
    for (bool stalled = false; someone.state().frame < recording_length();) {
        draw_after(1.0s / draws_a_second);
        if (stall_at && someone.state().frame >= *stall_at && !std::exchange(stalled, true)) draw_after(2s);
    }
    CHECK((someone.game.scripts().timer().dropped() > 0) == stall_at.has_value());
    return someone.story;
}

world but_for_time(world state) {
    state.frame = 0;
    return state;
}

} // namespace

TEST_CASE("the recorded game goes from the title to the victory") {
    player someone;
    REQUIRE(someone.props().title != nullptr);
    someone.finish_recording();
    CHECK(someone.state().frame == recording_length());
    CHECK(someone.state().gold == gold_at_the_end);
    CHECK(someone.state().flame == 1);

    someone.tap(button::confirm);
    CHECK(someone.state().gold == 0);
    CHECK(someone.props().title->heading == "The Last Lantern");
}

TEST_CASE("the recording is what the autopilot plays") {
    player someone;
    const std::string fresh = recording_source(someone.win());
    const auto path = scratch("recording.inc");
    std::ofstream(path, std::ios::binary) << fresh;
    INFO("If the game was meant to change, copy " << path << " to samples/rpg/demo.");
    std::vector<buttons> recorded;
    for (player other; other.state().frame < recording_length(); other.tap(recorded.back()))
        recorded.push_back(recorded_controls(other.game).pressed);
    CHECK(recording_source(recorded) == fresh);
}

TEST_CASE("the story is the same at any refresh rate and across a stall") {
    player reference;
    reference.finish_recording();
    for (const int draws_a_second : {30, 60, 144}) CHECK(story_when_drawn(draws_a_second) == reference.story);
    for (const int stall_at : {500, 6000}) CHECK(story_when_drawn(60, stall_at) == reference.story);
}

TEST_CASE("skipping the opening at any point leaves the same world as watching it") {
    player watcher;
    watcher.tap(button::confirm);
    const int length = watcher.wait_until([&] { return !watcher.props().cinema; });
    REQUIRE(watcher.state().gold == 20);

    for (int watched = 0; watched < length; watched += 41) {
        CAPTURE(watched);
        player skipper;
        skipper.tap(button::confirm);
        skipper.wait(watched);
        skipper.tap(button::back);
        CHECK(but_for_time(skipper.state()) == but_for_time(watcher.state()));
        CHECK(skipper.screen() == watcher.screen());
        CHECK(skipper.story.size() == watcher.story.size());
    }
}

TEST_CASE("a step takes twelve frames with input locked, and the next follows with no gap") {
    player someone;
    someone.skip_to_the_village();
    const person& hero = someone.state().people[wren];
    const tile start = hero.at;
    someone.tap(button::down);
    for (int frame = 1; frame < 12; ++frame) {
        CHECK_FALSE(someone.game.current().input.is_open());
        someone.tap(button::left);
        CHECK(hero.at == start + south);
        CHECK(hero.shown.y == Approx(start.y + (frame / 12.0)));
    }
    someone.tap(button::right);
    CHECK(hero.shown == (start + south).position());
    CHECK(hero.at == start + south + east);
}

TEST_CASE("a walk is drawn at an even pace at any refresh rate") {
    for (const int draws_a_second : {30, 60, 75, 144}) {
        CAPTURE(draws_a_second);
        player someone;
        someone.skip_to_the_village();
        const auto draw = [&] {
            someone.game.update(1.0s / draws_a_second, [] { return controls{.held = button::down}; });
            const float alpha = someone.game.scripts().timer().alpha();
            return between(someone.game.previous(), someone.state(), alpha).people[wren].shown.y;
        };
        const float start = draw();
        float y = start;
        while (y == start) y = draw();
        for (int draws = 0; draws < draws_a_second / 2; ++draws) {
            const float before = std::exchange(y, draw());
            CHECK(y - before == Approx(5.0 / draws_a_second).margin(1e-4));
        }
    }
}

TEST_CASE("a villager who is talked to goes on with what was left of the wait") {
    const auto frames_until_the_elder_leaves = [](int talk_for) {
        player someone;
        someone.skip_to_the_village();
        const tile start = someone.state().people[elder].at;
        someone.wait(40);
        if (talk_for > 0) {
            someone.tap(button::confirm);
            someone.wait(talk_for);
            REQUIRE(someone.props().line != nullptr);
            for (int presses = 0; presses < 4 && someone.props().line != nullptr; ++presses)
                someone.tap(button::confirm);
        }
        return someone.wait_until([&] { return someone.state().people[elder].at != start; });
    };
    CHECK(frames_until_the_elder_leaves(0) == 80);
    CHECK(frames_until_the_elder_leaves(500) == 79); // the frame in which the talk began had counted
}

TEST_CASE("the press that completes a question does not answer it") {
    player someone;
    someone.follow_recording_to("Honey bun?");
    someone.wait(3);
    REQUIRE(someone.props().line->typed < 1);
    someone.tap(button::confirm);
    CHECK(someone.props().line->typed == 1);
    someone.wait(30);
    REQUIRE(someone.props().choice != nullptr);
    CHECK(someone.state().buns == 0);

    const int gold = someone.state().gold;
    someone.tap(button::confirm);
    CHECK(someone.state().buns == 1);
    CHECK(someone.state().gold == gold - 15);
}

TEST_CASE("the typewriter shows whole characters only") {
    speech line{"", "Zoë: 灯 🏮"};
    std::vector<std::string> seen;
    for (int step = 0; step <= 100; ++step) {
        line.typed = static_cast<float>(step) / 100;
        if (seen.empty() || seen.back() != line.seen()) seen.emplace_back(line.seen());
    }
    CHECK(seen == std::vector<std::string>{"", "Z", "Zo", "Zoë", "Zoë:", "Zoë: ", "Zoë: 灯", "Zoë: 灯 ",
                                           "Zoë: 灯 🏮"});
}

TEST_CASE("the pause menu freezes the world while its own animation goes on") {
    player someone;
    someone.follow_recording_to("Ooh");
    someone.wait(2);
    const world frozen = but_for_time(someone.state());
    const std::string screen = someone.screen();
    someone.tap(button::pause);
    someone.wait(20);
    const float turn = someone.props().pause_spinner->turn;
    someone.wait(200);
    CHECK(someone.props().pause_spinner->turn != turn);
    CHECK(but_for_time(someone.state()) == frozen);

    someone.tap(button::confirm); // resumes, and must not reach the dialogue too
    CHECK(someone.screen() == screen);
    someone.wait_until([&] { return someone.props().pause_menu == nullptr; });
    CHECK(someone.props().line->typed < 1);
    someone.wait_until([&] { return someone.state().flame == 0; });
}

TEST_CASE("reloading its scripts all through the recorded game changes no line of it") {
    player steady;
    steady.finish_recording();
    player edited;
    while (edited.state().frame < recording_length()) {
        edited.game.step(recorded_controls(edited.game));
        if (edited.state().frame % 41 != 0) continue;
        const std::string screen = edited.screen();
        const coframe::reload_result result = edited.game.reload(define_scripts);
        REQUIRE(result.is_taken);
        REQUIRE(result.problems.empty());
        REQUIRE(edited.screen() == screen);
    }
    CHECK(edited.story == steady.story);
}

TEST_CASE("a reload that is refused leaves the old menus too") {
    player someone;
    const overlay_scripts before = someone.game.current().overlays;
    const script_code bad_code = [](game& g) {
        g.saves.define("story", []() -> task<> { co_return throw std::runtime_error("a slip"); });
        g.overlays = {};
    };
    someone.wait(1);
    CHECK_FALSE(someone.game.reload(bad_code).is_taken);
    CHECK(someone.game.current().overlays.pause_menu == before.pause_menu);
    CHECK(someone.game.current_code() == define_scripts);
}

TEST_CASE("a scene is played again from its first frame, and its effects happen once") {
    const auto [first, later] =
        GENERATE(table<const char*, const char*>({{"Three hundred years", "Take 20 gold"},
                                                  {"Honey bun?", "Baked in the dark"},
                                                  {"Brighter", "only looking"}}));
    CAPTURE(first);
    player someone;
    player scout;
    scout.follow_recording_to(first);
    someone.follow_recording_until([&] { return someone.state().frame >= scout.state().frame - 200; });

    rehearsal again(someone.game);
    const auto play_to_the_later_line = [&, words = std::string(later)] {
        while (someone.story.empty() || someone.story.back().find(words) == std::string::npos) {
            const controls keys = recorded_controls(someone.game);
            again.begin_frame(keys);
            someone.game.step(keys);
            REQUIRE(someone.state().frame < recording_length());
        }
    };
    play_to_the_later_line();
    const world before = someone.state();
    for (int times = 0; times < 2; ++times) {
        someone.story.clear();
        REQUIRE(again.replay_scene().value_or("") == "");
        play_to_the_later_line();
        CHECK(someone.story.front() == scout.story.back());
        CHECK(someone.state() == before);
    }
}

TEST_CASE("the cave comes from a worker thread behind a spinner") {
    player someone;
    someone.follow_recording_until([&] { return someone.props().loading != nullptr; });
    CHECK(someone.game.current().worker.valid());
    CHECK(someone.follow_recording_until([&] { return someone.props().loading == nullptr; }) == 72);
    CHECK(someone.state().cave.is_floor(someone.state().people[wren].at));
}

TEST_CASE("a chest throws coins that all come down, and pays once") {
    player someone;
    someone.follow_recording_until([&] { return !someone.props().coins.empty(); });
    someone.wait_until([&] { return someone.props().coins.empty(); });
    for (int presses = 0; presses < 6; ++presses) someone.tap(button::confirm);
    CHECK(someone.state().gold == 50);
}
