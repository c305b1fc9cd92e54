#include "allocations/counters.hpp"
#include "scene.hpp"
#include "support/catch.hpp"

#include <set>

namespace {

/// Plays the scene, and checks what must hold whatever has failed in it.
outcome play_and_check(fuse& fault) {
    const std::size_t blocks_before = global_blocks_out();
    refuse_allocation = [] { return allocations.blows(); };
    const outcome seen = play_scene(fault);
    const std::size_t blocks_after = global_blocks_out();
    REQUIRE(blocks_after == blocks_before);
    REQUIRE(host_memory.bytes_out == 0);
    REQUIRE(seen.values_alive == 0);
    REQUIRE(seen.other_errors == 0);
    REQUIRE(seen.bystander_kept_time);
    REQUIRE(seen.went_on);
    return seen;
}

} // namespace

TEST_CASE("With no fault, every errand of the scene is done") {
    fuse unused;
    const outcome seen = play_and_check(unused);
    CHECK(seen.errands_done == errands);
    CHECK(seen.injected_seen + seen.bad_allocs_seen == 0);
}

// With no handler and no memory to keep them in, failures are printed, so this test is noisy.
TEST_CASE("Whichever allocation fails, alone or with all after it, nothing leaks and the scheduler goes on") {
    const bool for_good = GENERATE(false, true);
    std::int64_t passes = 0;
    for (;; ++passes) {
        CAPTURE(for_good, passes);
        allocations = {.passes = passes, .for_good = for_good};
        const outcome seen = play_and_check(allocations);
        if (allocations.blown == 0) break;
        // All that may be dropped in silence is the name or the stack of a failure.
        REQUIRE((seen.bad_allocs_seen > 0 || seen.errands_done == errands));
        REQUIRE(seen.bad_allocs_seen <= allocations.blown);
    }
    CHECK(passes > 200);
}

TEST_CASE("Wherever the user's code throws, that is reported once, and other scripts go on") {
    const bool for_good = GENERATE(false, true);
    std::set<place> thrown_from;
    for (std::int64_t passes = 0;; ++passes) {
        user_code = {.passes = passes, .for_good = for_good};
        CAPTURE(for_good, passes);
        const outcome seen = play_and_check(user_code);
        if (user_code.blown == 0) break;
        CAPTURE(last_thrown_from);
        REQUIRE(seen.injected_seen == user_code.blown);
        thrown_from.insert(last_thrown_from);
    }
    if (!for_good) CHECK(thrown_from.size() == places);
}
