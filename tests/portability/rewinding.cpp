// Rolls a world back on each platform, where operator new and the memory of exceptions differ.

#include "../rewind/brawl.hpp"
#include "../rewind/heist.hpp"
#include "../rewind/platform.hpp"
#include "check.hpp"

#include <coframe/rewind.hpp>

#include <list>
#include <sstream>
#include <stdexcept>

namespace {

constexpr coframe::rewind_options small_world{.capacity = 1 << 20};

template <class Game>
void roll_back_each_frame() {
    const std::vector<std::uint64_t> expected = plain_hashes<Game>(200);
    coframe::rewindable<Game> world{small_world};
    coframe::rewind_history past{world, 8};
    past.record();
    for (std::size_t frame = 1; frame < expected.size(); ++frame) {
        for (std::uint64_t guess = frame; guess < frame + 7; ++guess) {
            world.with([&](Game& game) { game.play(wrong_input(guess)); });
            past.record();
        }
        past.go_back(7);
        world.with([&](Game& game) { game.play(true_input(frame)); });
        past.record();
        check(world.get().hash() == expected[frame],
              "a world that is rolled back plays as a plain game does");
    }
    check(coframe::detail::is_sound(world), "the world's allocator is sound");
}

std::string bill_for(int gold) {
#if defined(__wasm__) || defined(_MSC_VER) // there a static is made wherever it is first used
    const std::string heading = "To be paid before the next market day: ";
#else
    static const std::string heading = "To be paid before the next market day: ";
#endif
    std::ostringstream bill;
    bill << heading << gold;
    return bill.str();
}

void use_a_static_and_a_locale() {
    const std::locale before =
        std::locale::global(std::locale{std::locale::classic(), new std::numpunct<char>});
    coframe::rewindable<std::string> world{small_world};
    coframe::rewind_point start;
    world.save(start);
    world.with([](std::string& text) { text = bill_for(1000); });
    world.restore(start);
    world.with([](std::string& text) { text.assign(5000, '#'); });
    check(bill_for(2000).ends_with("market day: 2000"), "a static and a locale's caches outlast a restore");
    std::locale::global(before);
}

#if COFRAME_HAS_EXCEPTIONS

constexpr std::string_view complaint = "the bridge gave way under the cart, with all the apples on it";

struct cart_error : std::out_of_range {
    cart_error() : std::out_of_range(std::string{complaint}) {}
    std::vector<int> apples = std::vector<int>(100, 7);
};

/// It starts with one failure that has not been told, and one that waits for a paused caller.
struct road {
    road() {
        town.spawn(watch());
        frozen = town.pause();
        scripts.tick();
        scripts.spawn(crash(0));
    }

    static coframe::task<> crash(int after) {
        co_await coframe::frames(after);
        throw cart_error{};
    }

    coframe::task<> watch() {
        try {
            co_await country.run(crash(1));
        } catch (const cart_error& error) {
            saw_it_whole = error.what() == complaint && error.apples.at(99) == 7;
        } catch (const std::out_of_range& error) {
            saw_it_whole = error.what() == complaint && !exceptions_lie_inside;
        }
    }

    bool saw_it_whole = false;
    coframe::scheduler scripts;
    coframe::scope country = scripts.make_scope();
    coframe::scope town = scripts.make_scope();
    coframe::hold frozen;
};

void keep_failures_through_restores() {
    coframe::rewindable<road> world{small_world};
    coframe::rewind_point start;
    world.save(start);
    for (int i = 0; i < 3; ++i) {
        world.restore(start);
        check(!world.get().saw_it_whole, "the paused caller has not run");
        bool was_told = false;
        try {
            world.with([](road& game) {
                game.frozen.release();
                game.scripts.tick();
            });
        } catch (const coframe::script_error& error) {
            was_told = std::string_view{error.what()}.find(complaint) != std::string::npos;
        }
        check(was_told, "the failure that had not been told is thrown");
        check(world.get().saw_it_whole, "the paused caller gets its failure, with its type");
    }

    bool was_full = false;
    try {
        world.with([](road&) {
            for (std::list<int> litter;;) litter.push_back(0);
        });
    } catch (const std::bad_alloc&) {
        was_full = true;
    }
    check(was_full, "a full world throws std::bad_alloc");
}

#endif

} // namespace

int main() {
    roll_back_each_frame<brawl>();
    roll_back_each_frame<heist>();
    use_a_static_and_a_locale();
#if COFRAME_HAS_EXCEPTIONS
    keep_failures_through_restores();
#endif
    std::cout << "Rewinding works.\n";
}
