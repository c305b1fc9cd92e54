#include <coframe/coframe.hpp>
#include <coframe/fiber.hpp>

#include <iostream>

int main() {
    coframe::scheduler scripts;
    const auto menu = scripts.spawn(coframe::fiber([] {
        coframe::this_fiber::wait(coframe::frames(3));
        return 7;
    }));
    while (!menu.done() && scripts.frame() < 100) scripts.tick();

    std::cout << "The fiber ended on frame " << scripts.frame() << '\n';
    return menu.result() != nullptr && *menu.result() == 7 && scripts.frame() == 3 ? 0 : 1;
}
