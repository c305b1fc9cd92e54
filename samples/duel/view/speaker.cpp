#include "speaker.hpp"

#include "art/sounds.hpp"

#include <algorithm>
#include <functional>
#include <span>

namespace duel {

speaker::speaker() {
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0) return;
    SDL_AudioSpec wanted{};
    wanted.freq = sample_rate;
    wanted.format = AUDIO_F32SYS;
    wanted.channels = 1;
    wanted.samples = 512;
    wanted.userdata = &coming_;
    wanted.callback = [](void* data, Uint8* bytes, int size) {
        auto& coming = *static_cast<std::deque<float>*>(data);
        for (float& out :
             std::span{reinterpret_cast<float*>(bytes), static_cast<std::size_t>(size) / sizeof(float)}) {
            out = coming.empty() ? 0 : std::clamp(coming.front(), -1.0F, 1.0F);
            if (!coming.empty()) coming.pop_front();
        }
    };
    device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device_ != 0) SDL_PauseAudioDevice(device_, 0);
}

speaker::~speaker() {
    if (device_ != 0) SDL_CloseAudioDevice(device_);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

void speaker::play(cue_kind kind) {
    if (device_ == 0) return;
    const std::vector<float> wave = sound_of(kind);
    SDL_LockAudioDevice(device_);
    coming_.resize(std::max(coming_.size(), wave.size()));
    std::ranges::transform(wave, coming_, coming_.begin(), std::plus{});
    SDL_UnlockAudioDevice(device_);
}

} // namespace duel
