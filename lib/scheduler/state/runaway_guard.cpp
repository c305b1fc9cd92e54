#include "runaway_guard.hpp"

#include <coframe/detail/support/errors.hpp>

namespace coframe::detail {
namespace {

constexpr unsigned deepest_spawn = 256;
constexpr std::uint32_t longest_spawn_chain = 1'000'000;
constexpr std::uint32_t most_chained_spawns = 10'000'000;
constexpr unsigned longest_chain_of_skips = 256;
constexpr std::uint32_t most_skips = 10'000'000;

} // namespace

void runaway_guard::begin_round() noexcept {
    round_ = ++rounds_begun_;
    generation = chained_spawns_ = 0;
}

void runaway_guard::explain(cancel_reason reason) {
    if (reason == cancel_reason::too_many_calls)
        past_limit("the script is a runaway: it awaited 100,000,000 tasks within one tick");
    past_limit("the script is a runaway: it passed 1,000,000 waits or state changes within one tick");
}

void runaway_guard::check_spawn() {
    // The whole nest is refused from then on, or a script that spawns itself twice would make 2^256 tries.
    spawns_overflowed_ = spawn_depth >= deepest_spawn || (spawns_overflowed_ && spawn_depth > 2);
    if (spawns_overflowed_)
        past_limit("spawn is nested more than 256 deep; does a script spawn itself before its first wait?");

    // Scripts that wake and replace each other can keep a tick from ending, though none is a runaway.
    if (generation > longest_spawn_chain)
        past_limit("1,000,000 scripts have each spawned the next within one tick");
    if (generation < 2) return;
    if (chained_spawns_ == most_chained_spawns)
        past_limit("scripts that were spawned in this tick have spawned 10,000,000 more");
    ++chained_spawns_;
}

void runaway_guard::admit_skip(unsigned depth) {
    if (depth >= longest_chain_of_skips)
        past_limit("skips have asked for each other more than 256 deep; do two scopes skip each other?");
    if (skips_ == most_skips) past_limit("scripts have asked for 10,000,000 skips within one tick");
    ++skips_;
}

} // namespace coframe::detail
