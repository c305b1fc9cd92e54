#include <coframe/coframe.hpp>

#include <iostream>

using namespace std::chrono_literals;

namespace {

coframe::task<> open_door(coframe::event<>& knock, int& angle) {
    co_await knock;
    co_await coframe::all(coframe::tween(angle, 90, 500ms, coframe::ease::out_quad), coframe::frames(10));
}

} // namespace

int main() {
    coframe::event<> knock;
    int angle = 0;
    coframe::scheduler scripts;
    const auto door = scripts.spawn(open_door(knock, angle));
    knock.notify();
    while (!door.done() && scripts.frame() < 100) scripts.tick();

    std::cout << "The door stood at " << angle << " degrees on frame " << scripts.frame() << '\n';
    return angle == 90 && scripts.frame() == 31 ? 0 : 1;
}
