#include "../run/engine.hpp"

#include <coframe/detail/scheduler/join.hpp>

namespace coframe::detail {
namespace {

std::uint32_t level_of(const strand& runner) noexcept {
    return is_branch(runner) ? static_cast<const branch&>(runner).parent->level : 0;
}

strand* jump_of(strand& runner) noexcept {
    return is_branch(runner) ? as_branch(runner).parent->jump : &runner;
}

const branch* ancestor_at(const branch* runner, std::size_t level) noexcept {
    while (runner->parent->level > level) {
        const join& above = *runner->parent;
        runner = &as_branch(level_of(*above.jump) >= level ? *above.jump : *above.forker);
    }
    return runner;
}

} // namespace

bool branch::precedes_cousin(const branch& other) const noexcept {
    const branch* a = ancestor_at(this, other.parent->level);
    const branch* b = ancestor_at(&other, parent->level);
    while (a->parent != b->parent) {
        const bool may_jump = a->parent->jump != b->parent->jump;
        a = &as_branch(may_jump ? *a->parent->jump : *a->parent->forker);
        b = &as_branch(may_jump ? *b->parent->jump : *b->parent->forker);
    }
    return a < b;
}

bool join::suspend(promise_base& caller) noexcept {
    const bool goes_on = begin(caller, policy->suspend_bare ? wait_sort::length : wait_sort::combinator);
    if (size == 0) return !goes_on;

    // Even a script that stops here forks, because that is how its branches' tasks get destroyed.
    forker = &waiting();
    owner = &owner_of(*forker);
    level = level_of(*forker) + 1;
    // Two jumps of one length join into a longer one, as the digits of a skew binary number do.
    strand* once = jump_of(*forker);
    strand* twice = jump_of(*once);
    jump = level - 1 - level_of(*once) == level_of(*once) - level_of(*twice) ? twice : forker;

    for (branch* next = branches; next != branches + size; ++next) {
        next->parent = this;
        next->scope = forker->scope;
        next->set_time(forker->time());
    }
    if (caller.runtime->kept) [[unlikely]]
        kept = caller.runtime->kept;
    forker->wait = this;
    forker->has_branches = true;
    forker->become(strand_status::forked);
    queue_of(*forker).add_branches(size);
    caller.runtime->reason = yield_reason::forked;
    return true;
}

} // namespace coframe::detail
