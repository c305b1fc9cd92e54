#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/saved_id.hpp>

namespace coframe::detail {

class saved_game;

/// Waits for the end of a saved script. It looks that up only when it starts, since in a replay it may be
/// made before the script is back.
class [[nodiscard("ended() does nothing until you co_await it")]] ended_wait final : public waiter,
                                                                                     public plain_wait {
public:
    ended_wait(saved_game& game, saved_id id) noexcept;

    bool suspend(promise_base& caller) noexcept;
    void resume() const noexcept {}
    [[nodiscard]] const char* kind() const noexcept override { return "script"; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::signal; }
    bool start_wait(promise_base& caller) override { return suspend(caller); }
    [[nodiscard]] saved_id awaited() const noexcept { return id_; }

private:
    ref<counted> game_;
    saved_id id_;
};

} // namespace coframe::detail
