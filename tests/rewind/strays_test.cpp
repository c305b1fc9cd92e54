// A restore refuses to lose what something outside owns, and raises no alarm in a sound game.

#include "worlds.hpp"

#include <cstring>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <unordered_map>

namespace {

/// Whatever a host may own. A world's memory can only be freed inside it, so each test ends by doing that.
struct host_things {
    std::vector<std::string> log;
    std::map<int, int> memo;
    std::string winner;
    std::function<std::size_t()> callback;
    std::shared_ptr<int> shared;
    script_handle<> handle;
    hold pause;
    scope place;
    subscription<> heard;
    task<> unstarted;
};

struct slip {
    const char* name;
    void (*make)(inn& game, host_things& host);
    const char* told;
};

task<> nap() {
    co_await 1h;
}

// clang-format off
const std::vector<slip> slips{
    {"a log", [](inn&, host_things& host) { host.log.emplace_back(long_text); }, "the bridge gave way"},
    {"a memo", [](inn&, host_things& host) { host.memo = {{3, 9}, {4, 16}}; }, "and 1 more"},
    {"a string moved out", [](inn& game, host_things& host) { host.winner = "winner: " + game.name; }, "winner: the"},
    {"a callback", [](inn& game, host_things& host) { host.callback = [name = game.name] { return name.size(); }; }, "the bridge"},
    {"a shared_ptr", [](inn&, host_things& host) { host.shared = std::make_shared<int>(); }, "a block of about"},
    {"a log from a script", [](inn& game, host_things& host) {
        game.scripts.spawn([&]() -> task<> { co_await next_frame; host.log.emplace_back(long_text); });
        game.scripts.tick(); }, "the bridge"},
    {"a handle", [](inn& game, host_things& host) { host.handle = game.scripts.spawn(nap()); }, "handle"},
    {"a copied handle", [](inn& game, host_things& host) { host.handle = game.errand = game.scripts.spawn(nap()); }, "handle"},
    {"a hold", [](inn& game, host_things& host) { host.pause = game.scripts.make_scope().pause(); }, "hold"},
    {"a scope", [](inn& game, host_things& host) { host.place = game.scripts.make_scope(); }, "scope"},
    {"a subscription", [](inn& game, host_things& host) { host.heard = game.bell.subscribe(); }, "signal"},
};
// clang-format on

void clear_inside(rewindable<inn>& world, std::unique_ptr<host_things>& host) {
    world.with([&](inn&) {
        std::destroy_at(host.get());
        std::construct_at(host.get());
    });
}

} // namespace

TEST_CASE("each way to go back refuses while something outside owns a part of the world") {
    for (const slip& mistake : slips) {
        CAPTURE(mistake.name);
        rewindable<inn> world{one_mebibyte};
        auto host = std::make_unique<host_things>();
        rewind_point start;
        rewind_history past{world, 3};
        world.save(start);
        past.record();
        world.with([](inn& game) { game.gold = 1; });
        past.record();
        world.with([&](inn& game) {
            game.gold = 2;
            mistake.make(game, *host);
        });

        const std::vector<std::function<void()>> ways{[&] { world.restore(start); }, [&] { past.go_back(1); },
                                                      [&] { past.look_back(1); }};
        for (const auto& way : ways) {
            const std::string message = thrown_by<std::logic_error>(way);
            CAPTURE(message);
            CHECK(mentions(message, mistake.told));
            CHECK(mentions(message, "outside_rewind"));
        }
        CHECK(world.get().gold == 2);

        clear_inside(world, host);
        past.go_back(0);
        CHECK(world.get().gold == 1);
    }
}

TEST_CASE("a handle is refused on the wrong side however it got there, until it is gone") {
    rewindable<inn> world{one_mebibyte};
    world.with([](inn& game) { game.errand = game.scripts.spawn(nap()); });
    rewind_point start;
    world.save(start);
    {
        const script_handle<> copy = world.get().errand;
        CHECK_THROWS_AS(world.restore(start), std::logic_error);
        CHECK_THROWS_AS(world.save(start), std::logic_error);
    }
    scheduler host;
    const script_handle<> lent = host.spawn(nap());
    world.with([&](inn& game) { game.errand = lent; });
    CHECK_THROWS_AS(world.restore(start), std::logic_error);
    world.with([&](inn& game) { game.errand = {}; });
    world.restore(start);
    CHECK_FALSE(world.get().errand.done());
}

