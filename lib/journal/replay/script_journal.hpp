#pragma once

#include "../records/format.hpp"
#include "journal_run.hpp"

#include <coframe/journal.hpp>

#include <array>
#include <optional>
#include <string_view>

namespace coframe::detail {

class replay_driver;

/// The journal of one saved script, as its game sees it. It is also that script's recorder.
class script_journal : public recorder {
public:
    /// The members of a script's object that read() and write() see to.
    static constexpr std::array<std::string_view, 8> keys{
        "checkpoint", "diverged", "flat", "holds", "lap", "steps", "stray", "unsaved_values"};

    /// For a script that is spawned or adopted.
    void open(ref<game_context> context, const journal& old);

    /// For a script of a save. It changes nothing in the context.
    void read(ref<game_context> context, const save_field& saved, frame_rate rate, event_reader& events);

    /// A save calls this for each script, then assigns the numbers, and then calls write(). Neither changes
    /// anything.
    void add_events(event_numbers& numbers) const { numbers.add(run_.records()); }
    void write(nlohmann::json& saved, const event_numbers& numbers) const;

    /// Whether the strand, which is this script's, may do what a replay must not repeat.
    [[nodiscard]] bool allows_effects(const strand& runner) const noexcept;

    /// Whether the wait that the strand is in goes on from a save, and does not start again.
    [[nodiscard]] bool goes_on(const strand& runner) const noexcept {
        return run_.tree_of(runner).is_saved();
    }

    [[nodiscard]] game_context& context() const noexcept { return run_.context(); }

    /// What a script's function is given as its first argument.
    [[nodiscard]] journal& argument() noexcept { return argument_; }

    /// Throws std::logic_error, which names the rule, if the records break one.
    void validate() const { detail::validate(run_.records()); }

    [[nodiscard]] promise_base* on_wait(strand& runner, wait_sort sort, waiter* wait) final;
    void on_subscribe(strand& runner, counted& box, void (*carry)(value_port&)) final;
    void on_hold(strand& runner, counted* claim) noexcept final;
    void on_lap(strand& runner, const lap_start& lap) final;
    [[nodiscard]] std::uint64_t frame_offset() const noexcept final { return context().frame_offset; }
    [[nodiscard]] std::string_view step_around(const strand& runner) const noexcept final;

private:
    friend journal_run;
    friend replay_driver;

    journal_run run_;
    journal argument_;
    std::optional<pooled_string> orphan_; // as loaded
};

} // namespace coframe::detail
