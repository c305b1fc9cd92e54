#include <coframe/coframe.hpp>
#include <coframe/journal.hpp>

#include <iostream>

namespace {

coframe::task<> quest(coframe::journal& progress, int& gold) {
    co_await progress.step("pay", [&] { gold += 100; });
    co_await progress.wait("rest", coframe::frames(10));
}

nlohmann::json play_four_frames(int& gold) {
    coframe::journal progress;
    coframe::scheduler scripts;
    scripts.spawn(quest(progress, gold));
    while (scripts.frame() < 4) scripts.tick();
    return progress.save();
}

} // namespace

int main() {
    int gold = 0;
    auto progress = coframe::journal::load(play_four_frames(gold));
    coframe::scheduler scripts;
    const auto resumed = scripts.spawn(quest(progress, gold));
    scripts.flush();
    while (!resumed.done() && scripts.frame() < 100) scripts.tick();

    std::cout << "The loaded quest took " << scripts.frame() << " more frames, with " << gold << " gold\n";
    return gold == 100 && scripts.frame() == 6 ? 0 : 1;
}
