#pragma once

#include "../records/record_tree.hpp"

#include <coframe/detail/journal/mark.hpp>
#include <coframe/detail/scheduler/recorder.hpp>
#include <coframe/detail/support/heap.hpp>

namespace coframe::detail {

class journal_run;
class replay_queue;

/// A step's place in a replay. The lowest goes first.
struct replay_rank {
    enum class phase : std::uint8_t { replayed, reentered, restarted, unrecorded };

    phase group = phase::unrecorded;
    std::uint64_t moment = 0; // of the save
    std::uint64_t arrival = 0;
};

/// The tag of a queue's lists of steps.
struct in_queue;

/// A wait or a mark, from when a script comes to it until it ends. It ties the script to one record.
///
/// It *claims* a loaded record if there is one, and as a waiter it is then held back until that record's
/// turn. It *takes up* the record, or a new one, once the script has come to it for good, and *closes* it at
/// its end. If it is cancelled before it has taken up a record that it claimed, that goes back for another
/// step.
class journal_step : public waiter,
                     public heap_node,
                     public link<in_queue>,
                     public record_source,
                     public pooled {
public:
    journal_step(const journal_step&) = delete;

    [[nodiscard]] const char* kind() const noexcept final { return "replay"; }
    [[nodiscard]] wait_form form() const noexcept final { return wait_form::none; }
    [[nodiscard]] bool precedes(const journal_step& other) const noexcept;
    void lose_record() noexcept final { record_ = nullptr; }

    /// Tells a listener that the script's own code may run from here on.
    void note_code_begin() const noexcept;

protected:
    /// `label` is null if it has no name, and must outlive it. `track` is where the strand writes.
    journal_step(journal_run& run, strand& runner, record_track& track, record_kind what,
                 const mark_label* label) noexcept;
    ~journal_step();

    [[nodiscard]] record_tree& owner() const noexcept { return *track_.owner; }
    [[nodiscard]] std::string_view name() const noexcept {
        return label_ ? label_->name : std::string_view{name_of(kind_)};
    }
    [[nodiscard]] bool has_outcome() const noexcept {
        return record_ && record_->stage == record_stage::finished;
    }

    /// Whether it is in a branch of a flat tree, which does not say if that branch had begun.
    [[nodiscard]] bool may_never_have_begun() const noexcept {
        return track_.fork && owner().loaded && owner().loaded->is_flat;
    }

    /// Claims the record of its name on its own track.
    void claim_named();

    /// For one that is never held back: claims that record on any track, and notes a new step if there is
    /// none.
    void claim_at_once();

    /// Whether it has to wait for its turn in a replay, or for the end of one.
    [[nodiscard]] bool must_be_held() const noexcept;

    /// Suspends the strand until then.
    bool hold(promise_base& caller) noexcept;
    [[nodiscard]] bool is_held() const noexcept { return is_held_; }

    /// The first thing in its turn, whether or not it was held.
    void go_on() noexcept;

    /// Throws journal_error if the record of its name is of another kind.
    [[noreturn]] void refuse_kind() const;

    void take_up();

    /// Ends its record. One that it has not taken up yet keeps the outcome that it was loaded with.
    void close(record_stage how) noexcept;

    /// Records the exception that is being handled, and throws it on as a replay would.
    [[noreturn]] void fail();

    /// Ends a replayed record, and throws its error if it has one.
    void close_as_loaded();

    /// In a destructor: whether its record is under way.
    [[nodiscard]] bool is_cut_short() const noexcept;

    /// For a destructor: ends such a record as lost or abandoned, and gives back one that it has only
    /// claimed.
    void leave() noexcept;

    void attach(record_asset& asset) noexcept;

    /// Has settle() called at the end of the replay.
    void settle_later() noexcept;
    [[nodiscard]] bool is_unsettled() const noexcept { return place_ == place::unsettled; }

    // What the queue asks of it.

    /// Where its claimed record stands in a replay.
    [[nodiscard]] virtual replay_rank rank() const noexcept;

    /// Whether it only waits to be cancelled, as it was in the game that was saved.
    [[nodiscard]] virtual bool has_lost() const noexcept;

    /// Its turn has come. It makes the strand ready, unless that is to stay as it is.
    virtual void release() noexcept;

    /// Whether the queue is to run its strand once release() has made that ready.
    [[nodiscard]] virtual bool takes_turn_when_released() const noexcept { return true; }

    /// Makes ready what was ready in the save.
    virtual void settle() noexcept = 0;

    journal_run& run_;
    strand& runner_;
    record_track& track_;
    const mark_label* const label_;
    const record_kind kind_;
    record* record_ = nullptr; // only claimed until its place is `reached`
    record_site site_;
    std::uint64_t loaded_moment_ = 0; // its record's, before it was taken up
    owned_json final_details_;        // what its record is to keep when it ends
    frame_time credit_;               // the strand's, which a suspension clears
    bool is_at_once_ = false;         // it is never held back
    bool is_passing_ = false;         // it is a length that the save has no record of, and had gone beyond

private:
    friend replay_queue;

    enum class place : std::uint8_t { outside, queued, beaten, unsettled } place_ = place::outside;
    bool is_held_ = false; // until its turn
    bool is_unrecorded_ = false;
    replay_rank rank_;
};

} // namespace coframe::detail
