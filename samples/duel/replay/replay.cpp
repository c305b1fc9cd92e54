#include "replay.hpp"

#include <stdexcept>

namespace duel {
namespace {

[[noreturn]] void report_difference(std::size_t frame) {
    throw std::runtime_error("the game differs from the recording in frame " + std::to_string(frame));
}

} // namespace

replay::replay(recording match) : match_(std::move(match)) {
    do {
        if (frame() % frames_between_points == 0) world_.save(points_.emplace_back());
    } while (step());
    if (state().hash != match_.last_hash) report_difference(frame());
    seek(0);
}

bool replay::step() {
    if (frame() == length()) return false;
    const recording::frame next = match_.frames[frame()];
    world_.with([&](game& g) { g.play(next.input); });
    if (static_cast<std::uint8_t>(state().hash) != next.check) report_difference(frame());
    return true;
}

void replay::seek(std::size_t target) {
    target = std::min(target, length());
    world_.restore(points_[target / frames_between_points]);
    while (frame() < target) step();
}

} // namespace duel
