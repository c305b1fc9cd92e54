#pragma once

#include "../../memory/bit_tree.hpp"
#include "script.hpp"

#include <coframe/detail/scheduler/lane_signal.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace coframe::detail {

/// How the lane takes a script's next turn. The first five begin with a call of the entry's target, and need
/// no look at the script's record.
enum class lane_turn : std::uint8_t {
    direct,       // the target is a direct_poll, or a coroutine that awaits next_frame at speed 1
    nap,          // the target is a sleeping coroutine, which has no credit
    credited_nap, // the same with credit, which is in its strand
    listen,       // the target is a coroutine that waits on a lane_signal
    pair,         // two branches, each as `direct`; the right one is in the page's second entries
    by_strand,    // any other strand that runs in each tick
    chain,        // any other set of such branches; the target is their outermost join
    none,
};

[[nodiscard]] inline bool is_nap(lane_turn kind) noexcept {
    return kind == lane_turn::nap || kind == lane_turn::credited_nap;
}

class script_table;

/// The scripts of one page that listen to one signal. It goes with either.
struct listener_group : link<>, link<lane_signal>, pooled {
    listener_group(script_table& in, std::size_t number, lane_signal& source) noexcept
        : table(in), page_number(number), signal(source) {}

    void add(std::uint64_t bit) noexcept {
        if (listeners == 0) [[unlikely]]
            signal.groups_.push_back(*this);
        listeners |= bit;
    }

    script_table& table;
    std::size_t page_number;
    lane_signal& signal;
    std::uint64_t listeners = 0;
};

/// The live scripts in spawn order, with a bit each for when they are to run. A page that empties goes back
/// to the pool. Scripts that end leave holes, and each make_room() closes a few, so no call pays for them
/// all.
///
/// Whoever gives turns keeps a page and its bits in hand meanwhile, and relies on the table to note each
/// change that would make those stale.
class script_table {
public:
    static constexpr std::size_t page_size = 64;
    static constexpr std::size_t nap_sets = 16;

    /// One script's part of an entry_table.
    struct entry {
        strand*& runner; // the strand whose turn the lane will take, or else the script
        void*& target;   // as its lane_turn says, or else a hint for the cache
    };

    struct entry_table {
        std::array<strand*, page_size> runners{};
        std::array<void*, page_size> targets{};

        [[nodiscard]] entry operator[](std::size_t index) noexcept {
            return {runners[index], targets[index]};
        }
    };

    struct second_entries : pooled {
        entry_table entries;
    };

    struct page : pooled {
        std::uint64_t occupied = 0;
        std::uint64_t ready = 0;     // have a strand that is ready in the general form
        std::uint64_t due = 0;       // have a turn to come in the lane, in this tick
        std::uint64_t recurring = 0; // become due in each tick
        std::uint32_t nap_sets_used = 0;
        list<listener_group> groups;
        std::unique_ptr<second_entries> seconds;  // made for the page's first pair
        std::array<lane_turn, page_size> kinds{}; // these two mean nothing where it is not occupied
        entry_table entries;
        std::array<std::uint64_t, nap_sets> naps{}; // become due in the tick that has this remainder

        page() noexcept = default;
        ~page() {
            while (const listener_group* group = groups.front()) delete group;
        }

        /// Null if there is none.
        [[nodiscard]] listener_group* group_for(const lane_signal& signal) const noexcept {
            for (listener_group* group = groups.front(); group; group = groups.after(*group))
                if (&group->signal == &signal) [[likely]]
                    return group;
            return nullptr;
        }

        [[nodiscard]] std::uint64_t with_turns() const noexcept { return ready | due; }

        void need_seconds() {
            if (!seconds) seconds = std::make_unique<second_entries>();
        }

        void nap(std::size_t index, std::size_t set) noexcept {
            naps[set] |= std::uint64_t{1} << index;
            nap_sets_used |= 1U << set;
        }
    };

    /// One script's part of a page.
    struct place {
        page& in;
        std::size_t number; // the page's
        std::size_t index;

        [[nodiscard]] std::uint64_t bit() const noexcept { return std::uint64_t{1} << index; }
        [[nodiscard]] bool is_ready() const noexcept { return (in.ready & bit()) != 0; }
        [[nodiscard]] bool is_due() const noexcept { return (in.due & bit()) != 0; }
        [[nodiscard]] lane_turn kind() const noexcept { return in.kinds[index]; }
        [[nodiscard]] entry turn() const noexcept { return in.entries[index]; }
        [[nodiscard]] entry second_turn() const noexcept { return in.seconds->entries[index]; }

        /// The group that it listens in, or null.
        [[nodiscard]] listener_group* group() const noexcept {
            listener_group* found = in.groups.front();
            while (found && (found->listeners & bit()) == 0) found = in.groups.after(*found);
            return found;
        }

        /// The set that it naps in, or nap_sets if it is in none.
        [[nodiscard]] std::size_t nap_set() const noexcept {
            std::size_t set = 0;
            while (set != nap_sets && (in.naps[set] & bit()) == 0) ++set;
            return set;
        }

        void set(lane_turn how, strand& runner, void* target) const noexcept {
            in.kinds[index] = how;
            turn().runner = &runner;
            turn().target = target;
        }

        void set_second(strand& runner, void* target) const noexcept {
            second_turn().runner = &runner;
            second_turn().target = target;
        }
    };

    script_table() noexcept = default;
    script_table(const script_table&) = delete;
    ~script_table();

    [[nodiscard]] std::size_t size() const noexcept { return live_; }
    [[nodiscard]] std::size_t page_count() const noexcept { return pages_.size(); }

