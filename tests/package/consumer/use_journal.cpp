#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <iostream>

namespace {

coframe::task<> quest(coframe::journal& progress, int& gold) {
    co_await progress.step("pay", [&] { gold += 100; });
    co_await progress.wait("rest", coframe::frames(10));
}

struct game {
    game() {
        saves.keep("gold", gold);
        saves.define("quest", [this](coframe::journal& progress) { return quest(progress, gold); });
    }

    int gold = 0;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

} // namespace

int main() {
    game played;
    const coframe::saved_id id = played.saves.spawn("town", "quest");
    while (played.scripts.frame() < 4) played.scripts.tick();

    game loaded;
    if (!loaded.saves.load(played.saves.save()).empty()) return 1;
    while (loaded.saves.is_running(id) && loaded.scripts.frame() < 100) loaded.scripts.tick();

    std::cout << "The loaded quest took " << loaded.scripts.frame() << " more frames, with " << loaded.gold
              << " gold\n";
    return loaded.gold == 100 && loaded.scripts.frame() == 6 ? 0 : 1;
}
