#include "support/stage.hpp"

#include <memory>

static_assert(std::is_nothrow_move_constructible_v<scope> && !std::is_copy_constructible_v<scope>);

TEST_CASE_METHOD(stage, "size and cancel include the scopes inside, and no others") {
    const scope world = s.make_scope("world");
    const scope enemy = world.make_scope();
    const scope other = s.make_scope();
    world.spawn(never);
    enemy.spawn(all(never, never));
    enemy.spawn(frames(1));
    other.spawn(never);
    CHECK(std::vector{s.size(), world.size(), enemy.size()} == std::vector<std::size_t>{4, 3, 2});
    s.tick();
    CHECK(std::vector{s.size(), world.size(), enemy.size()} == std::vector<std::size_t>{3, 2, 1});
    world.cancel();
    CHECK(std::vector{s.size(), world.size(), enemy.size()} == std::vector<std::size_t>{1, 0, 0});

    enemy.spawn(after(frames(1), "still open"));
    CHECK(news_by(2) == "still open@2");
}

TEST_CASE_METHOD(stage, "Cancelling goes newest script first, whichever scope inside each is in") {
    const scope world = s.make_scope();
    std::vector<scope> inner;
    for (std::size_t i = 0; i < 9; ++i) inner.push_back((i % 3 == 0 ? world : inner.back()).make_scope());
    std::string expected;
    for (std::size_t i = 0; i < 60; ++i) {
        inner[i * i % 11 % 9].spawn(watched(std::to_string(i)));
        expected.insert(0, '~' + std::to_string(i) + "@0 ");
    }
    world.cancel();
    CHECK(news() + ' ' == expected);
}

TEST_CASE_METHOD(stage, "What destructors spawn survives a cancel, but not the scope's end") {
    scope home = s.make_scope();
    const scope inner = home.make_scope();
    home.spawn(watched("older"));
    home.spawn(on_destruction([&] { inner.spawn(after(watched("heir", frames(1)), "heir")); }));
    SECTION("cancel") {
        home.cancel();
        CHECK(home.size() == 1);
        CHECK(news_by(2) == "~older@0 ~heir@1 heir@1");
    }
    SECTION("end") {
        home = {};
        CHECK(news_by(2) == "~older@0");
    }
}

TEST_CASE_METHOD(stage, "Destroying or overwriting a scope cancels and closes everything inside") {
    auto world = std::make_unique<scope>(s.make_scope());
    const scope enemy = world->make_scope();
    world->spawn(watched("world's"));
    enemy.spawn(watched("enemy's"));
    if (GENERATE(false, true))
        world.reset();
    else
        *world = s.make_scope();
    CHECK(news() == "~enemy's@0 ~world's@0");
    CHECK(enemy.spawn(watched("late")).state() == script_state::cancelled);
    const scope late = enemy.make_scope();
    CHECK(late.spawn(watched("late")).state() == script_state::cancelled);
    CHECK(news_by(1).empty());
}

TEST_CASE_METHOD(stage, "Nothing runs in a closed scope, and nothing done to one fails") {
    scope closed;
    SECTION("reset") {
        closed = s.make_scope();
        closed = {};
    }
    SECTION("its parent is gone") {
        closed = s.make_scope().make_scope();
    }
    SECTION("its scheduler is gone") {
        closed = scheduler{}.make_scope();
    }
    const auto argument = std::make_shared<int>();
    const auto body = [&](const std::shared_ptr<int>&) { return note("ran"), 1; };
    const auto script = closed.spawn(body, argument);
    CHECK(script.state() == script_state::cancelled);
    CHECK(script.result() == nullptr);
    CHECK(argument.use_count() == 1);
    CHECK(closed.restart(body, argument).state() == script_state::cancelled);
    closed.cancel();
    closed.set_speed(2);
    closed.pause().release();
    CHECK(closed.skip() == skip_result::done);
    CHECK(closed.size() == 0);
    CHECK(news_by(1).empty());
}

TEST_CASE_METHOD(stage, "A scope keeps its scripts and settings when it moves") {
    std::vector<scope> entities;
    for (int i = 0; i < 40; ++i) {
        entities.push_back(s.make_scope());
        entities.back().set_speed(2);
        entities.back().spawn(watched(std::to_string(i), frames(i == 1 ? 4 : 100)));
    }
    entities.erase(entities.begin());
    CHECK(news_by(2) == "~0@0 ~1@2");
    CHECK(s.size() == 38);
    CHECK(entities.back().speed() == 2);
}

