#include "../scheduler/run/engine.hpp"

#include <coframe/detail/scheduler/validate.hpp>
#include <coframe/scheduler.hpp>

#include <bit>

// Unlike COFRAME_ASSERT, these checks are in every build.
#define COFRAME_VALID(condition) ((condition) ? void() : broken_invariant(#condition, __FILE__, __LINE__))

namespace coframe::detail {
namespace {

struct census {
    std::size_t size = 0;
    std::size_t dying = 0;
    std::size_t postponed = 0;
};

void validate_strand(const script& owner, const strand& runner) noexcept {
    using enum strand_status;
    const scope_state& home = scope_of(owner);
    const strand_status status = runner.status();

    COFRAME_VALID(runner.scope == owner.scope);
    if (status == ended) return;
    COFRAME_VALID(runner.has_branches == (status == forked));
    COFRAME_VALID(status != idle || owner.busy || owner.fate != cancel_reason::none);
    COFRAME_VALID(status != blocked || runner.wait);
    if (status == held || status == postponed || status == next_tick || status == each_tick)
        COFRAME_VALID(runner.is_linked());
    if (status == held) COFRAME_VALID(home.is_paused);
    if (status == sleeping) COFRAME_VALID(runner.is_linked() == (runner.time() != for_ever));
    if (status == sleeping) COFRAME_VALID(!(runner.time() - home.now()).is_used_up());
}

/// Gives the number of its branches.
std::size_t validate_script(const engine& core, script& record) noexcept {
    const script_table::place at = core.queue.table().place_of(record);
    COFRAME_VALID(record.state == script_state::running && record.refs != 0);
    COFRAME_VALID((at.in.occupied & at.bit()) != 0 && &owner_of(*at.turn().runner) == &record);

    bool has_ready_strand = false;
    std::size_t branches = 0;
    for (strand* runner = &record; runner; runner = next_strand(*runner)) {
        validate_strand(record, *runner);
        has_ready_strand |= runner->status() == strand_status::ready;
        if (runner->has_branches) branches += join_of(*runner).size;
    }
    const bool is_skipped = core.queue.is_skipped(scope_of(record));
    COFRAME_VALID(at.is_ready() == (has_ready_strand && !is_skipped));
    if (has_ready_strand && is_skipped)
        COFRAME_VALID(record.link<>::is_linked() || record.status() == strand_status::ended);
    COFRAME_VALID(core.fast_lane.is_consistent(record));
    return branches;
}

void validate_table(const script_table& table) noexcept {
    std::size_t live = 0;
    std::uint64_t last_id = 0;
    for (std::size_t number = 0; number < table.page_count(); ++number) {
        const script_table::page* page = table.page_at(number);
        if (!page) continue;
        COFRAME_VALID(table.is_indexed(number));
        std::uint64_t listed = page->with_turns() | page->recurring;
        for (std::size_t set = 0; set < script_table::nap_sets; ++set) {
            COFRAME_VALID(page->naps[set] == 0 || (page->nap_sets_used >> set & 1U) != 0);
            listed |= page->naps[set];
        }
        COFRAME_VALID((listed & ~page->occupied) == 0);
        for (std::uint64_t bits = page->occupied; bits != 0; bits &= bits - 1, ++live) {
            const script& record = owner_of(*page->entries.runners[bit_tree::lowest(bits)]);
            COFRAME_VALID(record.slot == number * script_table::page_size + bit_tree::lowest(bits));
            COFRAME_VALID(std::exchange(last_id, record.id) < record.id);
        }
    }
    COFRAME_VALID(live == table.size());
}

void validate_scope(const engine& core, const scope_state& home, std::size_t& branches) noexcept {
    census counted;
    bool has_unswept = false;
    home.scripts.for_each([&](script& record) {
        COFRAME_VALID(record.scope == &home && !(has_unswept && record.swept));
        has_unswept |= !record.swept;
        ++counted.size;
        if (record.fate != cancel_reason::none) ++counted.dying;
        if (record.status() == strand_status::postponed) ++counted.postponed;
        branches += validate_script(core, record);
    });
    home.children.for_each([&](const scope_state& inner) {
        COFRAME_VALID(inner.parent == &home && inner.depth == home.depth + 1 &&
                      (inner.closed || !home.closed));
        COFRAME_VALID(inner.time_source == (inner.skip_timeline ? inner.skip_timeline : home.time_source));
        COFRAME_VALID(inner.is_paused == (!inner.skip_timeline && (inner.holds != 0 || home.is_paused)));
        counted = {counted.size + inner.size, counted.dying + inner.dying,
                   counted.postponed + inner.postponed};
    });
    COFRAME_VALID(counted.size == home.size && counted.dying == home.dying);
    COFRAME_VALID(counted.postponed == home.postponed);
    COFRAME_VALID(home.runtime == &core && &home.source() == &home.time_source->clock() && home.refs != 0);
    COFRAME_VALID(home.size != 0 || home.empty_waiters.empty());
    for (const scope_state* around = &home; has_unswept && around->parent; around = around->parent)
        COFRAME_VALID(around->link<with_scripts>::is_linked());
}

} // namespace

void validate(const scheduler& scripts) noexcept {
    const engine& core = engine_of(scripts);
    const scope_state& root = *scope_access::state_of(scripts);
    std::size_t branches = 0;
    for (const scope_state* home = &root; home; home = home->next(root))
        validate_scope(core, *home, branches);
    validate_table(core.queue.table());
    COFRAME_VALID(root.size == core.queue.table().size() && branches == core.queue.branch_count());
    if (core.is_entered()) return;
    COFRAME_VALID(!core.current && !core.error && !core.trail && !core.kept && !core.cut_short &&
                  !core.skips.any_deferred());
    COFRAME_VALID(root.dying == 0 && root.postponed == 0 && core.cancels.depth == 0 &&
                  core.guard.spawn_depth == 0);
}

} // namespace coframe::detail

#undef COFRAME_VALID
