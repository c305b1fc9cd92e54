#include "process.hpp"
#include "stage.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <stdexcept>

namespace fiber_tests {
namespace {

using namespace coframe;
using this_fiber::wait;

constexpr std::size_t mib = std::size_t{1} << 20;

bool is_mapped(void* address) {
    const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    unsigned char resident = 0;
    return mincore(static_cast<char*>(address) - reinterpret_cast<std::uintptr_t>(address) % page, 1,
                   &resident) == 0;
}

/// Runs `count` fibers side by side to their end, and gives an address on the stack of each.
std::set<void*> stacks_of(int count, fiber_options options = {}) {
    stage s;
    std::set<void*> stacks;
    for (int i = 0; i < count; ++i)
        s.spawn_fiber([&] { stacks.insert(__builtin_frame_address(0)), wait(next_frame); }, options);
    s.tick();
    return stacks;
}

/// Starts fibers until one fails. Gives 0 if that was with a clear error and the others went on.
int exhaust(std::size_t stack_size) {
    stage s;
    std::string message;
    s.scripts.on_error([&](const script_failure& failure) {
        try {
            std::rethrow_exception(failure.error);
        } catch (const std::length_error& error) {
            message = error.what();
        }
    });
    int started = 0, finished = 0;
    const auto start = [&](std::size_t bytes) {
        return s.spawn_fiber([&] { ++started, wait(frames(2)), ++finished; }, {.stack_size = bytes}).state();
    };
    while (start(stack_size) == script_state::running)
        if (started > 100) return 1;
    if (message.find("can be mapped for the fiber") == std::string::npos) return 2;
    s.tick(2);
    if (started < 2 || finished != started) return 3;
    // There is room for another size only if the spare stacks make way.
    return start(2 * stack_size) == script_state::running ? 0 : 4;
}

TEST_CASE("stacks are used again, until release_unused_memory gives them back") {
    release_unused_memory();
    const std::set<void*> stacks = stacks_of(20);
    CHECK(stacks.size() == 20);
    CHECK(std::ranges::all_of(stacks, is_mapped));
    CHECK(stacks_of(20) == stacks);
    release_unused_memory();
    CHECK(std::ranges::none_of(stacks, is_mapped));
}

TEST_CASE("when address space runs out, that fiber fails and the others go on") {
    CHECK(in_child([] {
              release_unused_memory();
              const rlim_t bytes = mapped_bytes() + 1000 * mib;
              const rlimit limit{bytes, bytes};
              return setrlimit(RLIMIT_AS, &limit) == 0 ? exhaust(256 * mib) : 5;
          }) == 0);
}

// The sanitizers map and allocate for each fiber themselves.
#if !defined(FIBER_TESTS_SANITIZED)

TEST_CASE("when mappings run out, that fiber fails and the others go on") {
    std::size_t most_mappings = 0;
    std::ifstream{"/proc/sys/vm/max_map_count"} >> most_mappings;
    if (most_mappings > 2'000'000) {
        WARN("this system allows too many mappings to use them up");
        return;
    }

    CHECK(in_child([&] {
              release_unused_memory();
              const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
              const std::size_t bytes = (most_mappings + 2) * page;
              auto* stripes =
                  static_cast<char*>(mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0));
              for (char* next = stripes; mprotect(next, page, PROT_READ) == 0;) next += 2 * page;
              munmap(stripes, 20 * page);
              return exhaust(mib);
          }) == 0);
}

TEST_CASE("spare stacks that go unused are given back, and busy ones are kept") {
    release_unused_memory();
    const std::set<void*> burst = stacks_of(10, {.stack_size = mib});
    const std::set<void*> busy = stacks_of(1);
    stage s;
    for (int i = 0; i < 65'000; ++i) s.spawn_fiber([] {});
    CHECK(std::ranges::all_of(burst, is_mapped));
    for (int i = 0; i < 1000; ++i) s.spawn_fiber([] {});
    CHECK(std::ranges::none_of(burst, is_mapped));
    CHECK(stacks_of(1) == busy);
}

TEST_CASE("no more than 16,384 spare stacks are kept") {
    const std::set<void*> stacks = stacks_of(16'400, {.stack_size = 16 * 1024});
    CHECK(std::ranges::count_if(stacks, is_mapped) == 16'384);
    release_unused_memory();
}

#endif

} // namespace
} // namespace fiber_tests
