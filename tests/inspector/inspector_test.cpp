#include "bench.hpp"
#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/rewind.hpp>

using namespace coframe;
using namespace std::chrono_literals;

namespace {

task<> rest() {
    co_await 2s;
}
const std::string rest_place = "inspector_test.cpp:" + std::to_string(__LINE__ - 2);

task<> nap() {
    co_await frames(50);
    co_await rest();
}
const std::string nap_place = "inspector_test.cpp:" + std::to_string(__LINE__ - 2);

/// A game of one script that has been played for 100 frames, and is now paused.
struct rewinding_bench : bench {
    rewindable<scheduler> world;
    rewind_history past{world, 81};

    rewinding_bench() {
        watched = &world.get();
        world.with([](scheduler& scripts) { scripts.spawn(nap()); });
        inspector.panel().rewind_with(past);
        play(100);
        click(pause_box);
    }

    /// Laps of the host's loop. Gives the frame that the world is then in.
    std::uint64_t play(int laps = 1) {
        for (; laps > 0; --laps) {
            if (inspector.game_time(1s / 60.0, 60) == 0s) continue;
            world.with([](scheduler& scripts) { scripts.tick(); });
            past.record();
        }
        return world.get().frame();
    }

    static constexpr SDL_Point earlier_button{28, 74};
    static constexpr SDL_Point later_button{57, 74};
    static constexpr SDL_Point oldest{78, 74};
    static constexpr SDL_Point newest{600, 74};
};

/// The pixels of the panel, with one script of that name in it.
std::vector<Uint32> picture_with(const std::string& name) {
    bench b;
    b.s.spawn(name, never);
    b.draw();
    std::vector<Uint32> pixels(640 * 400);
    SDL_RenderReadPixels(b.picture.renderer(), nullptr, SDL_PIXELFORMAT_ARGB8888, pixels.data(), 640 * 4);
    return pixels;
}

} // namespace

TEST_CASE_METHOD(bench, "the panel shows scopes, scripts and branches, and the time left as it runs down") {
    const scope town = s.make_scope("town");
    const scope inn = town.make_scope("inn");
    town.spawn("guard", race(rest(), never));
    inn.spawn("cook", 1s);
    const hold asleep = inn.pause();
    town.set_speed(0.5);
    for (int i = 0; i < 60; ++i) s.tick();

    CHECK_THAT(words(), contains("frame 60, 2 scripts"));
    CHECK(rows() == "town 2 scripts, speed 0.5 guard race rest time 1.50 s " + rest_place +
                        " branch 1 never inn 1 script, paused cook time 1.00 s ");
}

TEST_CASE_METHOD(bench, "the panel says who holds a gate") {
    gate input;
    gates = {{"input", &input}};
    CHECK_THAT(words(), contains("gate input, open"));

    const hold walking = input.block("walk");
    const hold other = input.block();
    s.spawn("menu", input.opened());
    CHECK_THAT(words(), contains("gate input, held by walk, (unnamed)"));
    CHECK(rows() == "menu gate, held by walk, (unnamed) ");
}

TEST_CASE_METHOD(bench, "many holders are counted, also those that a snapshot leaves out") {
    gate door;
    std::vector<hold> holds;
    while (holds.size() < 40) holds.push_back(door.block("x"));
    s.spawn("guest", door.opened());
    CHECK_THAT(rows(), contains("guest gate, held by 40: x, x, "));
}

TEST_CASE_METHOD(bench, "a semaphore shows its holders, and a wait queue its label as text") {
    semaphore seats{1};
    wait_queue loading;
    s.spawn("first", [&]() -> task<> {
        const hold seat = co_await seats.acquire("tea");
        co_await loading.wait("50%s\ndone");
    });
    s.spawn("second", seats.acquire());
    CHECK_THAT(rows(), contains("first 50%s\\ndone inspector_test.cpp:"));
    CHECK_THAT(rows(), contains("second semaphore, held by tea "));
}

