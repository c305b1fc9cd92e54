#pragma once

#include "logic/cue.hpp"

#include <SDL.h>

#include <deque>

namespace duel {

/// Plays the sounds of cues. On a machine with no sound it stays silent.
class speaker {
public:
    speaker();
    speaker(const speaker&) = delete;
    ~speaker();

    void play(cue_kind kind);

private:
    SDL_AudioDeviceID device_ = 0;
    std::deque<float> coming_; // shared with SDL's thread, under the device's lock
};

} // namespace duel
