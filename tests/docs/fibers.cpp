#include "playing.hpp"

#include <coframe/fiber.hpp>

#include <stdexcept>

namespace {

struct menu {
    bool picked = false;
    int choice = 0;
    int errors = 0;
};

int old_menu(menu& m) {
    while (!m.picked) coframe::this_fiber::wait(coframe::next_frame);
    return m.choice;
}

coframe::task<> shop(menu& m, int& bought) {
    bought = co_await coframe::fiber([&] { return old_menu(m); });
}

void guarded_menu(menu& m) {
    try {
        old_menu(m);
    } catch (const coframe::fiber_cancelled&) {
        throw;
    } catch (...) {
        ++m.errors;
    }
}

} // namespace

TEST_CASE("The fibers page's menu gives its choice, and takes a cancellation for no error") {
    menu m;
    int bought = 0;
    coframe::scheduler scripts;
    scripts.spawn(coframe::fiber([&] { guarded_menu(m); }, {.stack_size = 64 * 1024})).cancel();
    CHECK(m.errors == 0);

    const auto script = scripts.spawn(shop(m, bought));
    play_to(scripts, 5);
    m.picked = true;
    m.choice = 3;
    CHECK(play_out(scripts, script) == 6);
    CHECK(bought == 3);
}
