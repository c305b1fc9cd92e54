#pragma once

#include "../format/containers.hpp"
#include "../format/saved_error.hpp"

#include <coframe/detail/journal/journal_step.hpp>
#include <coframe/detail/journal/step_asset.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace coframe::detail {

inline constexpr std::array<const char*, 8> step_kind_names{"step",        "wait",    "tween",     "animate",
                                                            "restartable", "acquire", "subscribe", "patched"};

inline const char* name_of(step_kind kind) noexcept {
    return step_kind_names[static_cast<std::size_t>(kind)];
}

inline bool is_timed(step_kind kind) noexcept {
    return kind == step_kind::wait || kind == step_kind::tween || kind == step_kind::animate;
}

/// How a step that is under way goes on after a load.
enum class resumption : std::uint8_t {
    restarts,  // from its beginning, or through its inner journal
    waiting,   // its one wait is entered again
    ready,     // the same, and that wait is made ready
    done,      // its outcome has come, and it needs only its turn
    calling,   // it awaits a script of scope::run
    unstarted, // the same, but that script has not had its first turn
};

inline constexpr std::array<const char*, 6> resumption_names{"restarts", "waiting", "ready",
                                                             "done",     "calling", "unstarted"};

struct in_book;

/// What a journal knows of one step. Its book owns it. The plain link is for one more of that book's lists.
struct step_record final : link<>, link<in_book>, pooled {
    /// Restates its times, so that they last as long at another rate.
    void convert_to(frame_rate new_rate) noexcept;

    /// Drops all that is needed only while it is under way.
    void drop_work() noexcept;

    /// Whether a script that does not come to it has taken another path.
    [[nodiscard]] bool must_be_reached() const noexcept { return !lost && kind != step_kind::patched; }

    [[nodiscard]] bool is_call() const noexcept {
        return resumes == resumption::calling || resumes == resumption::unstarted;
    }

    // What a save holds.
    pooled_string name;
    step_kind kind = step_kind::step;
    resumption resumes = resumption::restarts;
    bool finished = false;
    bool lost = false;        // it finished by being cancelled, as the loser of a race is
    bool abandoned = false;   // that is its outcome
    bool in_lap = false;      // it began inside the loop, since the checkpoint that is kept
    bool may_be_tail = false; // it may be the end of the lap before, which a replay does not come to
    std::uint64_t moment = 0; // when it finished or else began, in an order that a whole game shares
    std::uint64_t arm_number = 0;
    std::optional<nlohmann::json> result;
    std::optional<nlohmann::json> asset_state;
    std::unique_ptr<saved_error> error;
    frame_rate rate = 60;
    frame_time credit; // the strand's when it finished or, if it has not, when it began
    std::unique_ptr<step_progress> progress;
    std::shared_ptr<journal_state> inner;

    // Its part in this run.
    bool reached = false;            // the script has made it, replayed it or gone on with it
    bool starts_over = false;        // it has waited by itself, so its inner journal is left out of a save
    bool is_claimed = false;         // a step that is held back has it
    journal_step* running = nullptr; // while it is under way
    std::size_t position = 0;        // in the save that it was loaded from, from 1
    std::uint64_t beaten_by = 0;     // for a lost one that was loaded: the moment of the step that won
    std::uint64_t number = 0;        // its moment in the save that is being written
    ref<step_asset> asset;
    arm branch; // inside a loop
    lap_stamp stamp;
};

/// More frames than 100 years have at any rate.
inline constexpr std::int64_t most_saved_frames = 4'000'000'000'000'000;

/// The nearest time to a finite count of frames of either sign, within most_saved_frames.
[[nodiscard]] frame_time time_near(double count) noexcept;

/// The same time at another rate.
[[nodiscard]] frame_time time_at(frame_time time, frame_rate from, frame_rate to) noexcept;

} // namespace coframe::detail
