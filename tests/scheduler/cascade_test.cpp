#include "support/stage.hpp"

#include <algorithm>
#include <map>
#include <memory>

// Chains in which the end of each script ends the next. None may use more stack for being longer.

namespace {

/// Letting go of it ends a script.
using leash = std::shared_ptr<const void>;

template <class Owner>
leash leash_of(Owner owner) {
    return std::make_shared<Owner>(std::move(owner));
}

leash leash_calling(const std::function<void()>& action) {
    return {nullptr, [action](const void*) { action(); }};
}

leash leash_cancelling(const script_handle<>& script) {
    return leash_calling([script] { script.cancel(); });
}

std::uintptr_t stack_position() {
#if defined(__GNUC__) || defined(__clang__)
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); // a sanitizer may move locals
#else
    const char here = 0;
    return reinterpret_cast<std::uintptr_t>(&here);
#endif
}

/// Counts the links that have ended, and how far apart on the stack they did so.
class gauge {
public:
    /// A leash that owns `next`, and is counted.
    leash around(leash next) {
        return leash_calling([this, next = std::make_shared<leash>(std::move(next))] {
            mark();
            next->reset();
        });
    }

    void mark() {
        ++ended;
        lowest_ = std::min(lowest_, stack_position());
        highest_ = std::max(highest_, stack_position());
    }

    [[nodiscard]] std::uintptr_t stack_used() const { return highest_ - lowest_; }

    int ended = 0;

private:
    std::uintptr_t lowest_ = UINTPTR_MAX;
    std::uintptr_t highest_ = 0;
};

task<> owning(leash, any_wait wait = never) {
    co_await std::move(wait.work);
}

task<> owning_a_local(leash next) {
    const leash local = std::move(next);
    co_await never;
}

task<leash> returning(leash next) {
    co_return next;
}

struct chain_stage : gauge, stage {
    scheduler second;
    scope shared = s.make_scope();
    bool on_second = false;

    leash in_own_scope(task<> work) {
        scope home = s.make_scope();
        home.spawn(std::move(work));
        return leash_of(std::move(home));
    }
};

/// Each makes a script that owns `next`, and gives its leash.
using link_maker = leash (*)(chain_stage&, leash next);

const std::map<std::string, link_maker>& links() {
    static const std::map<std::string, link_maker> all_kinds{
        {"a scope that is an argument",
         [](chain_stage& at, leash next) { return at.in_own_scope(owning(std::move(next))); }},
        {"a scope that is a local",
         [](chain_stage& at, leash next) { return at.in_own_scope(owning_a_local(std::move(next))); }},
        {"a scope owned by a branch",
         [](chain_stage& at, leash next) {
             return at.in_own_scope(for_effect(race(never, all(owning_a_local(std::move(next))))));
         }},
        {"a scope owned by a callable",
         [](chain_stage& at, leash next) {
             scope home = at.s.make_scope();
             home.spawn([kept = std::move(next)] { return as_task(never); });
             return leash_of(std::move(home));
         }},
        {"a scope whose script has not started",
         [](chain_stage& at, leash next) {
             scope home = at.s.make_scope();
             hold paused = home.pause();
             home.spawn(owning(std::move(next)));
             return leash_of(std::pair{std::move(paused), std::move(home)});
         }},
        {"a handle",
         [](chain_stage& at, leash next) { return leash_cancelling(at.s.spawn(owning(std::move(next)))); }},
        {"a handle of another scheduler's script",
         [](chain_stage& at, leash next) {
             at.on_second = !at.on_second;
             return leash_cancelling((at.on_second ? at.second : at.s).spawn(owning(std::move(next))));
         }},
        {"a scoped_script",
         [](chain_stage& at, leash next) {
             return leash_of(scoped_script<>{at.s.spawn(owning(std::move(next)))});
         }},
        {"scope::cancel",
         [](chain_stage& at, leash next) {
             const auto home = std::make_shared<scope>(at.s.make_scope());
             home->spawn(owning(std::move(next)));
             return leash_calling([home] { home->cancel(); });
         }},
        {"scope::restart",
         [](chain_stage& at, leash next) {
             const auto home = std::make_shared<scope>(at.s.make_scope());
             home->spawn(owning(std::move(next)));
             return leash_calling([home] { home->restart(frames(0)); });
         }},
        {"the caller of scope::run",
         [](chain_stage& at, leash next) { return at.in_own_scope(at.shared.run(owning(std::move(next)))); }},
        {"a result that a handle keeps",
         [](chain_stage& at, leash next) { return leash_of(at.s.spawn(returning(std::move(next)))); }},
        {"a task that was never started",
         [](chain_stage&, leash next) { return leash_of(owning(std::move(next))); }},
    };
    return all_kinds;
}

