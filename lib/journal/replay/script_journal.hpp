#pragma once

#include "../records/format.hpp"
#include "../records/journal_state.hpp"
#include "loose_ends.hpp"

#include <coframe/journal.hpp>

#include <array>
#include <optional>
#include <string_view>

namespace coframe::detail {

class replay_driver;

/// The journal of one saved script, as its game sees it. It is also that script's watcher.
class script_journal : public script_watcher {
public:
    /// The members of a script's object that read() and write() see to.
    static constexpr std::array<std::string_view, 5> keys{"checkpoint", "holds", "steps", "stray",
                                                          "unsaved_values"};

    /// For a script that is spawned or adopted. Throws std::invalid_argument if `old` cannot be adopted.
    void open(ref<game_context> context, journal old);

    /// For a script of a save. It changes nothing in the context.
    void read(ref<game_context> context, const save_field& saved, frame_rate rate, event_reader& events);

    /// A save calls this for each script, then assigns the numbers, and then calls write().
    void add_events(event_numbers& numbers) const;
    void write(nlohmann::json& saved, frame_rate rate, const event_numbers& numbers) const;

    /// Whether the strand, which is this script's, may do what a replay must not repeat.
    [[nodiscard]] bool allows_effects(const strand& runner) const noexcept;

    [[nodiscard]] game_context& context() const noexcept { return *book_->run->game(); }

    /// What a script's function is given as its first argument.
    [[nodiscard]] journal& argument() noexcept { return progress_; }

    void check_wait(const strand& runner, wait_sort sort, std::string_view wait_kind) final;
    void note_subscription(const strand& runner, counted& box) noexcept final;
    void note_hold(const strand& runner, counted* claim) noexcept final;

private:
    friend replay_driver;

    journal progress_;
    std::shared_ptr<journal_state> book_;
    std::optional<pooled_string> stray_;
    loose_ends loose_;
    bool is_loading_ = false;
};

} // namespace coframe::detail
