#pragma once

#include "../replay/code_listener.hpp"
#include "saved_game.hpp"

#include <optional>
#include <string>
#include <vector>

namespace coframe::detail {

/// A script has changed the kept values in code that a replay would run again.
struct unmarked_change {
    saved_id script;
    std::string kind;
    call_site from, to;
    nlohmann::json before, after; // all the kept values
};

/// Finds such changes in one game, for check_saves. It writes the kept values twice for each stretch of code.
class change_watch final : public code_listener, public observer {
public:
    /// Watches the next game that this thread makes, so as to see the turns in its constructor too.
    change_watch() noexcept;
    change_watch(const change_watch&) = delete;
    ~change_watch() override;

    /// A game calls it when it is made.
    static void offer(saved_game& game);

    /// Watches that game from now on, or else none.
    void turn_to(saved_game* game);

    /// Those since the last call.
    [[nodiscard]] std::vector<unmarked_change> take_changes() noexcept { return std::exchange(changes_, {}); }

private:
    void on_code_begin(const strand& runner, call_site where) noexcept override;
    void on_code_end(const strand& runner, call_site where) noexcept override;
    void on_start(const script_info&) override { begin({nullptr, 0}); }
    void on_suspend(const script_info&) override { end({nullptr, 0}); }
    void on_end(const script_info&, script_state) override { end({nullptr, 0}); }

    void begin(call_site where) noexcept;
    void end(call_site where) noexcept;
    void stop() noexcept;

    ref<saved_game> game_;

    // The stretch of code that is running.
    bool is_in_code_ = false;
    ref<saved_script> script_; // null until it is known
    call_site began_at_{nullptr, 0};
    owned_json before_;
    std::vector<unmarked_change> changes_;
};

} // namespace coframe::detail