struct end_watcher : observer {
    leash kept;

    void on_end(const script_info&, script_state) override { const leash gone = std::move(kept); }
};

/// Each lets go of the first leash, by frame 2.
using beginning = void (*)(chain_stage&, leash first);

const std::map<std::string, beginning>& beginnings() {
    static const std::map<std::string, beginning> all_kinds{
        {"the host", [](chain_stage&, leash first) { first.reset(); }},
        {"a script that goes on",
         [](chain_stage& at, leash first) {
             at.s.spawn(in_turn(then(next_frame, [&] { first.reset(); }), next_frame));
             at.run_to(2);
         }},
        {"a script that returns",
         [](chain_stage& at, leash first) { at.s.spawn(owning(std::move(first), next_frame)); }},
        {"a script that throws",
         [](chain_stage& at, leash first) {
             at.collect_failures();
             at.s.spawn(owning(std::move(first), fail_with("no", next_frame)));
         }},
        {"the loser of a race",
         [](chain_stage& at, leash first) { at.s.spawn(race(owning(std::move(first)), next_frame)); }},
        {"an abandoned script",
         [](chain_stage& at, leash first) {
             event<> gone;
             at.s.spawn(owning(std::move(first), gone));
         }},
        {"a condition",
         [](chain_stage& at, leash first) {
             at.s.spawn(until([&] { return at.s.frame() == 1 && (first.reset(), true); }));
             at.s.tick();
         }},
        {"a skip",
         [](chain_stage& at, leash first) {
             const scope scene = at.s.make_scope();
             scene.spawn(owning(std::move(first), 1s));
             scene.skip();
         }},
        {"the error handler",
         [](chain_stage& at, leash first) {
             at.s.on_error([&](const script_failure&) { first.reset(); });
             at.s.spawn(fail_with("no"));
             at.s.on_error({});
         }},
        {"an observer",
         [](chain_stage& at, leash first) {
             end_watcher watcher;
             watcher.kept = std::move(first);
             at.s.observe(&watcher);
             at.s.spawn(frames(0));
         }},
    };
    return all_kinds;
}

std::uintptr_t stack_for_chain(int length, link_maker link, beginning begin) {
    chain_stage at;
    leash first;
    for (int i = 0; i < length; ++i) first = link(at, at.around(std::move(first)));
    REQUIRE(at.ended == 0);
    begin(at, std::move(first));
    at.run_to(2);
    CHECK(at.ended == length);
    CHECK(at.s.size() + at.second.size() == 0);
    return at.stack_used();
}

/// Twice the length may not take more stack, give or take a few calls.
void check_is_flat(const std::function<std::uintptr_t(int)>& stack_for) {
    constexpr int length = 300;
    constexpr std::uintptr_t slack = 4096;
    const std::uintptr_t for_short = stack_for(length);
    CHECK(stack_for(2 * length) <= for_short + slack);
}

task<> call_deeper(gauge& meter, const scope& home, int levels) {
    const finally mark{[&] { meter.mark(); }};
    co_await next_frame;
    if (levels == 1)
        co_await never;
    else
        co_await home.run(call_deeper(meter, home, levels - 1));
}

} // namespace

TEST_CASE("A chain of owners ends on a flat stack, however it is linked") {
    for (const auto& link : links()) {
        CAPTURE(link.first);
        check_is_flat(
            [&](int size) { return stack_for_chain(size, link.second, beginnings().at("the host")); });
    }
}

TEST_CASE("A chain of owners ends on a flat stack, wherever its end begins") {
    const std::string link = GENERATE("a scope that is a local", "a handle");
    for (const auto& begin : beginnings()) {
        CAPTURE(link, begin.first);
        check_is_flat([&](int size) { return stack_for_chain(size, links().at(link), begin.second); });
    }
}

