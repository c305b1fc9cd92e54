#include "support/catch.hpp"

#include "measure/lines.hpp"
#include "story.hpp"

#include <array>
#include <random>
#include <sstream>

namespace compare {
namespace {

/// Coroutines, but for something that is done to the world in one frame.
class meddler final : public runner {
public:
    meddler(int frame, std::function<void(world&)> meddle) : left_(frame), meddle_(std::move(meddle)) {}

    void start(process which, world& w) override {
        world_ = &w;
        real_->start(which, w);
    }

    void update() override {
        real_->update();
        if (left_-- == 0) meddle_(*world_);
    }

    [[nodiscard]] bool takes_input(const world& w) const override { return real_->takes_input(w); }

private:
    std::unique_ptr<runner> real_ = coroutines().make_runner();
    world* world_ = nullptr;
    int left_;
    std::function<void(world&)> meddle_;
};

std::string complaint(int frame, const std::function<void(world&)>& meddle) {
    const style odd{"Odd", [&] { return std::make_unique<meddler>(frame, meddle); }};
    std::ostringstream out;
    CHECK_FALSE(play_side_by_side(std::array{lists(), fibers(), odd}, scene_keys(), out));
    return out.str();
}

TEST_CASE("the recorded scene has each of its parts on the right frame") {
    std::ostringstream out;
    CHECK(play_side_by_side(std::array{lists()}, scene_keys(), out));
    CHECK(out.str() == R"(Frame  Lists
    1  Hero leaves tile 0
    6  (right is ignored)
   12  (right is ignored)
   13  Hero leaves tile 1
   30  Hero leaves tile 2
   60  A slime appears!
   90  Attack or spell?
  100  Hero strikes
  120  Slime takes 12
  180  Slime shows HP 30
  180  Attack or spell?
  200  Hero chants
  200  Slime lunges
  230  Glow ends at 60
  230  Slime strikes
  250  Hero takes 6
  260  (right is ignored)
  310  Hero shows HP 24
  310  Attack or spell?
  330  Hero strikes
  350  Slime takes 12
  410  Slime shows HP 18
  410  Attack or spell?
  500  Hero chants
  500  Slime lunges
  560  Glow ends at 120
  560  Hero strikes
  580  Slime takes 18
  640  Slime shows HP 0
  640  Victory!

All agree on each of 680 frames.
)");
}

TEST_CASE("all styles agree whatever the player presses, in victory and in defeat") {
    std::ostringstream all;
    for (unsigned seed = 1; seed <= 30; ++seed) {
        std::mt19937 random{seed};
        recording keys(1500);
        for (key& pressed : keys) pressed = random() % 3 == 0 ? static_cast<key>(random() % 4) : key::none;
        std::ostringstream out;
        const bool agree =
            play_side_by_side(std::array{lists(), coroutines(), fibers(), adapted_lists()}, keys, out);
        INFO("seed " << seed << '\n' << out.str());
        REQUIRE(agree);
        all << out.str();
    }
    CHECK(all.str().find("Victory!") != std::string::npos);
    CHECK(all.str().find("Defeat.") != std::string::npos);
}

TEST_CASE("the comparison fails at the first frame that differs in any way") {
    CHECK_THAT(complaint(679, [](world& w) { w.note("Encore"); }),
               contains("In frame 679, Lists and Odd differ in what happens"));
    CHECK_THAT(complaint(160, [](world& w) { ++w.slime.shown_hp; }),
               contains("In frame 160, Lists and Odd differ in what is drawn"));
    coframe::hold stuck;
    CHECK_THAT(complaint(5, [&](world& w) { stuck = w.input.block(); }), contains("In frame 13,"));
    CHECK_THAT(complaint(45, [&](world& w) { stuck = w.input.block(); }),
               contains("In frame 45, Lists and Odd differ in whether input is taken"));
}

TEST_CASE("only lines of logic are counted") {
    CHECK(lines_of_code("#include <a>\n\nnamespace n {\nusing a::b;\n  // why\nvoid f() {\n  g(); // how\n}\n"
                        "} // namespace n\n") == 3);
    CHECK(lines_of_code("") == 0);
}

} // namespace
} // namespace compare
