#include "process.hpp"
#include "stage.hpp"

#include <array>
#include <cstdint>

namespace fiber_tests {
namespace {

using namespace coframe;
using this_fiber::wait;

constexpr std::size_t kib = 1024;

// ASan would move large locals off the stack, and these tests are about the stack itself.
#define ON_THE_REAL_STACK __attribute__((noinline, no_sanitize_address))

/// Goes `levels` frames down, writing only to the far end of each.
template <std::size_t FrameSize>
ON_THE_REAL_STACK void descend(std::size_t levels, void (*at_bottom)()) {
    char frame[FrameSize];
    char* volatile lowest = frame;
    *lowest = 1;
    levels > 1 ? descend<FrameSize>(levels - 1, at_bottom) : at_bottom();
    *lowest = 2;
}

constexpr int hit_the_guard = 10, hit_something_else = 11;
std::uintptr_t top_of_stack = 0;

void on_fault(int, siginfo_t* fault, void*) {
    // A stack of 64 KiB has 64 KiB to spare, and then comes its guard of 64 KiB.
    const std::uintptr_t depth = top_of_stack - reinterpret_cast<std::uintptr_t>(fault->si_addr);
    _exit(depth > 120 * kib && depth < 192 * kib ? hit_the_guard : hit_something_else);
}

template <std::size_t FrameSize>
int overflow() {
    static std::array<char, 256 * kib> handler_stack;
    const stack_t alternate{handler_stack.data(), 0, handler_stack.size()};
    sigaltstack(&alternate, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);

    // Neighbours are mapped after the victim, and so lie below it, where a jump over the guard would land.
    release_unused_memory();
    stage s;
    s.spawn_fiber(
        [] {
            wait(next_frame);
            top_of_stack = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
            descend<FrameSize>(1024 * kib / FrameSize, [] {});
        },
        {.stack_size = 64 * kib});
    for (int i = 0; i < 8; ++i) s.spawn_fiber([] { wait(never); }, {.stack_size = 64 * kib});
    s.tick();
    return 0;
}

TEST_CASE("running off a stack hits its guard, however large the frames") {
    CHECK(in_child(overflow<200>) == hit_the_guard);
    CHECK(in_child(overflow<50 * kib>) == hit_the_guard);
#if defined(__x86_64__)
    // Larger than the guard: this needs the stack probes that linking coframe::fiber turns on.
    CHECK(in_child(overflow<250 * kib>) == hit_the_guard);
#endif
}

TEST_CASE("a fiber can use all of its stack_size, and be cancelled down there") {
    stage s;
    s.spawn_fiber([&] {
         const auto local = s.local("default");
         descend<16 * kib>(16, [] { wait(never); });
     }).cancel();
    s.spawn_fiber(
         [&] {
             const auto local = s.local("large");
             descend<1024 * kib>(4, [] { wait(never); });
         },
         {.stack_size = 4096 * kib})
        .cancel();
    CHECK(s.story == lines{"0 ~default", "0 ~large"});
}

} // namespace
} // namespace fiber_tests
