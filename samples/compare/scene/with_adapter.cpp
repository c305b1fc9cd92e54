#include "scene.hpp"

#include <coframe/commands.hpp>

#include <functional>
#include <list>

namespace compare::with_adapter {
namespace {

/// The step in the simple form: a command gives true when it has finished, and one is called in each frame.
std::list<std::function<bool(world&)>> simple_step() {
    const auto begin = [](world& w) {
        w.note("Hero", " leaves tile ", w.hero_x / tile);
        return true;
    };
    const auto walk = [](world& w) {
        w.hero_x += tile / 12;
        return w.hero_x % tile == 0;
    };
    return {begin, walk};
}

} // namespace

coframe::task<> step(world& w) {
    return coframe::run_commands(w.input, simple_step(), w);
}

coframe::task<> battle(world& w) {
    return coframe::run_commands(w.input, with_lists::battle(w));
}

} // namespace compare::with_adapter
