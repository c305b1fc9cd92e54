// These tests run twice: with coframe::rewind_new, and with a program's own operators, which leave exceptions
// outside the world as libc++ does.

#include "platform.hpp"
#include "worlds.hpp"

#include <algorithm>
#include <list>
#include <system_error>

namespace {

/// It counts how many are alive, since some runtimes copy exceptions.
struct cart_error : std::out_of_range {
    explicit cart_error(int& count) : std::out_of_range(long_text), alive(&++count) {}
    cart_error(const cart_error& other)
        : std::out_of_range(other), apples(other.apples), alive(&++*other.alive) {}
    ~cart_error() override { --*alive; }

    std::vector<int> apples = std::vector<int>(100, 7);
    int* alive;
};

struct road {
    task<> crash() {
        co_await next_frame;
        throw cart_error{alive};
    }

    task<> watch(task<> work) {
        try {
            co_await std::move(work);
        } catch (const cart_error& error) {
            seen = error.what() + std::to_string(error.apples.at(99));
            ++caught;
        } catch (const std::out_of_range& error) {
            seen = error.what();
        }
    }

    /// Overwrites whatever has been freed.
    void churn() {
        std::vector<std::string> litter;
        for (std::size_t size = 16; size < 700; size += 8) litter.emplace_back(size, '#');
    }

    int alive = 0;
    int caught = 0;
    std::string seen;
    scheduler scripts;
    scope town = scripts.make_scope();
    hold frozen;
    script_handle<> cart;
    std::vector<script_handle<>> carts;
    std::list<int> ballast;
};

const std::string whole_sight = long_text + std::string{"7"};

/// Three times: restores the world as it is now, and expects `play` to give the same.
template <class Play>
void check_three_times(rewindable<road>& world, Play play, const std::string& expected) {
    rewind_point point;
    rewind_history past{world, 2};
    world.save(point);
    past.record();
    for (int i = 0; i < 3; ++i) {
        CHECK(play() == expected);
        world.with([](road& game) {
            game.cart = {};
            game.churn();
        });
        if (i == 1) past.record();
        i == 1 ? past.go_back(1) : world.restore(point);
    }
    CHECK(play() == expected);
}

template <class Error>
bool is_exactly(const std::function<void()>& call, std::string_view message) {
    try {
        call();
    } catch (const std::exception& error) {
        return typeid(error) == typeid(Error) && mentions(error.what(), message);
    }
    return false;
}

/// Throws it out of with(), of a constructor, and of outside_rewind on the way out of with().
template <class Expected, class Make>
void check_crossing(Make make, std::string_view message = long_text) {
    struct stillborn {
        explicit stillborn(const std::function<void()>& action) { action(); }
    };
    // NOLINTNEXTLINE(misc-throw-by-value-catch-by-reference): users throw string literals too
    const std::function<void()> fail = [&] { throw make(); };
    rewindable<int> world{one_mebibyte};
    CHECK(is_exactly<Expected>([&] { world.with([&](int&) { fail(); }); }, message));
    CHECK(is_exactly<Expected>([&] { world.with([&](int&) { outside_rewind(fail); }); }, message));
    CHECK(is_exactly<Expected>([&] { rewindable<stillborn>{one_mebibyte, fail}; }, message));
}

template <class... Errors>
void check_standard_crossings() {
    (check_crossing<Errors>([] { return Errors{long_text}; }), ...);
}

} // namespace

TEST_CASE("the host may restore in its catch, and then read the error") {
    rewindable<road> world{one_mebibyte};
    world.with([](road& game) { game.scripts.spawn("the cart", game.crash()); });
    rewind_point start;
    world.save(start);
    for (int i = 0; i < 3; ++i) {
        try {
            tick(world);
            FAIL("the tick did not throw");
        } catch (const script_error& error) {
            world.restore(start);
            world.with([](road& game) { game.churn(); });
            REQUIRE(error.failures().size() == 1);
            const script_failure& failure = error.failures().front();
            CHECK(mentions(error.what(), long_text));
            CHECK(failure.name == "the cart");
            CHECK(failure.frame == 1);
            CHECK(failure.stack.at(0).function == "crash");
            CHECK(message_of<std::out_of_range>(failure.error) == long_text);
        }
    }
}

TEST_CASE("an exception that crosses the border keeps its standard type, or gets the nearest") {
    check_standard_crossings<std::logic_error, std::domain_error, std::invalid_argument, std::length_error,
                             std::out_of_range, std::runtime_error, std::range_error, std::overflow_error,
                             std::underflow_error>();
    int alive = 0;
    check_crossing<std::out_of_range>([&] { return cart_error{alive}; });
    CHECK(alive == 0);
    check_crossing<std::bad_alloc>([] { return std::bad_array_new_length{}; }, "");
    check_crossing<std::runtime_error>([] { return std::system_error{{}, long_text}; });
    check_crossing<std::runtime_error>([] { return std::bad_cast{}; }, std::bad_cast{}.what());
    check_crossing<std::runtime_error>([] { return std::string{long_text}; });
    check_crossing<std::runtime_error>([] { return long_text; });
    check_crossing<std::runtime_error>([] { return 42; }, "not a std::exception");
}

TEST_CASE("a failure that has not been told survives restores") {
    rewindable<road> world{one_mebibyte};
    world.with([](road& game) {
        game.scripts.spawn([]() -> task<> {
            outside_rewind([] { throw std::length_error{long_text}; });
            co_return;
        });
    });
    const auto told = [&] {
        try {
            tick(world);
        } catch (const script_error& error) {
            return message_of<std::length_error>(error.failures().at(0).error);
        }
        return std::string{"nothing"};
    };
    check_three_times(world, told, long_text);
}

