#include "script_table.hpp"

#include <coframe/detail/support/errors.hpp>

#include <algorithm>
#include <utility>

namespace coframe::detail {
namespace {

// A compaction starts when a sixteenth of the slots is left, and takes more than sixteen steps for each
// add, so it is through before the room runs out.
constexpr std::size_t reserve_share = 16;
constexpr std::size_t steps_per_add = 2 * reserve_share;

std::size_t reserve_begins(std::size_t slots) noexcept {
    return slots - slots / reserve_share;
}

} // namespace

script_table::~script_table() {
    for (const page* unused : pages_) delete unused;
}

void script_table::begin_tick(std::size_t set) noexcept {
    keep_active_pages_if([&](page& active, std::size_t number) {
        std::uint64_t due = active.recurring;
        if ((active.nap_sets_used >> set & 1U) != 0) due |= std::exchange(active.naps[set], 0);
        active.nap_sets_used &= ~(1U << set);
        if (due == 0) return active.nap_sets_used != 0;
        active.due |= due;
        ready_pages_.add(number);
        return true; // so those that nap again in their turn need not add it
    });
}

std::size_t script_table::first_ready_page() noexcept {
    std::size_t found = no_page;
    ready_pages_.visit_words([&](std::size_t word) {
        for (std::uint64_t& bits = ready_pages_.word(word); bits != 0; bits &= bits - 1) {
            const std::size_t number = word * bit_tree::width + bit_tree::lowest(bits);
            if (!pages_[number] || pages_[number]->with_turns() == 0) continue;
            found = number;
            return false;
        }
        return true;
    });
    return found;
}

bool script_table::is_indexed(std::size_t number) const noexcept {
    const page& checked = *pages_[number];
    return (checked.with_turns() == 0 || ready_pages_.has(number)) &&
           ((checked.recurring | checked.nap_sets_used) == 0 || active_pages_.has(number));
}

void script_table::set_listening(const place& at, lane_signal& signal) {
    listener_group* group = at.in.group_for(signal);
    if (!group) {
        group = new listener_group{*this, at.number, signal};
        at.in.groups.push_back(*group);
    }
    group->add(at.bit());
}

void script_table::set_active(std::size_t number) noexcept {
    active_pages_.add(number);
}

void script_table::tidy() {
    if (live_ >= most_live_) grow();
    const bool is_sparse = pages_in_use_ > 2 * live_ / page_size + 8;
    if (end_ >= crowded_at_ || is_sparse) compact_a_little();
    need_page(end_ / page_size);
}

void script_table::grow() {
    // Spare slots cost a bit each, and make compactions rare where scripts come and go quickly.
    const std::size_t most_live = std::max<std::size_t>(16, live_ + live_ / 4);
    const std::size_t slots = most_live + most_live / 2 + std::min<std::size_t>(14 * most_live, 1 << 18);
    const std::size_t count = slots / page_size + 1;
    if (count >= strand::no_slot / page_size) past_limit("a scheduler cannot hold this many scripts");

    unpooled_array<page*> pages{count};
    bit_tree ready_pages{ready_pages_, count};
    bit_tree active_pages{active_pages_, count};
    std::copy(pages_.begin(), pages_.end(), pages.begin());

    pages_ = std::move(pages);
    ready_pages_ = std::move(ready_pages);
    active_pages_ = std::move(active_pages);
    most_live_ = most_live;
    crowded_at_ = reserve_begins(count * page_size);
}

void script_table::compact_a_little() {
    if (std::exchange(crowded_at_, 0) != 0) read_ = write_ = 0;
    for (std::size_t step = 0; step < steps_per_add && read_ < end_; ++step) {
        const page* from = pages_[read_ / page_size];
        const std::uint64_t rest = from ? from->occupied >> (read_ % page_size) : 0;
        if (rest == 0) {
            read_ = std::min(end_, (read_ / page_size + 1) * page_size);
        } else if (read_ == write_ && rest == UINT64_MAX) {
            read_ = write_ += page_size;
        } else {
            need_page(write_ / page_size);
            read_ += bit_tree::lowest(rest);
            move(read_, write_);
            ++read_;
            ++write_;
        }
    }
    if (read_ != end_) return;

    const std::size_t old_last = std::exchange(end_, write_) / page_size;
    if (const page* last = page_at(old_last); last && last->occupied == 0) free_unless_last(old_last);
    crowded_at_ = reserve_begins(pages_.size() * page_size);
}

void script_table::move(std::size_t from_slot, std::size_t to_slot) {
    if (from_slot == to_slot) return;
    const place from = place_at(from_slot);
    const place to = place_at(to_slot);
    const auto take = [&](std::uint64_t& bits) {
        return (std::exchange(bits, bits & ~from.bit()) & from.bit()) != 0;
    };

    if (from.kind() == lane_turn::pair) {
        to.in.need_seconds();
        to.set_second(*from.second_turn().runner, from.second_turn().target);
    }
    if (listener_group* group = from.group()) {
        set_listening(to, group->signal);
        take(group->listeners);
    }
    strand& runner = *from.turn().runner;
    owner_of(runner).slot = static_cast<std::uint32_t>(to_slot);
    to.set(from.kind(), runner, from.turn().target);
    take(from.in.occupied);
    to.in.occupied |= to.bit();
    if (take(from.in.ready)) to.in.ready |= to.bit();
    if (take(from.in.due)) to.in.due |= to.bit();
    if (to.in.with_turns() != 0) ready_pages_.add(to.number);
    if (take(from.in.recurring)) set_recurring(to);
    if (is_nap(to.kind())) {
        active_pages_.add(to.number);
        if (const std::size_t set = from.nap_set(); set != nap_sets && take(from.in.naps[set]))
            set_napping(to, set);
    }
    if (from.in.occupied == 0) free_unless_last(from.number);
}

void script_table::need_page(std::size_t number) {
    if (pages_[number]) return;
    pages_[number] = new page;
    ++pages_in_use_;
}

/// The page that the next script goes in stays, so that one which starts and ends at once costs no page.
void script_table::free_unless_last(std::size_t number) noexcept {
    if (number == end_ / page_size) return;
    note_reorder();
    delete std::exchange(pages_[number], nullptr);
    --pages_in_use_;
}

} // namespace coframe::detail
