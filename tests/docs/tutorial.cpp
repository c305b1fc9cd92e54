#include "playing.hpp"

#include <string>
#include <vector>

using namespace std::chrono_literals;

namespace {

struct game {
    std::string text;
    float hero_x = 0;
    float guard_x = 0;
    int gold = 10;
    coframe::gate input;
    coframe::event<bool> answered;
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

coframe::task<bool> ask(game& g, std::string question) {
    co_await say(g, question);
    const std::optional<bool> answer = co_await coframe::with_timeout(g.answered, 5s);
    co_return answer.value_or(false);
}

coframe::task<> toll_bridge(game& g) {
    auto locked = g.input.block("toll bridge");
    co_await coframe::all(coframe::tween(g.hero_x, 4.0F, 1s), say(g, "Halt!"));
    const bool pays = co_await ask(g, "Five gold?");
    if (pays) {
        g.gold -= 5;
        co_await coframe::tween(g.guard_x, 2.0F, 500ms, coframe::ease::out_quad);
    } else {
        co_await say(g, "Then go back.");
    }
}

} // namespace

TEST_CASE("The tutorial's line is typed a letter every two frames, and cleared when cancelled") {
    game g;
    coframe::scheduler scripts;

    auto speech = scripts.spawn(say(g, "Halt!")); // g.text is "H"
    scripts.tick();
    scripts.tick(); // "Ha"
    CHECK(g.text == "Ha");

    speech.cancel();
    CHECK(g.text.empty());
}

TEST_CASE("The tutorial's typewriter shows whole UTF-8 characters") {
    game g;
    coframe::scheduler scripts;
    const std::vector<std::string> letters{"\xC3\xA9", "a", "\xE7\x8E\x8B", "\xF0\x9F\x91\x91"};
    scripts.spawn(say(g, letters[0] + letters[1] + letters[2] + letters[3]));
    std::string typed;
    for (const std::string& letter : letters) {
        CHECK(g.text == (typed += letter));
        scripts.tick();
        scripts.tick();
    }
}

TEST_CASE("The tutorial's scene goes back when nobody answers") {
    game g;
    coframe::scheduler scripts;

    CHECK(play_out(scripts, scripts.spawn(toll_bridge(g))) == 70 + 80 + 300 + 86);
    CHECK(g.gold == 10);
    CHECK(g.input.is_open());
}

TEST_CASE("The tutorial's scene can be paused, and skipped up to its question and from it") {
    game g;
    coframe::scheduler scripts;

    coframe::scope scene = scripts.make_scope("scene");
    scene.spawn(toll_bridge(g));

    coframe::hold menu_open = scene.pause(); // the scene stands still
    play_to(scripts, 500);
    CHECK(g.hero_x == 0);
    menu_open.release();

    CHECK(scene.skip(3s) == coframe::skip_result::limit);
    CHECK(g.hero_x == 4);
    g.answered.notify(true);
    CHECK(scene.skip() == coframe::skip_result::done);
    CHECK(g.gold == 5);
    CHECK(g.guard_x == 2);
}

TEST_CASE("The tutorial's scene, skipped whole, lets its question time out") {
    game g;
    coframe::scheduler scripts;
    coframe::scope scene = scripts.make_scope();
    scene.spawn(toll_bridge(g));

    CHECK(scene.skip() == coframe::skip_result::done);
    CHECK(g.hero_x == 4);
    CHECK(g.gold == 10);
    CHECK(g.input.is_open());
}
