#include "world_ledger.hpp"

#include "world_heap.hpp"
#include "world_map.hpp"

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/support/errors.hpp>

#include <array>
#include <mutex>
#include <new>
#include <utility>

namespace coframe::detail {
namespace {

// It is never destroyed, since a world may outlive any static.
std::mutex& ledgers_lock() noexcept {
    alignas(std::mutex) static std::array<std::byte, sizeof(std::mutex)> room;
    static auto* const lock = ::new (room.data()) std::mutex;
    return *lock;
}

constinit world_ledger* newest_ledger = nullptr;

} // namespace

world_ledger::world_ledger(world_heap& heap, std::size_t bytes, bool is_checked,
                           error_keeper& keeper) noexcept
    : inside{&heap, bytes, this}, checks_strays(is_checked), errors(keeper) {
    const std::scoped_lock guard{ledgers_lock()};
    next_ = std::exchange(newest_ledger, this);
}

world_ledger::~world_ledger() {
    const std::scoped_lock guard{ledgers_lock()};
    world_ledger** link = &newest_ledger;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
}

world_ledger* world_ledger::find(const void* address) noexcept {
    if (this_side.holds(address)) return this_side.ledger;
    if (!world_map::has(address)) return nullptr;
    const std::scoped_lock guard{ledgers_lock()};
    world_ledger* found = newest_ledger;
    while (found && !found->inside.holds(address)) found = found->next_;
    return found;
}

void count_ref_across(const void* holder, const void* object, int change) noexcept {
    if (world_ledger* home = world_ledger::find(object)) {
        if (!home->inside.holds(holder)) home->refs_across += change;
    } else if (world_ledger* borrower = world_ledger::find(holder)) {
        borrower->refs_across += change;
    }
}

void kept_error::move_into_world() noexcept {
    const world_ledger* ledger = this_side.ledger;
    if (!ledger || (ledger->holds_exceptions && !ledger->has_outside_exception)) return;
    stand_in_ = ledger->errors.stand_in_for(std::exchange(error_, nullptr));
    is_replaced_ = true;
}

std::exception_ptr kept_error::replacement() const noexcept {
    return stand_in_ ? stand_in_->error() : exception_from(refuse_for_full_world);
}

} // namespace coframe::detail
