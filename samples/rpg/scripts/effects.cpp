#include "logic/noise.hpp"
#include "scripts.hpp"

#include <coframe/classic.hpp>

namespace rpg {

task<> fade_out(game& g) {
    co_await tween(g.state.curtain, 1.0F, 350ms);
}

task<> fade_in(game& g) {
    co_await tween(g.state.curtain, 0.0F, 350ms);
}

task<> add_gold(game& g, int amount) {
    journal::once("pay", [&] { g.state.gold += amount; });
    co_await tween(g.state.shown_gold, g.state.gold, 500ms);
}

/// Still a command list, as it might have been before the game had coroutines. The adapter runs it.
task<> coin_fountain(std::vector<coin>& coins, vec2 source) {
    using namespace coframe::classic;
    using result = Flags<ResultBits>;
    constexpr int coin_count = 14;
    constexpr float gravity = 0.014F;

    TimeConsumingProc<std::vector<coin>&> commands;
    commands.emplace_back([source, thrown = 0](std::vector<coin>& flying) mutable -> result {
        const vec2 spread{static_cast<float>(noise(thrown, 1, 13) - 6),
                          static_cast<float>(noise(thrown, 2, 8))};
        flying.push_back({source - vec2{0, 0.4F}, vec2{0, -0.18F} - spread * 0.008F});
        return ++thrown == coin_count ? ResultBits::Finished : ResultBits::None;
    });
    commands.emplace_back([source](std::vector<coin>& flying) -> result {
        for (coin& each : flying) each = {each.at + each.velocity, each.velocity + vec2{0, gravity}};
        std::erase_if(flying, [&](const coin& each) { return each.at.y > source.y; });
        return flying.empty() ? ResultBits::Finished : ResultBits::None;
    });
    co_await coframe::run_commands(commands, coins);
}

task<> go_round(float& turn, std::chrono::milliseconds lap) {
    for (;;) co_await animate(lap, [&](float t) { turn = t; });
}

} // namespace rpg
