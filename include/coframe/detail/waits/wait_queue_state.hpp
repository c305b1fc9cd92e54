#pragma once

#include <coframe/detail/memory/pool.hpp>
#include <coframe/detail/waits/ticket_queue.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace coframe::detail {

class labelled_wait;

class wait_queue_state final : public ticket_queue {
public:
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    bool wake_one() noexcept;
    void wake_all() noexcept;
    void orphan() noexcept override;

private:
    friend labelled_wait;

    /// Takes out the longest waiter that is not paused, or else the longest. Null if there is none.
    [[nodiscard]] labelled_wait* take_next() noexcept;

    std::size_t size_ = 0;
};

class [[nodiscard("wait() does nothing until you co_await it")]] labelled_wait final : public ticket_waiter,
                                                                                       public plain_wait {
public:
    labelled_wait(wait_queue_state& queue, std::string_view label);
    labelled_wait(const labelled_wait& other);
    labelled_wait(labelled_wait&&) noexcept = default;
    ~labelled_wait();

    bool suspend(promise_base& caller);
    void resume() noexcept { standing_ = standing::outside; }

    [[nodiscard]] const char* kind() const noexcept override;
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::turn; }
    bool start_wait(promise_base& caller) override { return suspend(caller); }

    /// Whether wake_one has woken it, so that the wake is passed on if it is cancelled before its turn.
    [[nodiscard]] bool is_chosen() const noexcept { return standing_ == standing::chosen; }
    void mark_chosen() noexcept { standing_ = standing::chosen; }

private:
    friend wait_queue_state;
    enum class standing : std::uint8_t {
        outside,
        queued,
        chosen, // by wake_one, and it has not run yet
    };

    pooled_array<char> label_; // with its null, or empty
    standing standing_ = standing::outside;
};

} // namespace coframe::detail
