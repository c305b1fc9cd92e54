#include "worlds.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <random>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif
#endif

namespace {

struct hoard {
    std::vector<std::unique_ptr<char[]>> blocks;
    scheduler scripts;
};

void fill_up(hoard& game, std::size_t size) {
    for (;;) game.blocks.push_back(std::make_unique<char[]>(size));
}

task<> nap(int count) {
    co_await frames(count);
}

/// Blocks of both allocators' kinds, each filled with a byte of its own.
class block_set {
public:
    block_set() = default;
    block_set(const block_set&) = delete;
    ~block_set() {
        for (block& each : blocks_) free(each);
    }

    void change(std::mt19937& random) {
        block& chosen = blocks_[random() % blocks_.size()];
        const bool was_in_use = chosen.start != nullptr;
        free(chosen);
        if (was_in_use && random() % 2 == 0) return;
        const bool is_pooled = random() % 3 == 0;
        const std::size_t size = (is_pooled ? 1 : 0) + random() % (1U << random() % 15);
        const std::size_t alignment = is_pooled ? 64 : 1U << random() % 10;
        try {
            void* start = is_pooled ? detail::allocate(size) : rewind_allocate(size, alignment);
            chosen = {static_cast<char*>(start), size, alignment, static_cast<char>(random()), is_pooled};
            std::fill_n(chosen.start, size, chosen.filling);
        } catch (const std::bad_alloc&) {
            ++refusals;
        }
    }

    [[nodiscard]] bool is_whole() const {
        return std::all_of(blocks_.begin(), blocks_.end(), [](const block& each) {
            return reinterpret_cast<std::uintptr_t>(each.start) % each.alignment == 0 &&
                   std::string_view{each.start, each.size}.find_first_not_of(each.filling) ==
                       std::string::npos;
        });
    }

    int refusals = 0;

private:
    struct block {
        char* start = nullptr;
        std::size_t size = 0;
        std::size_t alignment = 1;
        char filling = 0;
        bool is_pooled = false;
    };

    static void free(block& gone) {
        gone.is_pooled ? detail::deallocate(gone.start, gone.size) : ::operator delete(gone.start);
        gone = {};
    }

    std::array<block, 200> blocks_;
};

} // namespace

