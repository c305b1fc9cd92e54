#include "change_watch.hpp"

namespace coframe::detail {
namespace {

constinit thread_local change_watch* watch_for_next_game = nullptr;

ref<saved_script> script_of(const strand& runner) noexcept {
    return ref<saved_script>{static_cast<saved_script*>(recorder_of(runner))};
}

} // namespace

change_watch::change_watch() noexcept {
    watch_for_next_game = this;
}

change_watch::~change_watch() {
    stop();
}

void change_watch::offer(saved_game& game) {
    if (watch_for_next_game && !is_inside_world()) watch_for_next_game->turn_to(&game);
}

void change_watch::stop() noexcept {
    if (watch_for_next_game == this) watch_for_next_game = nullptr;
    detach();
    if (game_) game_->context->listener = nullptr;
    game_ = {};
    is_in_code_ = false;
    script_ = {};
    changes_.clear();
}

void change_watch::turn_to(saved_game* game) {
    if (game && game == game_.get()) return;
    stop();
    if (!game || !game->living_scheduler()) return;
    game->living_scheduler()->observe(this);
    game_ = ref<saved_game>{game};
    game_->context->listener = this;
}

void change_watch::on_code_begin(const strand& runner, call_site where) noexcept {
    begin(where);
    script_ = script_of(runner);
    if (script_->allows_effects(runner)) is_in_code_ = false;
}

void change_watch::on_code_end(const strand& runner, call_site where) noexcept {
    script_ = script_of(runner);
    end(where);
}

// In the middle of a frame a value may be one that cannot be saved. That stretch is then not watched.

void change_watch::begin(call_site where) noexcept {
    script_ = {};
    began_at_ = where;
    is_in_code_ = !exception_from([&] { before_ = game_->write_values(); });
}

void change_watch::end(call_site where) noexcept {
    const ref<saved_script> script = std::move(script_);
    if (!std::exchange(is_in_code_, false) || !script) return;
    static_cast<void>(exception_from([&] {
        owned_json after = game_->write_values();
        if (*after == *before_) return;
        changes_.push_back(
            {script->id, std::string{script->start.kind}, began_at_, where, before_.take(), after.take()});
    }));
}

} // namespace coframe::detail