TEST_CASE("a failure that waits for a paused caller survives restores, with its type") {
    rewindable<road> world{one_mebibyte};
    const auto elsewhere = [](road& game) -> task<> {
        const scope side = game.scripts.make_scope();
        co_await side.run(game.crash());
    };
    world.with([&](road& game) {
        game.town.spawn(game.watch(elsewhere(game)));
        game.frozen = game.town.pause();
    });
    tick(world, 2);
    REQUIRE(world.get().seen.empty());
    const auto resumed = [&] {
        world.with([](road& game) { game.frozen.release(); });
        tick(world);
        return world.get().seen;
    };
    check_three_times(world, resumed, exceptions_lie_inside ? whole_sight : long_text);
}

TEST_CASE("a failure has its own type until with ends, also from another script") {
    rewindable<road> world{one_mebibyte};
    const auto elsewhere = [](road& game) -> task<> { co_await game.town.run(game.crash()); };
    world.with([&](road& game) { game.scripts.spawn(game.watch(elsewhere(game))); });
    check_three_times(world, [&] { return tick(world, 2), world.get().seen; }, whole_sight);
}

TEST_CASE("a failure in a handle survives restores, and can be read from outside") {
    rewindable<road> world{one_mebibyte};
    world.with([&](road& game) {
        game.scripts.on_error([](const script_failure&) {});
        game.cart = game.scripts.spawn(game.crash());
    });
    tick(world, 2);
    CHECK(world.get().alive == (exceptions_lie_inside ? 1 : 0));
    const auto looked = [&] {
        world.with([](road& game) { game.seen = message_of<std::out_of_range>(game.cart.error()); });
        return world.get().seen + message_of<std::out_of_range>(world.get().cart.error());
    };
    check_three_times(world, looked, std::string{long_text} + long_text);
}

TEST_CASE("an outcome's failure survives restores, which are refused without rewind_runtime.hpp") {
    rewindable<road> world{one_mebibyte};
    const auto look_later = [](road& game) -> task<> {
        const task_outcome<> outcome = co_await outcome_of(game.crash());
        co_await frames(2);
        game.seen = message_of<std::out_of_range>(outcome.error);
    };
    world.with([&](road& game) { game.scripts.spawn(look_later(game)); });
    tick(world, 2);
    if (exceptions_lie_inside || !std::is_same_v<decltype(task_outcome<>::error), std::exception_ptr>)
        check_three_times(world, [&] { return tick(world), world.get().seen; }, long_text);
    else
        CHECK(mentions(thrown_by<std::logic_error>([&] { do_and_undo(world, &road::churn); }), "would lose"));
}

TEST_CASE("more failures than a full world has room for are all kept, and all told") {
    rewindable<road> world{rewind_options{.capacity = 400'000}};
    std::vector<script_handle<>>& carts = *world.with([](road& game) {
        game.scripts.on_error([&game](const script_failure&) { ++game.caught; });
        for (int i = 0; i < 200; ++i) game.carts.push_back(game.scripts.spawn("cart", game.crash()));
        try {
            for (;;) game.ballast.push_back(1);
        } catch (const std::bad_alloc&) {
            return &game.carts;
        }
    });
    tick(world);
    const auto count_failed = [&] {
        const auto has_error = [](const script_handle<>& cart) { return cart.error() != nullptr; };
        return std::count_if(carts.begin(), carts.end(), has_error);
    };
    for (int i = 0; i < 3; ++i) {
        CHECK(world.get().caught == 200);
        CHECK(count_failed() == 200);
        rewind_point full;
        world.save(full);
        world.with([](road& game) { game.carts.clear(); });
        world.restore(full);
    }
}

TEST_CASE("a failure that was thrown in a full world survives restores") {
    rewindable<road> world{rewind_options{.capacity = 200'000}};
    const auto glutton = []() -> task<> {
        std::list<int> meals;
        for (;;) meals.push_back(1);
        co_return;
    };
    world.with([&](road& game) { game.scripts.spawn(glutton); });
    const auto told = [&] { return thrown_by<script_error>([&] { tick(world); }); };
    rewind_point point;
    world.save(point);
    const std::string first = told();
    CHECK(mentions(first, std::bad_alloc{}.what()));
    world.restore(point);
    check_three_times(world, told, first);
}

TEST_CASE(
    "exceptions that scripts catch are destroyed, and do not fill a world that is saved in each frame") {
    rewindable<road> world{one_mebibyte};
    rewind_point point;
    std::size_t early = 0;
    for (int frame = 1; frame <= 500; ++frame) {
        world.with([](road& game) { game.scripts.spawn(game.watch(game.crash())); });
        tick(world);
        world.save(point);
        if (frame == 10) early = world.used();
    }
    CHECK(world.get().caught == 500);
    CHECK(world.get().alive == 0);
    CHECK(world.used() <= early + 2000);
}

// Algorithms such as std::stable_sort ask for their buffer in this way, and can do without it.
TEST_CASE("the nothrow operator new gives null in a full world, and the world's memory otherwise") {
    rewindable<int> world{one_mebibyte};
    const auto used_with = [&](std::size_t size) {
        return world.with([&](int&) {
            void* buffer = ::operator new(size, std::nothrow);
            const std::size_t used = buffer ? world.used() : 0;
            ::operator delete(buffer);
            return used;
        });
    };
    CHECK(used_with(2'000'000) == 0);
    CHECK(used_with(500'000) > 500'000);
}
