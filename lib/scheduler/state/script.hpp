#pragma once

#include "../../support/hints.hpp"
#include "script_annex.hpp"

#include <coframe/detail/scheduler/join.hpp>
#include <coframe/detail/scheduler/strand.hpp>
#include <coframe/script_handle.hpp>

#include <cstdint>
#include <string_view>

namespace coframe::detail {

struct in_scope;

/// A script's record, in two cache lines. Its handles share it, and so does its scheduler while it lives.
/// `scope` is null before it is launched and after it has ended.
struct script final : strand, link<in_scope> {
    script() noexcept { slot = 0; }
    script(const script&) = delete;
    COFRAME_INLINE ~script() {
        if (leaf) [[unlikely]]
            discard();
    }

    // Records have slabs of their own, so that a walk over the frames does not pull them into the cache.
    static void* operator new(std::size_t) { return allocate_record(); }
    static void operator delete(void* block) noexcept { deallocate_record(block); }

    [[nodiscard]] std::string_view name() const noexcept {
        if (extras() && !extras()->name.view().empty()) return extras()->name.view();
        return function_size != 0 ? std::string_view{function, function_size} : work_out_name();
    }
    [[nodiscard]] bool has_name() const noexcept {
        return function || (extras() && !extras()->name.view().empty());
    }
    [[nodiscard]] script_extras* extras() const noexcept { return annex.extras(); }
    script_extras& need_extras();

    /// For a script that ends with no result. The parcel's code may be a plug-in's, which handles outlive.
    void drop_result() noexcept { annex.drop_result(); }

    /// For a script that will never be launched.
    void discard() noexcept;

    static constexpr std::uint64_t last_frame_noted = (std::uint64_t{1} << 44) - 1;

    std::uint64_t id = 0;
    union {
        mutable const char* function = nullptr;
        script* next_unused; // once nothing refers to it
    };
    script_annex annex;
    std::uint32_t refs = 1;
    // The runaway_guard's counts, and the round that they are for.
    std::uint32_t round = 0;
    std::uint32_t waits = 0;
    std::uint32_t calls = 0;
    std::uint64_t ancestors : 20 = 0; // the scripts that led to it, each spawning the next
    std::uint64_t began : 44 = 0;     // the frame in which it was spawned

private:
    [[nodiscard]] std::string_view work_out_name() const noexcept;
};

static_assert(sizeof(script) <= 2 * block_alignment);

inline bool is_branch(const strand& runner) noexcept {
    return runner.slot == strand::no_slot;
}

inline branch& as_branch(strand& runner) noexcept {
    return static_cast<branch&>(runner);
}

/// For a strand that has branches.
inline join& join_of(const strand& forker) noexcept {
    return static_cast<join&>(*forker.wait);
}

/// Null for a script.
inline strand* forker_of(const strand& runner) noexcept {
    return is_branch(runner) ? static_cast<const branch&>(runner).parent->forker : nullptr;
}

inline script& owner_of(strand& runner) noexcept {
    return is_branch(runner) ? *as_branch(runner).parent->owner : static_cast<script&>(runner);
}

inline const script& owner_of(const strand& runner) noexcept {
    return is_branch(runner) ? *static_cast<const branch&>(runner).parent->owner
                             : static_cast<const script&>(runner);
}

/// Whether it sleeps in the general form, for a time that ends.
inline bool has_deadline(const strand& runner) noexcept {
    return runner.status() == strand_status::sleeping && runner.time() != for_ever;
}

/// The order of scripts' turns, which is that of their spawns.
inline bool runs_before(const strand& a, const strand& b) noexcept {
    return static_cast<const script&>(a).id < static_cast<const script&>(b).id;
}

/// Walks a script and then its branches, each before its own, ended ones too. Null at the end.
[[nodiscard]] strand* next_strand(strand& runner) noexcept;

} // namespace coframe::detail
