// Statics, locales and other things of the standard library that ordinary code uses without a thought.

#include "worlds.hpp"

#include <atomic>
#include <iomanip>
#include <map>
#include <regex>
#include <sstream>
#include <thread>

#if defined(__GLIBC__) && defined(__GLIBCXX__)
#include <pthread.h>
#endif

namespace {

/// Groups digits, so that its use shows.
struct thousands : std::numpunct<char> {
    explicit thousands(bool& is_gone) : gone(is_gone) {}
    ~thousands() override { gone = true; }
    std::string do_grouping() const override { return "\3"; }
    bool& gone;
};

/// Sets the global locale while it lives.
class grouping_locale {
public:
    explicit grouping_locale(bool& is_gone)
        : before_(std::locale::global(std::locale{std::locale::classic(), new thousands{is_gone}})) {}
    grouping_locale(const grouping_locale&) = delete;
    ~grouping_locale() { std::locale::global(before_); }

private:
    std::locale before_;
};

[[maybe_unused]] std::string shown(int number) {
    std::ostringstream stream;
    stream << number;
    return stream.str();
}

} // namespace

#if defined(__GXX_ABI_VERSION) && !defined(_MSC_VER) && !defined(__wasm__)

TEST_CASE("a static table that is first used inside a world outlasts a restore, and the world") {
    const auto price = [](const std::string& item) {
        static const std::map<std::string, int> table{{"potion", 5}, {long_text, 7}};
        return table.at(item);
    };
    {
        rewindable<inn> world{one_mebibyte};
        do_and_undo(world, [&](inn& game) { game.gold += price("potion"); });
        CHECK(world.with([&](inn&) { return price(long_text); }) == 7);
    }
    CHECK(price(long_text) == 7);
}

TEST_CASE("a static that is made inside another's is outside too, and then the thread is inside again") {
    const auto title = []() -> const std::string& {
        static const std::string outer = [] {
            static const std::string inner = long_text;
            return inner + "!";
        }();
        return outer;
    };
    rewindable<inn> world{one_mebibyte};
    do_and_undo(world, [&](inn& game) { game.name = title() + title(); });
    CHECK(title() == long_text + std::string{"!"});
    CHECK(world.get().name == long_text);
}

TEST_CASE("a static's initializer may visit a world, and meet another static there") {
    rewindable<inn> first{one_mebibyte}, second{one_mebibyte};
    const auto inner = [](inn& game) {
        static const std::string name = long_text + std::string{"?"};
        game.name = name;
    };
    do_and_undo(first, [&](inn& game) {
        static const bool has_visited = (second.with(inner), true);
        game.name.append(100, has_visited ? '.' : '!');
    });
    do_and_undo(second, inner);
    CHECK(second.get().name.back() == '?');
}

TEST_CASE("a static that throws is tried again, and its failure can be caught or kept") {
    int tries = 0;
    const auto broken = [&] {
        static const std::string value = ++tries < 3 ? throw std::length_error{long_text} : long_text;
        return value.size();
    };
    rewindable<inn> world{one_mebibyte};
    do_and_undo(world, [&](inn& game) {
        try {
            broken();
        } catch (const std::length_error& error) {
            game.name = error.what();
        }
    });
    world.with([&](inn& game) {
        game.scripts.on_error([](const script_failure&) {});
        game.errand = game.scripts.spawn([&]() -> task<> {
            broken();
            co_return;
        });
    });
    for (int i = 0; i < 3; ++i) do_and_undo(world, [](inn& game) { game.errand = {}; });
    CHECK(message_of<std::length_error>(world.get().errand.error()) == long_text);
    do_and_undo(world, [&](inn&) { broken(); });
    CHECK(tries == 3);
}

TEST_CASE("threads that meet at a static, each in its world, make it once") {
    std::atomic<int> arrived = 0, made = 0, saw_it_whole = 0;
    const auto visit = [&] {
        rewindable<inn> world{one_mebibyte};
        do_and_undo(world, [&](inn&) {
            ++arrived;
            static const std::string text = [&] {
                while (arrived != 3) std::this_thread::yield();
                ++made;
                return long_text;
            }();
            if (text == long_text) ++saw_it_whole;
        });
    };
    std::thread one{visit}, two{visit};
    visit();
    one.join();
    two.join();
    CHECK(made == 1);
    CHECK(saw_it_whole == 3);
}

TEST_CASE("a static regular expression works inside a world and out") {
    const auto count_in = [](const std::string& text) {
        static const std::regex order{"([[:digit:]]+) (apples|pears)"};
        std::smatch match;
        return std::regex_search(text, match, order) ? std::stoi(match[1]) : 0;
    };
    rewindable<inn> world{one_mebibyte};
    for (int i = 0; i < 2; ++i)
        do_and_undo(world, [&](inn& game) { game.gold += count_in("take 12 pears"); });
    CHECK(world.with([&](inn&) { return count_in("some 7 apples"); }) == 7);
    CHECK(count_in("and 300 apples") == 300);
}

#endif

#if !defined(_MSC_VER)

TEST_CASE("streams inside a world use the global locale, whether it was set before the world or after") {
    const bool is_set_first = GENERATE(true, false);
    static bool is_gone = false;
    std::optional<grouping_locale> locale;
    if (is_set_first) locale.emplace(is_gone);
    rewindable<inn> world{one_mebibyte};
    if (!is_set_first) locale.emplace(is_gone);
    do_and_undo(world, [](inn& game) {
        std::wostringstream wide;
        std::ostringstream money;
        wide << 1000 << std::put_money(5.0L);
        money << std::put_money(5.0L, true) << std::put_money(5.0L);
        game.name = shown(1000);
    });
    CHECK(world.with([](inn&) { return shown(1000) == "1,000"; }));
    CHECK(shown(123'456) == "123,456");
}

TEST_CASE("a stream that lives across a wait can be brought back any number of times") {
    static bool is_gone = false;
    const grouping_locale locale{is_gone};
    rewindable<inn> world{one_mebibyte};
    world.with([](inn& game) {
        game.scripts.spawn([&game]() -> task<> {
            std::ostringstream bill;
            bill << 1000 << " for " << long_text;
            co_await next_frame;
            bill << ' ' << 2000;
            game.name = bill.str();
        });
    });
    for (int i = 0; i < 50; ++i) do_and_undo(world, [](inn& game) { game.scripts.tick(); });
    tick(world);
    CHECK(world.get().name == "1,000 for " + std::string{long_text} + " 2,000");
    CHECK_FALSE(is_gone);
}

#endif

#if defined(__GLIBC__) && defined(__GLIBCXX__)
TEST_CASE("a thread may exit within with, and leaves the world at rest") {
    rewindable<inn> world{one_mebibyte};
    rewind_point start;
    world.save(start);
    bool went_on = false;
    std::thread{[&] {
        world.with([](inn& game) {
            const std::string local = long_text;
            game.gold = 5;
            outside_rewind([] { pthread_exit(nullptr); });
        });
        went_on = true;
    }}.join();
    CHECK_FALSE(went_on);
    CHECK(world.get().gold == 5);
    world.restore(start);
    CHECK(world.get().gold == 0);
}
#endif
