#include <coframe/coframe.hpp>

#include <iomanip>
#include <iostream>
#include <string>

using namespace std::chrono_literals;

// A task reads from top to bottom. While it waits, the rest of the game goes on.
coframe::task<> say(std::string text) {
    const auto self = co_await coframe::this_script;
    std::cout << "frame " << std::setw(3) << self.frame() << "  " << text << '\n' << std::flush;
    co_await 500ms;
}

coframe::task<int> attack(int hp) {
    co_await say("The hero attacks.");
    co_await coframe::frames(15);
    co_return hp - 12;
}

coframe::task<> battle() {
    co_await say("A slime appears!");
    int hp = 24;
    while (hp > 0) {
        hp = co_await attack(hp);
        co_await say("The slime has " + std::to_string(hp) + " HP.");
    }
    co_await say("Victory!");
}

int main() {
    coframe::scheduler scripts{{.rate = 60}};
    const auto fight = scripts.spawn(battle());
    while (!fight.done()) {
        scripts.timer().sleep_until_next();
        scripts.update(); // one tick for each frame that is due
    }
}
