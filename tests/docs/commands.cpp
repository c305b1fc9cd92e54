#include "playing.hpp"

#include <coframe/classic.hpp>

using namespace coframe::classic;

namespace {

struct game {
    int x = 0;
    int gold = 0;
    coframe::gate input;
};

void push_step(TimeConsumingProc<game&>& list) {
    list.emplace_back([left = 12](game& g) mutable -> Flags<ResultBits> {
        if (left-- == 0) return ResultBits::Finished;
        ++g.x;
        return ResultBits::SuppressSubsequents;
    });
}

coframe::task<> step(game& g) {
    auto locked = g.input.block("step");
    for (int i = 0; i < 12; ++i) {
        ++g.x;
        co_await coframe::frames(1);
    }
}

coframe::task<> fetch_coin(game& g) {
    TimeConsumingProc<game&> list;
    push_step(list);
    co_await coframe::run_commands(g.input, list, g);
    ++g.gold;
}

} // namespace

TEST_CASE("The commands page's step is the same as a list, a task, and each inside the other") {
    game plain;
    game as_script;
    game list_in_script;
    game script_in_list;
    coframe::scheduler scripts;
    TimeConsumingProc<game&> old_list;
    push_step(old_list);
    scripts.spawn(step(as_script));
    scripts.spawn(fetch_coin(list_in_script));
    TimeConsumingProc<game&> list;

    list.emplace_back(coframe::as_command<Flags<ResultBits>>([](game& g) { return step(g); }));

    for (int frame = 0; frame < 15; ++frame, scripts.tick()) {
        const bool suppressed = UpdateTimeConsumeingProc(old_list, plain);
        CHECK(suppressed == (frame < 12));
        CHECK(coframe::update_commands(list, script_in_list) == suppressed);
        CHECK(as_script.input.is_open() == !suppressed);
        CHECK(list_in_script.input.is_open() == !suppressed);
        CHECK(list_in_script.gold == (suppressed ? 0 : 1));
        CHECK(as_script.x == plain.x);
        CHECK(list_in_script.x == plain.x);
        CHECK(script_in_list.x == plain.x);
    }
}