TEST_CASE_METHOD(stage, "A script may destroy its own scope, and goes on to its next co_await") {
    auto home = std::make_unique<scope>(s.make_scope());
    const bool other_is_older = GENERATE(false, true);
    if (other_is_older) home->spawn(watched("other"));
    const auto script = home->spawn([&]() -> task<> {
        const auto guard = local("self");
        const auto self = co_await this_script;
        co_await frames(30);
        home.reset();
        note(to_string(self.spawn(watched("late")).state()));
        co_await after(frames(0), "further");
    });
    if (!other_is_older) home->spawn(watched("other", frames(30)));
    CHECK(news_by(31) == "~other@30 cancelled@30 ~self@30");
    CHECK(script.state() == script_state::cancelled);
}

TEST_CASE_METHOD(stage, "A script may destroy its scope from inside the spawn that starts it") {
    auto home = std::make_unique<scope>(s.make_scope());
    const auto script = home->spawn(watched("self", in_turn(then(frames(0), [&] { home.reset(); }), never)));
    CHECK(script.state() == script_state::cancelled);
    CHECK(news() == "~self@0");
}

TEST_CASE_METHOD(stage, "A scope that is a script's local ends with the script") {
    const auto owner = s.spawn([&]() -> task<> {
        const auto guard = local("owner");
        const auto self = co_await this_script;
        const scope helpers = self.make_scope();
        helpers.spawn(watched("helper"));
        co_await frames(2);
    });
    if (GENERATE(false, true)) run_to(2);
    owner.cancel();
    CHECK(s.size() == 0);
    CHECK(news() == (s.frame() == 0 ? "~helper@0 ~owner@0" : "~helper@2 ~owner@2"));
}

TEST_CASE_METHOD(stage, "Every destructor in a large scope may cancel that scope again") {
    const scope home = s.make_scope();
    int destroyed = 0;
    for (int i = 0; i < 5000; ++i) home.spawn(on_destruction([&] { ++destroyed, home.cancel(); }));
    home.cancel();
    CHECK(destroyed == 5000);
}

TEST_CASE_METHOD(stage, "restart destroys the old scripts and then starts the new one") {
    const scope home = s.make_scope();
    const scope inner = home.make_scope();
    home.spawn(watched("old"));
    inner.spawn(watched("inner"));
    const auto script = home.restart("named", [&](int value) { return note("new"), give(value); }, 6);
    CHECK(news() == "~inner@0 ~old@0 new@0");
    CHECK(*script.result() == 6);
}

TEST_CASE_METHOD(stage, "A script that restarts its own scope is destroyed before the new one's first line") {
    const scope home = s.make_scope();
    const scope inner = home.make_scope();
    const int restarts = GENERATE(1, 2);
    home.spawn(watched("other"));
    (GENERATE(false, true) ? home : inner).spawn([&]() -> task<> {
        const auto guard = local("old");
        co_await frames(3);
        for (int i = 1; i <= restarts; ++i) home.restart([&, i] { return note(i), after(frames(1), "new"); });
        note("goes on");
        co_await never;
    });
    CHECK(news_by(5) == "~other@3 goes on@3 ~old@3 " + std::to_string(restarts) + "@3 new@4");
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(stage, "A restart from a destructor waits until all the old scripts are destroyed") {
    const scope home = s.make_scope();
    home.spawn(watched("older"));
    home.spawn(watched("newer", on_destruction([&] { home.restart(after(frames(0), "new")); })));
    home.cancel();
    CHECK(news() == "~older@0 ~newer@0 new@0");
}

TEST_CASE_METHOD(stage, "Restarts that wait for the same script start one after the other") {
    const scope home = s.make_scope();
    const scope inner = home.make_scope();
    inner.spawn(then(frames(1), [&] {
        home.restart([&] {
            note("first begins");
            s.spawn(frames(0));
            note("first ends");
        });
        inner.restart([&] { note("second"); });
    }));
    CHECK(news_by(1) == "first begins@1 first ends@1 second@1");
}

TEST_CASE_METHOD(stage,
                 "A restart from an abandoned script's destructor waits until that script is destroyed") {
    const scope home = s.make_scope();
    auto signal = std::make_unique<event<>>();
    const auto script = [&]() -> task<> {
        const auto older = local("older");
        const finally newer{[&] { home.restart([&] { note("new"); }); }};
        co_await *signal;
    };
    home.spawn(script());
    signal.reset();
    CHECK(news_by(1) == "~older@1 new@1");
}
