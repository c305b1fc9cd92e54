#pragma once

#include <coframe/detail/scheduler/strand.hpp>
#include <coframe/detail/support/heap.hpp>

#include <cstdint>

namespace coframe::detail {

struct join;

/// One argument of a combinator, running in its script's place.
struct branch : strand, heap_node {
    // With a defaulted one, g++ clears an array of branches by a string instruction that is slow to start.
    branch() noexcept {} // NOLINT(modernize-use-equals-default)

    join* parent = nullptr;
    std::uint32_t free_waits = 0; // the runaway_guard's

    /// Left to right, through nested combinators too.
    [[nodiscard]] bool precedes(const branch& other) const noexcept {
        return parent == other.parent ? this < &other : precedes_cousin(other);
    }

    /// While it is ready: the moment in its scope's time at which its length or animation was over. It is
    /// for_ever after any other wait.
    [[nodiscard]] frame_time deadline() const noexcept { return {deadline_frames_, deadline_part_}; }
    void set_deadline(frame_time moment) noexcept {
        deadline_frames_ = moment.frames;
        deadline_part_ = moment.part & 0x3fff'ffffU;
    }

private:
    friend class branch_queue;

    [[nodiscard]] bool precedes_cousin(const branch& other) const noexcept;

    std::uint32_t deadline_part_ : 30 = 0;
    std::uint32_t queued_as_ : 2 = 0;
    std::int64_t deadline_frames_ = 0;
};

inline bool is_over_before(const branch& a, const branch& b) noexcept {
    return a.deadline() < b.deadline();
}

/// The ready branches of one script. The leftmost goes first, but one with a deadline waits for each that has
/// an earlier one. Deadlines that differ by less than frame_time::tolerance tie.
///
/// An animation may be over by its turn although it was not when it became ready. So branches are sorted only
/// when the first is asked for, and the queue relies on being emptied before their scope's time moves on.
class branch_queue {
public:
    [[nodiscard]] bool empty() const noexcept { return unsorted_.empty() && !has_sorted(); }

    void push(branch& ready) noexcept {
        ready.queued_as_ = unsorted;
        unsorted_.push_back(ready);
    }

    void erase(branch& ready) noexcept {
        ready.unlink();
        if (ready.queued_as_ != unsorted) erase_sorted(ready);
    }

    /// For a queue that is not empty.
    [[nodiscard]] branch& first() noexcept {
        if (has_sorted() || unsorted_.front() != unsorted_.back()) return sort();
        return static_cast<branch&>(*unsorted_.front());
    }

private:
    static constexpr std::uint32_t unsorted = 0, free_to_go = 1, behind_others = 2;

    [[nodiscard]] bool has_sorted() const noexcept { return !free_.empty() || !behind_.empty(); }
    [[nodiscard]] branch& sort() noexcept;
    void erase_sorted(branch& ready) noexcept;
    void hold_back(branch& late) noexcept;
    void let_go(branch& early) noexcept;

    list<strand> unsorted_;
    heap<branch> free_;                   // all that wait for no earlier deadline
    list<strand> earliest_;               // those of them that have a deadline, in its order
    heap<branch, is_over_before> behind_; // the others
};

} // namespace coframe::detail