TEST_CASE_METHOD(bench, "the game's own windows can be clicked while the panel is closed") {
    int clicks = 0;
    inspector.set_open(false);
    beneath = [&] {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::Begin("Game");
        if (ImGui::Button("Go", {100, 100})) ++clicks;
        ImGui::End();
    };
    draw(2);
    click({50, 70});
    CHECK(clicks == 1);
}

TEST_CASE_METHOD(bench, "with Stacks ticked, each task that a script has called gets a row") {
    s.spawn(nap());
    for (int i = 0; i < 50; ++i) s.tick();
    CHECK(rows() == "nap time 2.00 s " + rest_place + " ");
    click(stacks_box);
    CHECK(rows() == "nap time 2.00 s " + nap_place + " in rest " + rest_place + " ");
    click(first_row);
    point_at(stacks_box);
    CHECK(rows() == "nap time 2.00 s " + nap_place + " ");
}

TEST_CASE_METHOD(rewinding_bench, "the slider drags a paused world and its stacks both ways") {
    CHECK_THAT(words(), contains("rewind: 0 of 80 frames"));
    point_at(oldest);
    set_button(SDL_MOUSEBUTTONDOWN);
    draw();
    CHECK(world.get().frame() == 100); // a draw never changes the world
    CHECK(play() == 20);
    CHECK_THAT(rows(), contains("nap time 0.50 s"));
    point_at(newest);
    CHECK(play() == 100);
    CHECK(rows() == "nap time 1.17 s " + rest_place + " ");
    set_button(SDL_MOUSEBUTTONUP);

    click(later_button);
    CHECK(play() == 100);
    click(earlier_button);
    CHECK(play() == 99);
    CHECK(past.size() == 81);
}

TEST_CASE_METHOD(rewinding_bench,
                 "play goes on from where the slider is, and the newer frames are forgotten") {
    std::size_t told = 0;
    const bool has_its_own_way = GENERATE(false, true);
    if (has_its_own_way)
        inspector.panel().rewind_with(past, [&](std::size_t back) { past.go_back(told += back); });
    click(oldest);
    click(later_button);
    CHECK(play() == 21);

    SECTION("by a step") {
        click(step_button);
    }
    SECTION("by closing the panel") {
        press(SDLK_F1);
    }
    SECTION("by ending the pause") {
        click(pause_box);
        CHECK_THAT(words(), !contains("rewind"));
    }
    CHECK(play() == 22);
    CHECK(past.size() == 3);
    CHECK(told == (has_its_own_way ? 79 : 0));
}

TEST_CASE_METHOD(rewinding_bench, "the slider of a replay asks for a frame once, paused or not") {
    std::vector<std::uint64_t> asked;
    inspector.panel().seek_with(500, [&](std::uint64_t frame) { asked.push_back(frame); });
    CHECK_THAT(words(), contains("replay: 100 of 500 frames") && !contains("rewind"));
    click(earlier_button);
    CHECK(asked.empty()); // a draw never changes the world
    play(3);
    click(oldest);
    play();

    click(pause_box);
    click(later_button);
    press(SDLK_F1);
    play(2);
    CHECK(asked == std::vector<std::uint64_t>{99, 0, 101});
}

TEST_CASE_METHOD(bench, "awkward names of scripts, scopes, gates and holders come out as text") {
    using pair = std::pair<std::string, std::string>;
    const auto [name, shown] =
        GENERATE(pair{"say \"hi\" %s%n a##b ###c 勇者", "say \"hi\" %s%n a##b ###c 勇者"},
                 pair{{"two\nlines\r\0end", 14}, "two\\nlines\\x0d\\x00end"},
                 pair{"\xe5OK\xff\xc0\x80\xe5\x8b", "\\xe5OK\\xff\\xc0\\x80\\xe5\\x8b"});
    const scope home = s.make_scope(name);
    gate door;
    const hold shut = door.block(name);
    gates = {{name, &door}};
    home.spawn(name, door.opened());

    CHECK_THAT(words(), contains("gate " + shown + ", held by " + shown));
    CHECK(rows() == shown + " 1 script " + shown + " gate, held by " + shown + " ");
}

