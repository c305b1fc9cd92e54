#include "brawl.hpp"
#include "heist.hpp"
#include "worlds.hpp"

#include <array>
#include <memory>
#include <random>
#include <thread>

namespace {

template <class Game>
void play_to(rewindable<Game>& world, std::uint64_t last,
             std::uint32_t (*input)(std::uint64_t) = true_input) {
    while (world.get().frame() < last) world.with([&](Game& game) { game.play(input(game.frame() + 1)); });
}

/// Before each frame it plays seven of a wrong future, and restores. Gives the hashes from frame 0 on.
template <class Game>
std::vector<std::uint64_t> hashes_with_rollback(std::uint64_t frames) {
    rewindable<Game> world;
    rewind_point before;
    std::vector<std::uint64_t> hashes{world.get().hash()};
    for (std::uint64_t frame = 1; frame <= frames; ++frame) {
        world.save(before);
        play_to(world, frame + 6, wrong_input);
        world.restore(before);
        if (world.get().frame() != frame - 1 || !detail::is_sound(world)) break;
        play_to(world, frame);
        hashes.push_back(world.get().hash());
    }
    return hashes;
}

const std::vector<std::uint64_t>& plain_brawl() {
    static const std::vector<std::uint64_t> hashes = plain_hashes<brawl>(600);
    return hashes;
}

struct counter {
    explicit counter(int first = 0) : count(first) {}
    int count;
    std::vector<int> numbers;
    scheduler scripts;
};

} // namespace

TEST_CASE("the brawl does each kind of thing often, and a wrong input changes its hash") {
    rewindable<brawl> world;
    play_to(world, 600);
    for (const char* kind : {"lunge", "feint", "hit", "timeout", "grapple", "taunt", "stumble", "command",
                             "commentary", "replay", "skip", "failure"}) {
        CAPTURE(kind);
        CHECK(world.get().record().times(kind) >= 20);
    }
    rewindable<brawl> other;
    play_to(other, 1, wrong_input);
    CHECK(other.get().hash() != plain_brawl()[1]);
}

TEST_CASE("a world that is rolled back before each frame plays as a plain game does") {
    CHECK(hashes_with_rollback<brawl>(600) == plain_brawl());
}

TEST_CASE("state machines, outcomes, scales, skippable scenes and the other tweens are rolled back too") {
    rewindable<heist> world;
    play_to(world, 600);
    for (const char* kind :
         {"failure", "abandoned", "jammed", "caught", "arrived", "spotted", "fidget", "safe", "woken",
          "flushed out", "the pick has snapped off in the lock", "briefed", "cleared", "alert"}) {
        CAPTURE(kind);
        CHECK(world.get().record().times(kind) >= 10);
    }
    CHECK(hashes_with_rollback<heist>(600) == plain_hashes<heist>(600));
}

TEST_CASE("points are restored in any order, and other worlds and schedulers are untouched") {
    rewindable<brawl> world;
    rewindable<brawl> second;
    brawl plain;
    std::vector<rewind_point> points(12);
    for (std::size_t i = 0; i < points.size(); ++i) {
        play_to(world, 40 * i);
        world.save(points[i]);
    }

    for (const std::size_t i : {1U, 11U, 0U, 7U, 7U, 10U, 2U}) {
        world.restore(points[i]);
        CHECK(world.get().hash() == plain_brawl()[40 * i]);
        play_to(second, second.get().frame() + 1);
        plain.play(true_input(plain.frame() + 1));
        play_to(world, 40 * i + 30);
        CHECK(world.get().hash() == plain_brawl()[40 * i + 30]);
    }
    CHECK(second.get().hash() == plain_brawl()[7]);
    CHECK(plain.hash() == plain_brawl()[7]);
    CHECK(mentions(thrown_by<std::logic_error>([&] { second.restore(points[0]); }), "another world"));
    CHECK(second.get().hash() == plain_brawl()[7]);
}

TEST_CASE("worlds on two threads are rolled back at once, and a world may change threads") {
    const std::vector<std::uint64_t> expected{plain_brawl().begin(), plain_brawl().begin() + 101};
    std::array<std::vector<std::uint64_t>, 2> hashes;
    rewindable<brawl> traveller;
    std::thread first{[&] { hashes[0] = hashes_with_rollback<brawl>(100); }};
    std::thread second{[&] {
        play_to(traveller, 50);
        hashes[1] = hashes_with_rollback<brawl>(100);
    }};
    CHECK(plain_hashes<brawl>(100) == expected);
    first.join();
    second.join();
    play_to(traveller, 100);
    CHECK(hashes[0] == expected);
    CHECK(hashes[1] == expected);
    CHECK(traveller.get().hash() == expected.back());
}

