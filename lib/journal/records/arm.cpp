#include "../format/containers.hpp"

#include <coframe/detail/journal/arm.hpp>
#include <coframe/detail/scheduler/join.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>

#include <algorithm>

namespace coframe::detail {

/// One run of a combinator. Its join keeps it as a note, and the records of its steps keep it longer.
class fork_point final : public counted {
public:
    explicit fork_point(arm from) noexcept
        : parent(std::move(from)), depth(parent.depth() + 1), base(parent.number() * radix) {
        // Two shortcuts of one length join into a longer one, which makes any ancestor a few jumps away.
        if (!parent.fork_) return;
        const arm* once = parent.fork().shortcut;
        if (!once->fork_) return;
        const arm* twice = once->fork().shortcut;
        if (parent.depth() - once->depth() == once->depth() - twice->depth()) shortcut = twice;
    }

    /// It loops, so a chain of any length is safe.
    ~fork_point() override {
        while (parent.fork_ && !parent.fork_->is_shared())
            parent.fork_ = ref<counted>{std::move(static_cast<fork_point&>(*parent.fork_).parent.fork_)};
    }

    static constexpr std::uint64_t radix = 1'000'003;

    arm parent;
    const arm* shortcut = &parent;
    std::uint32_t depth;
    std::uint64_t base;
};

namespace {

const branch* branch_around(const strand* runner) noexcept {
    while (runner && runner->slot != strand::no_slot) runner = enclosing(*runner);
    return static_cast<const branch*>(runner);
}

} // namespace

arm::arm(fork_point& fork, std::uint32_t index) noexcept : fork_(&fork), index_(index) {}

arm::arm(const strand& runner) {
    const auto arm_of = [](const branch& own) {
        return arm{static_cast<fork_point&>(*own.parent->note),
                   static_cast<std::uint32_t>(&own - own.parent->branches)};
    };
    pooled_vector<const branch*> unnoted;
    const branch* known = branch_around(&runner);
    for (; known && !known->parent->note; known = branch_around(known->parent->forker))
        unnoted.push_back(known);
    if (known) *this = arm_of(*known);
    for (; !unnoted.empty(); unnoted.pop_back()) {
        unnoted.back()->parent->note = ref<counted>{new fork_point{*this}};
        *this = arm_of(*unnoted.back());
    }
}

const fork_point& arm::fork() const noexcept {
    return static_cast<const fork_point&>(*fork_);
}

std::uint32_t arm::depth() const noexcept {
    return fork_ ? fork().depth : 0;
}

std::uint64_t arm::number() const noexcept {
    return fork_ ? fork().base + index_ + 1 : 0;
}

const arm& arm::ancestor_at(std::uint32_t level) const noexcept {
    const arm* found = this;
    while (found->depth() > level) {
        const fork_point& above = found->fork();
        found = above.shortcut->depth() >= level ? above.shortcut : &above.parent;
    }
    return *found;
}

bool arm::is_within(const arm& outer) const noexcept {
    return !outer.fork_ || ancestor_at(outer.depth()) == outer;
}

arm arm::shared_with(const arm& other) const noexcept {
    const arm* found = &ancestor_at(other.depth());
    while (!other.is_within(*found)) found = &found->fork().parent;
    return *found;
}

bool arm::shares_combinator(const arm& other, const arm& outer) const noexcept {
    const std::uint32_t level = outer.depth() + 1;
    return std::min(depth(), other.depth()) >= level &&
           ancestor_at(level).fork_.get() == other.ancestor_at(level).fork_.get();
}

bool arm::is_beside(const arm& other) const noexcept {
    return shares_combinator(other, shared_with(other));
}

std::uint64_t arm::number_from(const arm& outer) const noexcept {
    if (!outer.fork_ || depth() < outer.depth()) return number() & largest_number;
    std::uint64_t shifted = outer.number();
    std::uint64_t factor = fork_point::radix;
    for (std::uint32_t levels = depth() - outer.depth(); levels != 0; levels >>= 1U, factor *= factor)
        if ((levels & 1U) != 0) shifted *= factor;
    return (number() - shifted) & largest_number;
}

} // namespace coframe::detail
