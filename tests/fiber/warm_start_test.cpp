#include "allocations/counters.hpp"
#include "process.hpp"
#include "stage.hpp"

#include <sys/syscall.h>

namespace {

int mappings_made = 0;

} // namespace

// A sanitizer has to see each mapping itself.
#if !defined(FIBER_TESTS_SANITIZED) && defined(__LP64__)
#define COUNTS_MAPPINGS
extern "C" void* mmap(void* at, std::size_t bytes, int access, int flags, int file, off_t offset) noexcept {
    ++mappings_made;
    return reinterpret_cast<void*>(syscall(SYS_mmap, at, bytes, access, flags, file, offset));
}
#endif

namespace fiber_tests {
namespace {

using namespace coframe;
using this_fiber::wait;

TEST_CASE("once warm, starting, resuming and ending fibers maps and allocates nothing") {
    scheduler scripts;
    int finished = 0;
    const auto play = [&] {
        for (int frame = 0; frame < 10; ++frame) {
            for (int i = 0; i < 50; ++i) {
                scripts.spawn(fiber([&] {
                    wait(next_frame);
                    finished += wait(fiber([] { return wait(frames(2)), 1; }, {.stack_size = 20'000}));
                }));
            }
            scripts.tick();
        }
        while (scripts.size() > 0) scripts.tick();
    };
    const auto allocations = [] { return global_allocations() + host_memory.allocations; };

    const std::size_t when_cold = allocations();
    play();
    const std::size_t when_warm = allocations();
    [[maybe_unused]] const int mapped_when_cold = std::exchange(mappings_made, 0);
    for (int lap = 0; lap < 5; ++lap) play();
    const std::size_t at_the_end = allocations();

    CHECK(finished == 3000);
    CHECK(when_warm > when_cold);
    CHECK(at_the_end == when_warm);
#if defined(COUNTS_MAPPINGS)
    CHECK(mapped_when_cold >= 250);
    CHECK(mappings_made == 0);
#endif
}

} // namespace
} // namespace fiber_tests
