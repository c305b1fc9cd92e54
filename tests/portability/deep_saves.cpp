// Saves come from outside, so no depth of nesting may overflow the stack. WebAssembly's is 64 KiB by default.

#include "check.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <sstream>
#include <stdexcept>
#include <string>

namespace {

coframe::task<> descend(coframe::journal& progress, int levels, int& gold) {
    if (levels == 0) {
        co_await progress.step("treasure", [&] { ++gold; });
        co_await progress.wait("rest", coframe::frames(5));
        co_return;
    }
    co_await progress.step("down", [&](coframe::journal& inner) { return descend(inner, levels - 1, gold); });
}

struct game {
    game() {
        saves.keep("gold", gold);
        saves.define("descend", [this](coframe::journal& progress, int levels) {
            return descend(progress, levels, gold);
        });
    }

    int gold = 0;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};
};

void a_deep_save_goes_on(int levels) {
    game played;
    const coframe::saved_id id = played.saves.spawn("", "descend", levels);
    played.scripts.tick();
    game loaded;
    check(loaded.saves.load(std::istringstream{played.saves.save().dump()}).empty(), "a deep save loads");
    while (loaded.saves.is_running(id) && loaded.scripts.frame() < 100) loaded.scripts.tick();
    check(loaded.gold == 1 && loaded.scripts.frame() == 4,
          "a deeply nested journal goes on where it was saved");
}

bool is_refused(const std::string& text) {
    try {
        static_cast<void>(game{}.saves.load(std::istringstream{text}));
    } catch (const std::length_error&) {
        return true;
    } catch (const coframe::journal_error&) {
        return true;
    }
    return false;
}

} // namespace

int main() {
    a_deep_save_goes_on(100);
    for (const std::size_t depth : {250U, 1000U, 100'000U}) {
        check(is_refused(std::string(depth, '[')), "brackets that never close are refused");
        check(is_refused(std::string(depth, '[') + std::string(depth, ']')), "nested arrays are refused");
    }
}
