#pragma once

#include "../format/json_port.hpp"
#include "../format/saved_error.hpp"
#include "code_listener.hpp"
#include "replay_queue.hpp"

#include <coframe/frame_rate.hpp>

#include <optional>

namespace coframe::detail {

/// What the journals of a whole game share.
struct game_context : counted {
    explicit game_context(frame_rate frames_per_second) noexcept : rate(frames_per_second) {}

    frame_rate rate;
    std::uint64_t moments = 0;
    error_types errors;
    defined_types types;
    std::optional<pooled_string> release; // from set_release
    bool is_other_release = false;        // whether the save that was last loaded is another release's
    std::uint64_t frame_offset = 0;       // the game's frame less the scheduler's, modulo 2^64

    code_listener* listener = nullptr; // while check_saves is watching

    replay_queue queue;
    bool repeats_calls = true; // of animates, in the load that is under way
    bool has_repeated = false;
};

} // namespace coframe::detail