TEST_CASE("a point can be copied and moved, and one that is empty or outlived its world is refused") {
    std::optional<rewindable<counter>> world{std::in_place, one_mebibyte, 5};
    rewind_point point;
    CHECK(point.empty());
    CHECK(mentions(thrown_by<std::logic_error>([&] { world->restore(point); }), "empty"));

    world->save(point);
    const rewind_point copy = point;
    world->with([](counter& game) { game.count = 6; });
    world->save(point);
    const rewind_point moved = std::move(point);
    CHECK(point.empty()); // NOLINT(bugprone-use-after-move)
    world->restore(copy);
    CHECK(world->get().count == 5);
    world->restore(moved);
    CHECK(world->get().count == 6);

    world.emplace(one_mebibyte);
    CHECK(mentions(thrown_by<std::logic_error>([&] { world->restore(copy); }), "another world"));
}

TEST_CASE("restoring runs no destructor, and destroying the world runs those of its present") {
    int cleaned = 0;
    const auto guarded = [](int& count) -> task<> {
        const finally cleanup{[&count] { ++count; }};
        co_await never;
    };
    {
        rewindable<counter> world{one_mebibyte};
        const auto spawn = [&](counter& game) { game.scripts.spawn(guarded(cleaned)); };
        rewind_point one;
        world.with(spawn);
        world.save(one);
        world.with(spawn);
        world.restore(one);
        CHECK(cleaned == 0);
        CHECK(world.get().scripts.size() == 1);
    }
    CHECK(cleaned == 1);
}

TEST_CASE("the game is made from its arguments inside the world") {
    struct alignas(256) titled {
        titled(std::string text, int& calls) : title(std::move(text)) { ++calls; }
        std::string title;
    };
    int calls = 0;
    rewindable<titled> world{std::string{long_text}, calls};
    CHECK(calls == 1);
    CHECK(reinterpret_cast<std::uintptr_t>(&world.get()) % 256 == 0);

    rewind_point start;
    world.save(start);
    world.with([](titled& game) { game.title[0] = '!'; });
    world.restore(start);
    CHECK(world.get().title == long_text);

    for (const std::size_t capacity : {std::size_t{0}, std::size_t{16}, static_cast<std::size_t>(-1)})
        CHECK(mentions(thrown_by<std::invalid_argument>([&] { rewindable<int>{rewind_options{capacity}}; }),
                       "capacity"));
    CHECK_THROWS_AS((rewindable<std::array<char, 5000>>{rewind_options{4096}}), std::bad_alloc);
}