TEST_CASE("Japanese, and what follows ##, reach the picture") {
    CHECK((picture_with("勇者") != picture_with("魔王")));
    CHECK((picture_with("a##1") != picture_with("a##2")));
    CHECK((picture_with("same") == picture_with("same")));
}

TEST_CASE_METHOD(bench, "a huge name is cut short") {
    s.spawn(std::string(1'000'000, 'a'), never);
    const std::string kept(256, 'a');
    CHECK(rows() == kept + "... never ");
}

TEST_CASE_METHOD(bench,
                 "the filter finds scripts by name, scope, task or wait, and keeps its keys from the game") {
    const scope town = s.make_scope("town");
    const scope inn = town.make_scope("inn");
    town.spawn("Guard", never);
    inn.spawn("cook", next_frame);
    s.spawn("sleeper", all(rest()));
    const auto found_by = [&](std::string_view text) {
        type(text);
        const std::string found = rows();
        for (std::size_t i = 0; i < text.size(); ++i) CHECK(press(SDLK_BACKSPACE));
        return found;
    };

    CHECK_FALSE(press(SDLK_LEFT));
    click(filter_field);
    CHECK(found_by("guar") == "town 2 scripts Guard never ");
    CHECK(found_by("inn") == "town 2 scripts inn 1 script cook next frame ");
    CHECK(found_by("next") == "town 2 scripts inn 1 script cook next frame ");
    CHECK(found_by("rest") == "sleeper all rest time 2.00 s " + rest_place + " ");
    CHECK(found_by("%s").empty());
}

TEST_CASE_METHOD(bench, "a click folds a scope, and another unfolds it") {
    const scope town = s.make_scope("town");
    const scope inn = town.make_scope("inn");
    inn.spawn("cook", never);
    click(first_row);
    CHECK(rows() == "town 1 script ");
    click(first_row);
    CHECK(rows() == "town 1 script inn 1 script cook never ");
}

TEST_CASE_METHOD(bench, "pointing at a script shows its stack") {
    s.spawn(rest());
    point_at(first_row);
    CHECK_THAT(words(), contains("120 frames left in rest (" + rest_place + ")"));
}

TEST_CASE_METHOD(bench, "pause stops the game, step runs one frame, and closing the panel lets it go on") {
    const auto play = [&] { return s.update(inspector.game_time(105ms, s.timer().rate())); };
    CHECK(play() == 6);
    click(pause_box);
    CHECK(play() == 0);
    click(step_button);
    CHECK(play() == 1);
    CHECK(play() == 0);
    CHECK(press(SDLK_F1));
    CHECK_FALSE(inspector.is_open());
    CHECK(play() == 6);
}

TEST_CASE("speed scales the game's time, and a step is one frame at any speed and rate") {
    scheduler s{{.rate = {60000, 1001}}};
    samples::inspector_panel panel;
    panel.speed = 0.25F;
    CHECK(s.update(panel.game_time(1010ms, s.timer().rate())) == 15);
    for (int i = 0; i < 1000; ++i) {
        panel.step();
        REQUIRE(s.update(panel.game_time(1s, s.timer().rate())) == 1);
    }
}

TEST_CASE_METHOD(bench, "of 20,000 scripts only the rows in sight are drawn, and the view still follows") {
    const auto corners_with = [&](std::size_t scripts) {
        while (s.size() < scripts) s.spawn("extra", never);
        draw(21);
        return ImGui::GetDrawData()->TotalVtxCount;
    };
    const int few = corners_with(100);
    CHECK(corners_with(20'000) < few + 100);

    s.spawn("needle", never);
    click(filter_field);
    type("needle");
    draw(21);
    CHECK(rows() == "needle never ");
}

TEST_CASE_METHOD(bench, "the game's logical size is as it was after a draw") {
    SDL_RenderSetLogicalSize(picture.renderer(), 320, 200);
    draw();
    SDL_FPoint scale{};
    SDL_RenderGetScale(picture.renderer(), &scale.x, &scale.y);
    CHECK(scale.x == 2);
    CHECK(ImGui::GetIO().DisplaySize.x == 640);
}
