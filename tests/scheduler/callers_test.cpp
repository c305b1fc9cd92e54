// A callee of scope::run may refer to its caller's locals, even after it has cancelled that caller.

#include "support/stage.hpp"

namespace {

struct caller_stage : stage {
    scope world = s.make_scope();
    scope ui = s.make_scope();

    task<> menu(const std::string& title) {
        const auto guard = local("menu");
        co_await next_frame;
        world.cancel();
        note(title);
        co_await next_frame;
        note("went on");
    }

    /// Owns the title, and runs what `wrap` makes of the menu.
    task<> opens(std::function<task<>(task<>)> wrap) {
        const auto guard = local("caller");
        const std::string title = "a title that is too long for a small string";
        co_await wrap(menu(title));
    }

    task<> through(int callees, task<> work) {
        co_await next_frame; // so that the spawns do not nest
        task<> inner = callees == 0 ? std::move(work) : ui.run(through(callees - 1, std::move(work)));
        co_await std::move(inner);
    }

    /// Each one's destructor cancels its caller.
    task<> falling(std::vector<scope>& homes, std::size_t level, int& gone) {
        const finally guard{[&, level] {
            ++gone;
            if (level != 0) homes[level - 1].cancel();
        }};
        co_await next_frame;
        if (level + 1 != homes.size()) co_await homes[level + 1].run(falling(homes, level + 1, gone));
        co_await never;
    }
};

std::string ending_at(int frame) {
    const std::string at = '@' + std::to_string(frame);
    return "a title that is too long for a small string" + at + " ~menu" + at + " ~caller" + at;
}

} // namespace

TEST_CASE_METHOD(caller_stage, "A caller outlasts the callee that cancels it") {
    const auto caller = world.spawn(opens([&](task<> work) { return ui.run(std::move(work)); }));
    CHECK(news_by(3) == ending_at(1));
    CHECK(caller.state() == script_state::cancelled);
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(caller_stage, "It does so from a branch, and through skippable scenes") {
    event<> escape;
    world.spawn(opens([&](task<> work) {
        return for_effect(all(skippable(skippable(std::move(work), escape), escape), never));
    }));
    CHECK(news_by(3) == ending_at(1));
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(caller_stage, "It does so through a long chain of callees") {
    world.spawn(opens([&](task<> work) { return through(20'000, std::move(work)); }));
    CHECK(news_by(20'010) == ending_at(20'002));
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(caller_stage, "It does so when the callee runs in another scheduler") {
    scheduler other;
    const scope elsewhere = other.make_scope();
    world.spawn(opens([&](task<> work) { return elsewhere.run(std::move(work)); }));
    other.tick();
    CHECK(news() == ending_at(0));
    CHECK(s.size() + other.size() == 0);
}

TEST_CASE_METHOD(caller_stage, "Callees whose destructors each cancel the caller all end, on a flat stack") {
    std::vector<scope> homes;
    for (int i = 0; i < 20'000; ++i) homes.push_back(s.make_scope());
    int gone = 0;
    homes.front().spawn(falling(homes, 0, gone));
    run_to(homes.size());
    homes.back().cancel();
    CHECK(gone == 20'000);
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(caller_stage, "A restart from a callee starts once the caller is gone") {
    world.spawn(watched("caller", ui.run(then(next_frame, [&] { world.restart([&] { note("new"); }); }))));
    CHECK(news_by(1) == "~caller@1 new@1");
}