TEST_CASE("with and outside_rewind nest, also between worlds, and give plain values") {
    rewindable<counter> first{one_mebibyte, 1};
    rewindable<counter> second{one_mebibyte, 20};
    std::vector<int> host;
    rewind_point of_second;
    const std::pair<int, int> sums = first.with([&](counter& a) {
        const int inner = first.with([](counter& again) { return again.numbers.emplace_back(again.count); });
        outside_rewind([&] { second.save(of_second); });
        const int other = second.with([&](counter& b) {
            b.numbers.push_back(b.count);
            return outside_rewind([&] {
                host.push_back(300);
                return first.with([](counter& back) { return back.numbers.emplace_back(4000); });
            });
        });
        a.numbers.push_back(50'000);
        return std::pair{inner, other};
    });
    CHECK(sums == std::pair{1, 4000});
    CHECK(first.get().numbers == std::vector{1, 4000, 50'000});
    CHECK(second.get().numbers == std::vector{20});
    CHECK(host == std::vector{300});
    second.restore(of_second);
    CHECK(second.get().numbers.empty());
    CHECK(outside_rewind([] { return 7; }) == 7);
}

TEST_CASE("what a script logs through outside_rewind is not rewound") {
    const auto chatter = [](std::vector<std::string>& lines) -> task<> {
        co_await next_frame;
        const std::string line = long_text;
        outside_rewind([&] { lines.push_back(line); });
    };
    std::vector<std::string> lines;
    rewindable<counter> world{one_mebibyte};
    world.with([&](counter& game) { game.scripts.spawn(chatter(lines)); });
    rewind_point start;
    world.save(start);
    for (int i = 0; i < 50; ++i) {
        tick(world);
        world.restore(start);
    }
    CHECK(lines == std::vector<std::string>(50, long_text));
}

TEST_CASE("a snapshot belongs to the side that takes it") {
    rewindable<brawl> world;
    rewind_point start;
    world.save(start);
    play_to(world, 30);
    const scheduler_snapshot taken = world.get().scripts.snapshot();
    const std::string text = to_string(taken);
    CHECK(world.with([&](brawl& game) { return to_string(game.scripts.snapshot()) == text; }));
    world.restore(start);
    play_to(world, 30, wrong_input);
    CHECK(to_string(taken) == text);
}

TEST_CASE("a history keeps its last records, and going back forgets the newer ones") {
    rewindable<brawl> world;
    rewind_history past{world, 100};
    CHECK(past.size() == 0);
    CHECK_THROWS_AS(past.go_back(0), std::invalid_argument);
    for (std::uint64_t frame = 1; frame <= 300; ++frame) {
        play_to(world, frame);
        past.record();
    }
    CHECK(past.size() == 100);
    CHECK(past.bytes() > world.used());
    CHECK(past.bytes() < 30 * world.used());
    CHECK(mentions(thrown_by<std::invalid_argument>([&] { past.go_back(100); }), "100 records"));

    past.go_back(60);
    CHECK(past.size() == 40);
    CHECK(world.get().frame() == 240);
    CHECK(world.get().hash() == plain_brawl()[240]);
    play_to(world, 400);
    CHECK(world.get().hash() == plain_brawl()[400]);
    past.go_back(0);
    CHECK(world.get().hash() == plain_brawl()[240]);
    past.go_back(39);
    CHECK(world.get().hash() == plain_brawl()[201]);
}

TEST_CASE("a history follows a world that grows, shrinks and is restored from elsewhere") {
    const std::size_t length = GENERATE(1U, 2U, 9U);
    std::mt19937 random{static_cast<std::uint32_t>(length)};
    rewindable<counter> world{one_mebibyte};
    rewind_history past{world, length};
    rewind_point empty;
    world.save(empty);
    std::vector<std::vector<int>> expected;

    for (int step = 0; step < 600; ++step) {
        const std::size_t count = expected.empty() ? 0 : random() % expected.size();
        switch (expected.empty() ? 0 : random() % 8) {
        case 1:
            past.look_back(count);
            REQUIRE(world.get().numbers == expected[expected.size() - 1 - count]);
            break;
        case 2:
            past.go_back(count);
            expected.resize(expected.size() - count);
            REQUIRE(world.get().numbers == expected.back());
            break;
        case 3: world.restore(empty); break;
        default:
            world.with([&](counter& game) {
                game.numbers.resize(1 + random() % (1U << random() % 15), step);
                game.numbers.shrink_to_fit();
                game.numbers[random() % game.numbers.size()] = -step;
            });
            past.record();
            expected.push_back(world.get().numbers);
            if (expected.size() > length) expected.erase(expected.begin());
        }
        REQUIRE(past.size() == expected.size());
        REQUIRE(detail::is_sound(world));
    }
}

TEST_CASE("a history refuses a length of 0, and use after its world or its records are gone") {
    auto world = std::make_unique<rewindable<int>>(one_mebibyte);
    CHECK_THROWS_AS((rewind_history{*world, 0}), std::invalid_argument);
    rewind_history first{*world, 5};
    first.record();
    rewind_history second = std::move(first);
    CHECK(second.size() == 1);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    CHECK(mentions(thrown_by<std::logic_error>([&] { first.record(); }), "moved from"));
    world.reset();
    CHECK(mentions(thrown_by<std::logic_error>([&] { second.go_back(0); }), "destroyed"));
}

TEST_CASE("check_rewind gives the first frame that depends on state outside the world") {
    const auto hash = [](const brawl& game) { return game.hash(); };
    const auto first_bad = [&](std::uint64_t leaky_frame, rewind_check_options options) {
        rewindable<brawl> world;
        std::uint32_t outside = 0;
        const auto play = [&](brawl& game, std::uint64_t frame) {
            game.play(true_input(frame) + (frame == leaky_frame ? 16 * outside++ : 0));
        };
        const std::optional<std::uint64_t> bad = check_rewind(world, play, hash, options);
        if (!bad) CHECK(world.get().hash() == plain_brawl()[options.frames]);
        return bad.value_or(0);
    };
    CHECK(first_bad(42, {}) == 42);
    CHECK(first_bad(1, {.frames = 3, .depth = 100}) == 1);
    CHECK(first_bad(20, {.frames = 20, .depth = 1}) == 20);
    CHECK(first_bad(0, {.frames = 60}) == 0);
    CHECK(first_bad(1, {.frames = 0}) == 0);
    CHECK_THROWS_AS(first_bad(0, {.depth = 0}), std::invalid_argument);
}

// Only libstdc++ lets coframe::rewind_new put exceptions inside the world.
#if defined(__GLIBCXX__) && !defined(__APPLE__) && !defined(__arm__)

TEST_CASE("a user's own exception_ptr survives restores, beside a failure that has not been told") {
    struct archive {
        std::string seen;
        scheduler scripts;
    };
    const auto keeper = [](std::string& seen) -> task<> {
        const std::exception_ptr kept = std::make_exception_ptr(std::range_error{long_text});
        co_await next_frame;
        seen = message_of<std::range_error>(kept);
    };
    rewindable<archive> world{one_mebibyte};
    world.with([&](archive& game) {
        game.scripts.spawn(keeper(game.seen));
        game.scripts.spawn(fail_with(long_text));
    });
    rewind_point point;
    world.save(point);
    for (int i = 0; i < 3; ++i) {
        world.restore(point);
        CHECK(world.get().seen.empty());
        CHECK(mentions(thrown_by<script_error>([&] { tick(world); }), long_text));
        CHECK(world.get().seen == long_text);
    }
}

#endif
