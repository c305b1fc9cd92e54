#include "rehearsal.hpp"

namespace rpg {

void rehearsal::begin_frame(controls player) {
    note_scene();
    last_frame_ = {playing_->current().saves.save(), player};
}

std::optional<std::string> rehearsal::replay_scene() {
    note_scene();
    if (!scene_) return "no scene has begun yet";
    if (auto failure = playing_->go_back(scene_->save, playing_->current_code())) return failure;
    last_frame_ = scene_;
    playing_->step(scene_->player);
    return std::nullopt;
}

std::optional<std::string> rehearsal::undo_frame(script_code code) {
    if (!last_frame_) return "no frame has been played yet";
    return playing_->go_back(last_frame_->save, code);
}

void rehearsal::note_scene() {
    if (playing_->has_begun_a_scene()) scene_ = last_frame_;
}

} // namespace rpg
