#include <coframe/coframe.hpp>
#include <coframe/rewind.hpp>

#include <sstream>
#include <string>

namespace {

coframe::task<> count_up(std::string& said) {
    for (int next = 0;; ++next) {
        co_await coframe::next_frame;
        static const std::string opening = "It has counted to ";
        std::ostringstream line;
        line << opening << next + 1 << '.';
        said = line.str();
    }
}

struct game {
    game() { scripts.spawn(count_up(said)); }

    std::string said;
    coframe::scheduler scripts;
};

} // namespace

extern "C" const char* play() {
    static std::string report;
    try {
        coframe::rewindable<game> world;
        const auto tick = [](game& playing) { playing.scripts.tick(); };
        coframe::rewind_point start;
        world.save(start);
        for (int i = 0; i < 50; ++i) world.with(tick);
        world.restore(start);
        world.with(tick);
        report = world.get().said;
    } catch (const std::exception& error) {
        report = error.what();
    }
    return report.c_str();
}
