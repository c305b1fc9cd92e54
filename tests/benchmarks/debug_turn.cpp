// Prints the nanoseconds for a turn of a script that loops over next_frame, and for a command list's. It
// needs no library but coframe, so build_costs.py can build it as a game's debug build would be.

#include <coframe/coframe.hpp>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <list>
#include <vector>

namespace {

constexpr int size = 10'000;
constexpr int frames = 100;

coframe::task<> count_frames(long& total) {
    for (;;) {
        co_await coframe::next_frame;
        ++total;
    }
}

double nanoseconds_each(const std::function<void()>& frame) {
    std::vector<double> times;
    for (int turn = 0; turn < 5; ++turn) {
        const std::clock_t before = std::clock();
        for (int i = 0; i < frames; ++i) frame();
        times.push_back(static_cast<double>(std::clock() - before) * 1e9 / CLOCKS_PER_SEC / frames / size);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

int main() {
    long by_scripts = 0;
    long by_lists = 0;
    coframe::scheduler scripts;
    std::vector<std::list<std::function<bool()>>> processes(size);
    for (auto& commands : processes) {
        scripts.spawn(count_frames(by_scripts));
        commands.emplace_back([&] { return ++by_lists, false; });
    }
    const double ours = nanoseconds_each([&] { scripts.tick(); });
    const double theirs = nanoseconds_each([&] {
        for (auto& commands : processes)
            if (!commands.empty() && commands.front()()) commands.pop_front();
    });
    std::printf("%f %f\n", ours, theirs);
    return by_scripts == by_lists ? 0 : 1;
}
