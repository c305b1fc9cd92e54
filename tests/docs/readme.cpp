#include "playing.hpp"

using namespace std::chrono_literals;

namespace {

struct fighter {
    int hp = 30;
    int shown_hp = 30;
    float x = 0;
};

coframe::task<> attack(coframe::gate& input, fighter& hero, fighter& slime) {
    auto locked = input.block("attack"); // until the script ends, however it ends
    co_await coframe::tween(hero.x, 3.0F, 200ms, coframe::ease::out_quad);
    slime.hp -= 12;
    co_await coframe::all(coframe::tween(hero.x, 0.0F, coframe::frames(20)),
                          coframe::tween(slime.shown_hp, slime.hp, 500ms));
}

} // namespace

TEST_CASE("The README's attack locks input for its 42 frames") {
    coframe::gate input;
    fighter hero;
    fighter slime;
    coframe::scheduler scripts;

    scripts.spawn(attack(input, hero, slime));

    play_to(scripts, 41);
    CHECK_FALSE(input.is_open());
    scripts.tick();
    CHECK(input.is_open());
    CHECK(slime.shown_hp == 18);
    CHECK(hero.x == 0);
}
