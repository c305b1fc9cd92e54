#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>

/// Lets a number of calls pass, and then fails the next one, or all from then on.
struct fuse {
    [[nodiscard]] bool blows() noexcept {
        if (!armed || passes-- > 0) return false;
        armed = for_good;
        ++blown;
        return true;
    }

    std::int64_t passes = 0;
    bool for_good = false;
    bool armed = false;
    int blown = 0;
};

/// The places where coframe runs the user's code.
enum class place {
    condition,
    easing,
    accessor,
    animation,
    blend,
    copy,
    move,
    command,
    clock,
    observer,
    handler
};
inline constexpr std::size_t places = static_cast<std::size_t>(place::handler) + 1;

/// What the scene's own code throws when `user_code` blows.
struct injected : std::exception {};

inline fuse allocations;
inline fuse user_code;
inline place last_thrown_from{};

struct outcome {
    int injected_seen = 0;   ///< By the host, by the handler or in a script_error.
    int bad_allocs_seen = 0; ///< Likewise.
    int other_errors = 0;    ///< Apart from the one script that fails on purpose.
    int errands_done = 0;
    int values_alive = 0; ///< After the scheduler has gone.
    bool bystander_kept_time = false;
    bool went_on = false; ///< A script that was spawned afterwards ended on time.
};

inline constexpr int errands = 12;

/// Plays a scene that uses every part of the core, with `fault` armed from its first script to its last tick.
outcome play_scene(fuse& fault);