TEST_CASE("blocks of any size and alignment stay whole through frees, a full world and restores") {
    const std::size_t capacity = GENERATE(100'000U, 1'000'000U);
    std::mt19937 random{static_cast<std::uint32_t>(capacity)};
    rewindable<block_set> world{rewind_options{capacity}};
    std::array<rewind_point, 4> points;
    for (rewind_point& point : points) world.save(point);
    int refusals = 0;
    for (int round = 0; round < 300; ++round) {
        refusals += world.with([&](block_set& set) {
            for (int i = 0; i < 150; ++i) set.change(random);
            return std::exchange(set.refusals, 0);
        });
        rewind_point& point = points[random() % points.size()];
        random() % 3 == 0 ? world.restore(point) : world.save(point);
        REQUIRE(world.get().is_whole());
        REQUIRE(detail::is_sound(world));
        REQUIRE(world.used() <= capacity);
    }
    CHECK((refusals > 0) == (capacity == 100'000));
}

TEST_CASE("a full world fails that allocation and nothing else") {
    rewindable<hoard> world{one_mebibyte};
    world.with([](hoard& game) { game.scripts.spawn(nap(2)); });
    rewind_point roomy;
    world.save(roomy);

    CHECK_THROWS_AS(world.with([](hoard& game) { fill_up(game, 1000); }), std::bad_alloc);
    CHECK(world.used() > 1'000'000);
    CHECK_THROWS_AS(world.with([](hoard& game) {
        for (;;) game.scripts.spawn(nap(1));
    }),
                    std::bad_alloc);
    CHECK(
        world.with([](hoard&) { return std::unique_ptr<char[]>{new (std::nothrow) char[5000]} == nullptr; }));
    CHECK_THROWS_AS(world.with([](hoard&) { return rewind_allocate(static_cast<std::size_t>(-1), 16); }),
                    std::bad_alloc);
    tick(world, 2);
    CHECK(world.get().scripts.size() == 0);

    world.restore(roomy);
    world.with([](hoard& game) { game.blocks.push_back(std::make_unique<char[]>(900'000)); });
    CHECK(world.get().scripts.size() == 1);
}

TEST_CASE("memory that was freed at one size serves any other") {
    rewindable<hoard> world{one_mebibyte};
    world.with([](hoard& game) {
        game.blocks.reserve(20'000);
        for (std::size_t size = 48; size < 700'000; size += size / 3) {
            for (std::size_t total = size; total < 700'000; total += size)
                game.blocks.push_back(std::make_unique<char[]>(size));
            game.blocks.clear();
        }
        for (int i = 0; i < 1000; ++i) game.scripts.spawn(nap(1));
        game.scripts.tick();
        for (int i = 0; i < 100; ++i) game.blocks.push_back(std::make_unique<char[]>(5000));
    });
    CHECK(detail::is_sound(world));
}

TEST_CASE("a world shrinks when most of it has been freed") {
    rewindable<hoard> world;
    const std::size_t at_first = world.used();
    const auto flood = [](hoard& game) {
        for (int i = 0; i < 10'000; ++i) game.blocks.push_back(std::make_unique<char[]>(100));
    };
    world.with(flood);
    CHECK(world.used() > at_first + 1'000'000);
    world.with([](hoard& game) { game.blocks = std::vector<std::unique_ptr<char[]>>{}; });
    CHECK(world.used() < at_first + 1000);

    world.with([&](hoard& game) {
        flood(game);
        game.blocks = std::vector<std::unique_ptr<char[]>>{};
        release_unused_memory();
    });
    CHECK(world.used() < at_first + 1000);
}

TEST_CASE("a save leaves out what a burst of short scripts has freed, whatever lies beyond it") {
    rewindable<hoard> world;
    rewind_history past{world, 200};
    world.with([](hoard& game) { game.scripts.spawn(nap(1000)); });
    past.record();
    world.with([](hoard& game) {
        for (int i = 0; i < 10'000; ++i) game.scripts.spawn(nap(5));
        game.blocks.push_back(std::make_unique<char[]>(100));
        game.blocks[0][99] = 'z';
    });
    const std::size_t peak = world.used();
    std::vector<std::size_t> sizes;
    for (int frame = 0; frame < 70; ++frame) {
        past.record();
        sizes.push_back(world.used());
        tick(world);
    }
    CHECK(world.used() < peak / 10);

    rewind_point calm;
    world.save(calm);
    for (const std::size_t frame : {0U, 69U, 4U, 6U}) {
        past.look_back(69 - frame);
        CHECK(world.used() == sizes[frame]);
        CHECK(world.get().scripts.size() == (frame < 5 ? 10'001 : 1));
        CHECK(detail::is_sound(world));
    }
    past.go_back(70);
    world.restore(calm);
    CHECK(world.get().blocks.at(0)[99] == 'z');
    tick(world, 930);
    CHECK(world.get().scripts.size() == 0);
}

TEST_CASE("a history gives back each record of a world whose gaps come and go") {
    std::mt19937 random{7};
    using shelf = std::array<std::vector<std::uint32_t>, 12>;
    rewindable<shelf> world{one_mebibyte};
    rewind_history past{world, 1000};
    std::vector<shelf> expected;
    for (int round = 0; round < 150; ++round) {
        world.with([&](shelf& game) {
            const std::size_t count = random() % 3 == 0 ? 0 : random() % 9000;
            game[random() % game.size()] = std::vector(count, static_cast<std::uint32_t>(random()));
        });
        past.record();
        expected.push_back(world.get());
        if (random() % 4 != 0) continue;
        const std::size_t back = random() % std::min<std::size_t>(past.size(), 6);
        past.go_back(back);
        expected.resize(expected.size() - back);
        REQUIRE((world.get() == expected.back()));
        REQUIRE(detail::is_sound(world));
    }
}

TEST_CASE("rewind_malloc and its kin use the world inside one, and the C heap outside") {
    void* outer = rewind_realloc(rewind_malloc(10), 100'000);
    rewindable<char*> world{one_mebibyte, nullptr};
    rewind_free(rewind_realloc(outer, 5));
    const auto resize = [&](std::size_t size) {
        return world.with([&](char*& text) {
            void* moved = rewind_realloc(text, size);
            if (moved || size == 0) text = static_cast<char*>(moved);
            return moved != nullptr;
        });
    };
    REQUIRE(resize(6));
    world.with([](char*& text) { std::copy_n("apple", 6, text); });
    rewind_point start;
    world.save(start);
    for (const std::size_t size : {16U, 17U, 900'000U, 899'000U, 400'000U, 6U}) {
        CHECK(resize(size));
        world.with([&](char*& text) { text[size - 1] = 0; });
        CHECK_FALSE(resize(2'000'000));
        CHECK(world.get() == std::string_view{"apple"});
    }
    world.with([](char*& text) { text[0] = 'A'; });
    world.restore(start);
    CHECK(world.get() == std::string_view{"apple"});
    CHECK_FALSE(resize(0));
    CHECK(detail::is_sound(world));
}

TEST_CASE("a sleeping script takes under 600 bytes of its world") {
    rewindable<hoard> world;
    world.with([](hoard& game) {
        for (int i = 0; i < 1000; ++i) game.scripts.spawn(nap(1 + i % 600));
    });
    CHECK(world.used() < 600'000);
}

TEST_CASE("rewind_allocate and rewind_deallocate leave memory outside a world alone") {
    rewindable<int> world{one_mebibyte};
    int local = 0;
    CHECK(rewind_allocate(8, 8) == nullptr);
    CHECK_FALSE(rewind_deallocate(&local));
    CHECK(world.with([](int&) { return rewind_deallocate(rewind_allocate(0, std::align_val_t{4096})); }));
    CHECK_FALSE(world.with([](int&) { return rewind_deallocate(nullptr); }));
    CHECK_THROWS_AS(world.with([](int&) { return rewind_allocate(8, 24); }), std::invalid_argument);
}

#ifdef ASAN_POISON_MEMORY_REGION
TEST_CASE("free blocks of a world are poisoned, and a restore brings their state back") {
    const std::size_t size = GENERATE(40U, 5000U);
    rewindable<hoard> world{one_mebibyte};
    std::array<rewind_point, 3> points;
    world.save(points[0]);
    const char* block = world.with([&](hoard& game) {
        game.blocks.resize(2);
        for (auto& each : game.blocks) each = std::make_unique<char[]>(size);
        return game.blocks[0].get();
    });
    world.save(points[1]);
    world.with([](hoard& game) { game.blocks[0].reset(); });
    CHECK(__asan_address_is_poisoned(block));
    world.save(points[2]);
    CHECK(__asan_address_is_poisoned(block));
    for (const std::size_t i : {1U, 0U, 2U, 1U}) {
        world.restore(points[i]);
        CHECK((__asan_address_is_poisoned(block + size - 1) != 0) == (i != 1));
    }
}
#endif