    /// Null if it has no script.
    [[nodiscard]] page* page_at(std::size_t number) const noexcept {
        return number < pages_.size() ? pages_[number] : nullptr;
    }

    [[nodiscard]] place place_of(const script& record) const noexcept { return place_at(record.slot); }

    /// After this, one add() cannot fail. It may change the places of the scripts.
    void make_room() {
        note_reorder();
        if (live_ >= most_live_ || end_ >= crowded_at_ || !pages_[end_ / page_size]) [[unlikely]]
            tidy();
    }

    void add(script& record) noexcept {
        record.slot = static_cast<std::uint32_t>(end_++);
        const place at = place_of(record);
        at.in.occupied |= at.bit();
        at.set(lane_turn::none, record, nullptr);
        ++live_;
    }

    /// For a script that has no bit set.
    void remove(const script& record) noexcept {
        const place at = place_of(record);
        COFRAME_ASSERT(at.kind() == lane_turn::none &&
                       ((at.in.with_turns() | at.in.recurring) & at.bit()) == 0);
        at.in.occupied &= ~at.bit();
        --live_;
        if (at.in.occupied == 0) free_unless_last(at.number);
    }

    /// Sets the `ready` bits of some scripts of that one's page.
    void set_ready(const place& at, std::uint64_t bits) noexcept {
        note_reorder();
        if (at.in.ready == 0) ready_pages_.add(at.number);
        at.in.ready |= bits;
    }

    /// Some bits of the page in hand have been cleared, or the running strand has left the lane.
    void note_change() noexcept { changes_ |= some_change; }

    /// Something else may come before the next turn of the page in hand, or that page may be gone.
    void note_reorder() noexcept { changes_ |= reorder; }

    [[nodiscard]] bool is_unchanged() const noexcept { return changes_ == 0; }
    [[nodiscard]] bool is_reordered() const noexcept { return (changes_ & reorder) != 0; }
    void forget_changes() noexcept { changes_ = 0; }

    void set_recurring(const place& at) noexcept {
        if (std::exchange(at.in.recurring, at.in.recurring | at.bit()) == 0) set_active(at.number);
    }

    void set_napping(const place& at, std::size_t set) noexcept {
        const bool was_idle = at.in.nap_sets_used == 0;
        at.in.nap(at.index, set);
        if (was_idle) set_active(at.number);
    }

    /// Adds the script to its page's group for that signal, which it may have to make.
    void set_listening(const place& at, lane_signal& signal);

    /// Makes a group's listeners due, and empties it.
    void make_due(listener_group& group) noexcept {
        note_reorder();
        ready_pages_.add(group.page_number);
        pages_[group.page_number]->due |= std::exchange(group.listeners, 0);
    }

    /// Makes due all that recur, and all that nap in that set.
    void begin_tick(std::size_t set) noexcept;

    /// Calls `visit` with each script that naps. It may end the nap.
    template <class Visitor>
    void for_each_napper(Visitor visit) noexcept {
        keep_active_pages_if([&](page& active, std::size_t) {
            for (std::uint32_t sets = active.nap_sets_used; sets != 0; sets &= sets - 1)
                for (std::uint64_t bits = active.naps[bit_tree::lowest(sets)]; bits != 0; bits &= bits - 1)
                    visit(owner_of(*active.entries[bit_tree::lowest(bits)].runner));
            return true;
        });
    }

    static constexpr std::size_t no_page = SIZE_MAX;

    /// The number of the first page that has a turn to come.
    [[nodiscard]] std::size_t first_ready_page() noexcept;

    /// The same if it is near this one, which is the first; else no_page. It may be a page that has none, or
    /// is gone.
    [[nodiscard]] std::size_t ready_page_after(std::size_t number) const noexcept {
        const std::uint64_t later =
            ready_pages_.word(number / bit_tree::width) >> number % bit_tree::width >> 1;
        return later == 0 ? no_page : number + 1 + bit_tree::lowest(later);
    }

    /// Whether the sets of pages know of this one, as far as they have to.
    [[nodiscard]] bool is_indexed(std::size_t number) const noexcept;

private:
    static constexpr std::uint8_t some_change = 1, reorder = 2;

    [[nodiscard]] place place_at(std::size_t slot) const noexcept {
        COFRAME_ASSERT(slot < end_ && pages_[slot / page_size]);
        return {*pages_[slot / page_size], slot / page_size, slot % page_size};
    }

    /// Calls `visit` with each active page and its number, and takes out those for which it says false.
    template <class Visitor>
    void keep_active_pages_if(Visitor visit) noexcept {
        active_pages_.visit_words([&](std::size_t word) {
            for (std::uint64_t bits = active_pages_.word(word); bits != 0; bits &= bits - 1) {
                const std::size_t number = word * bit_tree::width + bit_tree::lowest(bits);
                if (!pages_[number] || !visit(*pages_[number], number)) active_pages_.remove(number);
            }
            return true;
        });
    }

    void set_active(std::size_t number) noexcept;
    void tidy();
    void grow();
    void compact_a_little();
    void move(std::size_t from_slot, std::size_t to_slot);
    void need_page(std::size_t number);
    void free_unless_last(std::size_t number) noexcept;

    std::uint8_t changes_ = 0;
    unpooled_array<page*> pages_;
    bit_tree ready_pages_;  // these two have at least the pages with a turn to come,
    bit_tree active_pages_; // and those with one that recurs or naps
    std::size_t pages_in_use_ = 0;
    std::size_t most_live_ = 0;
    std::size_t live_ = 0;
    std::size_t end_ = 0;
    std::size_t crowded_at_ = 0;       // 0 during a compaction
    std::size_t read_ = 0, write_ = 0; // a compaction has emptied the slots between these
};

} // namespace coframe::detail
