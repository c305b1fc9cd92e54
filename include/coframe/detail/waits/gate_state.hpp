#pragma once

#include <coframe/detail/memory/text.hpp>
#include <coframe/detail/waits/fair_queue.hpp>
#include <coframe/hold.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coframe::detail {

class gate_state;

/// What a hold on a gate points to. It is made first and attached later, so that attaching cannot fail.
class gate_claim final : public counted, public link<>, public link<unsaved> {
public:
    explicit gate_claim(std::string_view why) : reason(why) {}
    ~gate_claim() override;

    text reason;
    ref<gate_state> gate;
};

/// The holds on a gate, and those who wait for it. A semaphore is a gate with another number of slots.
class gate_state final : public fair_queue {
public:
    void make_semaphore(std::size_t count) noexcept;

    [[nodiscard]] const char* kind() const noexcept { return kind_; }
    [[nodiscard]] bool is_open() const noexcept { return hold_count_ == 0; }

    [[nodiscard]] std::size_t hold_count() const noexcept { return hold_count_; }

    /// The reasons of the oldest holds.
    [[nodiscard]] std::vector<std::string> holders(std::size_t most = SIZE_MAX) const;
    void describe(wait_details& details) const;

    // Both tell the running script's recorder, if there is one.
    hold block(std::string_view reason);
    hold try_block(std::string_view reason);

    void orphan() noexcept override;

private:
    friend gate_claim;
    friend class opened_wait;
    friend class acquire_wait;

    [[nodiscard]] std::size_t supply() const noexcept override;
    hold attach(gate_claim& claim) noexcept;
    void detach(gate_claim& claim) noexcept;

    list<gate_claim> holds_;
    list<source_waiter> watchers_; // of opened()
    std::size_t hold_count_ = 0;
    std::size_t slots_ = 1;
    const char* kind_ = "gate";
};

class [[nodiscard("opened() does nothing until you co_await it")]] opened_wait final : public source_waiter,
                                                                                       public plain_wait {
public:
    explicit opened_wait(gate_state& state) noexcept : source_waiter(state) {}

    bool suspend(promise_base& caller);
    void resume() const noexcept {}

    /// For one that has been taken off the gate's list: it goes back there, or is woken if the gate is open.
    void watch_again() noexcept;

    [[nodiscard]] wait_form form() const noexcept override { return wait_form::opened; }
    bool start_wait(promise_base& caller) override { return suspend(caller); }

    [[nodiscard]] const char* kind() const noexcept override { return gate().kind(); }
    void describe(wait_details& details) const override { gate().describe(details); }
    [[nodiscard]] gate_state& gate() const noexcept { return source<gate_state>(); }
};

class [[nodiscard("acquire() does nothing until you co_await it")]] acquire_wait final : public queue_waiter,
                                                                                         public plain_wait {
public:
    acquire_wait(gate_state& state, std::string_view reason)
        : queue_waiter(state), hold_(new gate_claim{reason}) {}
    acquire_wait(acquire_wait&&) noexcept = default;

    hold resume();

    [[nodiscard]] const char* kind() const noexcept override { return gate().kind(); }
    void describe(wait_details& details) const override { gate().describe(details); }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::acquire; }
    [[nodiscard]] gate_state& gate() const noexcept { return source<gate_state>(); }

    /// What the hold from resume() will point to.
    [[nodiscard]] gate_claim& future_hold() const noexcept { return *hold_; }

private:
    ref<gate_claim> hold_;
};

/// Lets coframe's own tasks follow a gate or a semaphore that moves.
struct gate_access {
    template <class Gate>
    static const ref<gate_state>& state_of(const Gate& gate) {
        return gate.state();
    }
};

} // namespace coframe::detail
