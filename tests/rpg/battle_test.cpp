#include "player.hpp"
#include "scripts/rules.hpp"

using namespace rpg;
using namespace rpg::testing;

TEST_CASE("the attack plays, then the number shows, and only then does the shown HP drain") {
    player someone;
    const fighter& hero = someone.state().fighters[wren];
    const fighter& foe = someone.state().fighters[lower_gloom];
    someone.follow_recording_until([&] { return hero.advance != 0; });
    someone.wait_until([&] { return foe.hp < foe.max_hp; });
    CHECK(hero.advance == 1);
    CHECK(someone.props().number->text == std::to_string(foe.max_hp - foe.hp));
    someone.wait_until([&] { return someone.props().number == nullptr; });
    CHECK(foe.shown_hp == foe.max_hp);
    CHECK(someone.wait_until([&] { return foe.shown_hp == foe.hp; }) > 10);
}

TEST_CASE("a parry halves the blow, unless a press came too soon") {
    const auto damage = [](buttons in_the_wind_up, buttons in_the_lunge) {
        player someone;
        const fighter& hero = someone.state().fighters[wren];
        someone.follow_recording_until([&] { return someone.props().incoming != nullptr; });
        someone.tap(in_the_wind_up);
        someone.wait_until([&] { return someone.props().incoming->in_reach; });
        someone.tap(in_the_lunge);
        someone.wait_until([&] { return hero.hp < hero.max_hp; });
        return hero.max_hp - hero.hp;
    };
    const int whole = damage(0, 0);
    CHECK(damage(0, button::confirm) == whole / 2);
    CHECK(damage(button::confirm, button::confirm) == whole);
}

TEST_CASE("a slowed foe takes twice as long to lunge, and Wren does not") {
    const auto frames_of_swing_and_lunge = [](bool charmed) {
        player someone;
        const auto menu_is_open = [&] { return someone.props().choice != nullptr; };
        const auto number_shows = [&] { return someone.props().number != nullptr; };
        someone.follow_recording_to("Your flame?");
        someone.follow_recording_until(menu_is_open);
        if (charmed) {
            for (const buttons key : {button::down, button::confirm}) someone.tap(key);
            someone.wait_until(menu_is_open); // she misses this turn
        }
        someone.tap(button::confirm);
        const int swing = someone.wait_until(number_shows);
        someone.wait_until([&] { return someone.props().incoming != nullptr; });
        return std::pair{swing, someone.wait_until(number_shows)};
    };
    CHECK(frames_of_swing_and_lunge(false) == std::pair{24, 54});
    CHECK(frames_of_swing_and_lunge(true) == std::pair{24, 108});
}

TEST_CASE("a beaten foe goes with its scope, and the battle goes on") {
    player someone;
    const fighter& foe = someone.state().fighters[lower_gloom];
    someone.follow_recording_until([&] { return foe.present && foe.hp == 0 && foe.opacity < 1; });
    CHECK_THAT(to_string(someone.game.scripts().snapshot()), contains("Murk"));
    someone.wait_until([&] { return !foe.present; });
    CHECK_THAT(to_string(someone.game.scripts().snapshot()), !contains("Murk"));
    someone.wait_until([&] { return someone.props().choice != nullptr; });
}

TEST_CASE("the boss calls for help, and then grows furious") {
    player someone;
    const auto& fighters = someone.state().fighters;
    someone.follow_recording_until([&] { return fighters[queen].present && fighters[lower_gloom].present; });
    CHECK(fighters[queen].hp <= queen_worried_hp);
    CHECK_FALSE(fighters[queen].furious);
    someone.follow_recording_until([&] { return fighters[queen].furious; });
    CHECK(fighters[queen].hp <= queen_furious_hp);
}

TEST_CASE("fainting costs half the gold, and the battle can still be won") {
    player someone;
    someone.follow_recording_to("Your flame?");
    const int gold = someone.state().gold;
    const auto press_on_until = [&](const std::function<bool()>& done) {
        for (int frame = 0; frame < 20000 && !done(); ++frame)
            someone.tap(someone.props().incoming == nullptr ? button::confirm : 0);
        REQUIRE(done());
    };
    press_on_until([&] { return someone.state().gold != gold; });
    CHECK(someone.state().fighters[wren].hp == 0);
    CHECK(someone.state().gold == gold - (gold / 2));
    press_on_until([&] { return someone.state().won; });
}
