#pragma once

#include <coframe/detail/heap.hpp>
#include <coframe/detail/list.hpp>
#include <coframe/detail/ref.hpp>
#include <coframe/detail/waiter.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace coframe::detail {

class line_waiter;

/// First come, first served, for things that only one waiter can have: a channel's values, a gate's turn.
/// Those at the front get a *claim* and are made ready, but take nothing until they run, so that cancelling
/// one only passes its claim on. Paused waiters are passed over and keep their places.
class line : public counted {
public:
    /// Its owner is gone, so no more supply can come.
    virtual void orphan() noexcept;

protected:
    /// How many waiters could be served now.
    [[nodiscard]] virtual std::size_t supply() const noexcept = 0;

    // What waiters without a claim are to do: go on waiting, go on with nothing, or be abandoned.
    enum class outlook { open, finished, hopeless };
    [[nodiscard]] virtual outlook prospects() const noexcept;

    [[nodiscard]] bool has_spare() const noexcept { return supply() > claims_; }

    /// To be called when the supply has grown or the prospects have changed.
    void serve() noexcept;

private:
    friend line_waiter;
    [[nodiscard]] line_waiter* take_first() noexcept;

    list<line_waiter> newcomers_;
    heap<line_waiter> returners_; // who have been at the front before, so they precede all newcomers
    std::size_t claims_ = 0;
    std::uint64_t tickets_ = 0;
    bool orphaned_ = false;
};

class line_waiter : public waiter, public heap_node {
public:
    bool suspend(promise_base& frame) noexcept;

    verdict poll() noexcept final;
    bool step_aside() noexcept final;
    void rejoin() noexcept final;
    void recheck() noexcept final { line_->serve(); }

    [[nodiscard]] bool precedes(const line_waiter& other) const noexcept { return ticket_ < other.ticket_; }

protected:
    explicit line_waiter(line& queue) noexcept : line_(&queue) {}
    line_waiter(const line_waiter&) noexcept = default;
    ~line_waiter();

    [[nodiscard]] line& queue() const noexcept { return *line_; }

    /// In resume(): whether there is something to take. If so, take it and then call give_up_claim().
    [[nodiscard]] bool has_claim() const noexcept { return claim_; }
    void give_up_claim() noexcept;

private:
    friend line;
    void stake_claim() noexcept;

    ref<line> line_;
    std::uint64_t ticket_ = 0;
    bool claim_ = false;
    bool returned_ = false; // it is in the line's heap
};

} // namespace coframe::detail