TEST_CASE("A chain that changes its kind of link at every step ends on a flat stack") {
    const link_maker next_kind = [](chain_stage& at, leash next) {
        const auto turn = static_cast<std::size_t>(at.s.size() + at.second.size()) % links().size();
        const link_maker link = std::next(links().begin(), static_cast<std::ptrdiff_t>(turn))->second;
        return at.in_own_scope(owning(link(at, std::move(next))));
    };
    check_is_flat([&](int size) { return stack_for_chain(size, next_kind, beginnings().at("the host")); });
}

TEST_CASE("Destroying the scheduler ends a chain of owners on a flat stack, whichever end is the newest") {
    const bool owner_is_newer = GENERATE(false, true);
    check_is_flat([&](int size) {
        gauge meter;
        {
            scheduler s;
            std::vector<scope> homes(static_cast<std::size_t>(size));
            for (scope& home : homes) home = s.make_scope();
            std::vector<std::shared_ptr<leash>> owned;
            for (const scope& home : homes) {
                owned.push_back(std::make_shared<leash>());
                home.spawn(owning(meter.around(owned.back())));
            }
            for (std::size_t i = 0; i < homes.size(); ++i)
                *owned[(owner_is_newer ? i + 1 : i + homes.size() - 1) % homes.size()] =
                    leash_of(std::move(homes[i]));
            owned.clear();
        }
        CHECK(meter.ended == size);
        return meter.stack_used();
    });
}

TEST_CASE("A chain of calls through scope::run ends on a flat stack, from either end") {
    const bool cancels_the_first = GENERATE(false, true);
    check_is_flat([&](int size) {
        chain_stage at;
        const auto first = at.s.spawn(call_deeper(at, at.shared, size));
        at.run_to(static_cast<std::uint64_t>(size));
        REQUIRE(std::cmp_equal(at.s.size(), size));
        if (cancels_the_first)
            first.cancel();
        else
            at.shared.cancel();
        at.s.flush();
        CHECK(at.ended == size);
        CHECK(first.state() == (cancels_the_first ? script_state::cancelled : script_state::abandoned));
        return at.stack_used();
    });
}

TEST_CASE("An observer that cancels the next script as each ends does so on a flat stack") {
    struct domino : observer, gauge {
        std::vector<script_handle<>> row;

        void on_end(const script_info& script, script_state) override {
            mark();
            if (script.id < row.size()) row[static_cast<std::size_t>(script.id)].cancel();
        }
    };
    check_is_flat([](int size) {
        domino watcher;
        scheduler s;
        for (int i = 0; i < size; ++i) watcher.row.push_back(s.spawn(never));
        s.observe(&watcher);
        watcher.row.front().cancel();
        CHECK(watcher.ended == size);
        return watcher.stack_used();
    });
}

TEST_CASE_METHOD(stage, "100,000 scripts, each in a scope that the one before owns, end with the first") {
    const auto keep = [](scope) -> task<> { co_await never; };
    scope next;
    for (int i = 0; i < 100'000; ++i) {
        scope home = s.make_scope();
        home.spawn(keep(std::move(next)));
        next = std::move(home);
    }
    REQUIRE(s.size() == 100'000);
    next.cancel();
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(stage, "In a short chain each script is gone when the call that cancels it returns") {
    const auto third = s.spawn(watched("third"));
    const auto second = s.spawn(on_destruction([&] { third.cancel(), note(to_string(third.state())); }));
    s.spawn(on_destruction([&] { second.cancel(), note(to_string(second.state())); })).cancel();
    CHECK(news() == "~third@0 cancelled@0 cancelled@0");
}

TEST_CASE("Scripts that each restart their own scope as they are cancelled leave one script") {
    const int way = GENERATE(0, 1, 2);
    CAPTURE(way);
    const auto stack_for = [&](int size) {
        chain_stage at;
        int started = 0;
        const auto successor = [&]() -> task<> {
            ++started;
            co_await never;
        };
        script_handle<> oldest;
        for (int i = 0; i < size; ++i) {
            const auto made =
                at.shared.spawn(on_destruction([&] { at.mark(), at.shared.restart(successor); }));
            if (i == 0) oldest = made;
        }
        if (way == 0) at.shared.cancel();
        if (way == 1) oldest.cancel();
        if (way == 2) at.shared.spawn([&] { at.shared.cancel(); });
        CHECK(at.ended == size);
        CHECK(at.s.size() == 1);
        CHECK(started == 1);
        return at.stack_used();
    };
    for (const int few : {1, 2, 3, 17}) stack_for(few);
    check_is_flat(stack_for);
}
