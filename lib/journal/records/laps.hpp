#pragma once

#include "record.hpp"

#include <coframe/detail/scheduler/call_site.hpp>

#include <optional>

namespace coframe::detail {

/// The loop of one journal: its checkpoint, and which records that lets it forget.
///
/// A replay from an older checkpoint is always right, but one from the newest is right only if the script
/// does nothing more before it comes round to restore()'s place. So a checkpoint first waits:
///
/// - If the next step is the *head*, the same call as the first step after restore(), the script has come
///   round. The checkpoint is kept, and all steps before it are forgotten.
/// - Otherwise it is kept when the next checkpoint comes. The steps between the two may begin with a *tail*
///   of the lap before, so a replay passes over those that precede the first one that it comes to.
class laps {
public:
    explicit laps(journal_state& book) noexcept : book_(book) {}

    void begin(nlohmann::json value, const strand* caller);
    void end_lap(nlohmann::json value, const strand* caller, call_site where);

    /// A step has come up, and has claimed that record or none.
    [[nodiscard]] lap_stamp arrive(const step_request& request, const strand& runner, const arm& branch,
                                   const step_record* claimed);

    /// That step has been given its record for good.
    void add(step_record& record, const arm& branch, lap_stamp stamp) noexcept;

    void expect_tail() noexcept { has_tail_ = true; }

    std::optional<nlohmann::json> kept; // the checkpoint's value

private:
    struct checkpoint {
        nlohmann::json value;
        arm branch;
        bool is_fresh = true; // no step has followed it
    };

    void refuse_subscriptions(const arm& branch, call_site where) const;
    void keep_with_tail(const arm& next);

    /// Keeps the waiting checkpoint, and forgets the records within `around` for which `is_over` is true.
    template <class Choice>
    void keep(const arm& around, Choice is_over) noexcept;

    journal_state& book_;
    bool restored_ = false;
    bool has_tail_ = false; // among the loaded records
    enum class saved_lap : std::uint8_t { untouched, entered, forgotten } saved_lap_ = saved_lap::untouched;
    std::optional<arm> home_; // restore()'s. It is not known before a single journal's first step
    std::uint64_t count_ = 0;
    std::optional<checkpoint> waiting_;
    std::optional<pooled_string> head_name_;
    std::uint64_t head_site_ = 0;
    list<step_record> records_;
    list<step_record> outside_; // those that are not within last_loop_, so that laps need not look at them
    arm last_loop_;
};

} // namespace coframe::detail