TEST_CASE("check_rewind finds a log, a task that is kept outside, and a move that allocates nothing") {
    const auto mistake = GENERATE(
        +[](inn&, host_things& host) { host.log.emplace_back(long_text); },
        +[](inn&, host_things& host) { host.unstarted = nap(); },
        +[](inn& game, host_things& host) { host.log.swap(game.bag); });
    rewindable<inn> world{one_mebibyte};
    world.with([](inn& game) { game.bag.resize(3); });
    auto host = std::make_unique<host_things>();
    const auto play = [&](inn& game, std::uint64_t frame) {
        if (frame == 5) mistake(game, *host);
    };
    const auto check = [&] { static_cast<void>(check_rewind(world, play, &inn::gold, {.frames = 9})); };
    CHECK(mentions(thrown_by<std::logic_error>(check), "outside_rewind"));
    clear_inside(world, host);
}

TEST_CASE("a world that does not check for strays restores over a leak") {
    rewindable<inn> world{rewind_options{.capacity = 1 << 20, .checks_strays = false}};
    do_and_undo(world, [](inn& game) { game.gold = std::make_unique<int>(5).release() ? 1 : 2; });
    CHECK(world.get().gold == 0);
}

TEST_CASE("whatever a game owns, and however it points to it, is no stray") {
#pragma pack(push, 1)
    struct packed_owner {
        char kind = 0;
        int* number = nullptr;
    };
#pragma pack(pop)
    struct collector : inn {
        ~collector() {
            delete packed.number;
            delete[] (middle - 500);
            delete reinterpret_cast<int*>(tagged & ~std::uintptr_t{3}); // NOLINT(performance-no-int-to-ptr)
        }
        std::list<std::vector<int>> lists{{1, 2, 3, 4}, {}};
        std::unordered_map<std::string, std::shared_ptr<std::string>> names{{long_text, nullptr}};
        std::weak_ptr<int> expired = std::make_shared<int>();
        std::unique_ptr<char[]> empty = std::make_unique<char[]>(0);
        packed_owner packed{0, new int};
        char* middle = new char[1000] + 500;
        std::uintptr_t tagged = reinterpret_cast<std::uintptr_t>(new int) | 3;
    };
    static const collector* current = nullptr;
    static const void* lasting_part = nullptr;
    std::vector<std::string> log;
    rewindable<collector> world{one_mebibyte};
    for (int i = 0; i < 3; ++i) {
        do_and_undo(world, [&](collector& game) {
            current = &game;
            lasting_part = game.name.data();
            const script_handle<> local = game.scripts.spawn([text = game.name]() -> task<> { co_await 1h; });
            game.errand = local;
            outside_rewind([&] { log.emplace_back(long_text); });
        });
    }
    CHECK(current->name.data() == lasting_part);
    CHECK(log.size() == 3);
}

#if defined(__linux__) && (defined(COFRAME_ASSERTIONS) ? COFRAME_ASSERTIONS : !defined(NDEBUG))
TEST_CASE("with assertions, a global cache is found though the game points into it") {
    static std::set<std::string> interned;
    rewindable<const std::string*> world{one_mebibyte, nullptr};
    const auto intern = [](const std::string*& title) { title = &*interned.emplace(long_text).first; };
    const std::string message = thrown_by<std::logic_error>([&] { do_and_undo(world, intern); });
    CHECK(mentions(message, "the global at"));
    CHECK(mentions(message, "outside_rewind"));
    world.with([](const std::string*&) { interned.clear(); });
}
#endif

// An old pointer, such as one beyond a vector's size, can hide a stray. This pins how seldom that is.
TEST_CASE("most single slips are found in a game that has churned its memory") {
    constexpr int trials = 200;
    std::mt19937 random{1};
    const auto text = [&] { return std::string(16 + random() % 100, 'x'); };
    const auto talk = [](std::string line,
                         int length) -> task<> { // NOLINT(performance-unnecessary-value-param)
        const std::vector<std::string> said(2, line);
        co_await frames(length);
    };
    rewindable<inn> world{one_mebibyte};
    rewind_point before;
    int found = 0;
    for (int trial = 0; trial < trials; ++trial) {
        std::string stolen;
        world.save(before);
        world.with([&](inn& game) {
            const auto slip_at = random() % 10;
            for (unsigned step = 0; step < 10; ++step) {
                if (step == slip_at) stolen = text();
                game.scripts.spawn(talk(text(), static_cast<int>(1 + random() % 20)));
                if (random() % 2 == 0 || game.bag.empty())
                    game.bag.push_back(text());
                else
                    game.bag.erase(game.bag.begin() + static_cast<int>(random() % game.bag.size()));
                game.scripts.tick();
            }
        });
        rewind_point now;
        world.save(now);
        if (mentions(thrown_by<std::logic_error>([&] { world.restore(now); }), "would lose")) ++found;
        world.with([&](inn&) { std::string{}.swap(stolen); });
        world.restore(random() % 4 == 0 ? before : (world.save(now), now));
    }
    CAPTURE(found);
    CHECK(found >= trials * 4 / 5);
}
