#include "../edit.hpp"
#include "../game.hpp"

namespace live {

namespace {

using coframe::frames;
using coframe::journal;
using coframe::task;

task<> say(game& g, int number) {
    const std::string line = this_edit().word + std::to_string(number);
    journal::once("log", [&] { g.log += line + '@' + std::to_string(g.frame) + ' '; });
    g.text = line;
    co_await frames(4);
    co_await coframe::animate(frames(this_edit().reading), [](float /*progress*/) {});
}

task<> scene(game& g) {
    if (this_edit().mistake == slip::throws) throw std::runtime_error("a slip");
    if (this_edit().mistake == slip::pays_more) journal::once("bonus", [&] { g.gold += 100; });
    co_await say(g, 1);
    journal::once("pay", [&] { g.gold += 5; });
    co_await say(g, 2);
    co_await say(g, 3);
}

} // namespace

void define_scene(game& g) {
    g.saves.define("scene", [&g] { return scene(g); });
}

} // namespace live
