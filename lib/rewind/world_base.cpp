#include "world.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/rewind/world_base.hpp>
#include <coframe/detail/support/errors.hpp>

namespace coframe::detail {

world_base::world_base(std::size_t capacity, bool checks_strays) {
    refuse_inside_world("another rewindable world");
    world_ = std::make_shared<world>(capacity, checks_strays);
}

world_base::~world_base() {
    const side_guard outside{{}};
    world_.reset();
}

void* world_base::make_room_for_game(std::size_t bytes, std::size_t alignment) {
    return world_->make_room_for_game(bytes, alignment);
}

void world_base::run_inside(borrowed_action action) {
    world_->visit(action);
}

void world_base::run_last(borrowed_action action) noexcept {
    if (world_->is_visited()) fatal("a rewindable world is destroyed within its own with()");
    world_->visit(action);
}

void world_base::save_image(world_image& image) const {
    world_->save(image);
}

void world_base::restore_image(const world_image& image) {
    world_->require_restorable(image);
    world_->require_nothing_lost(image);
    world_->overwrite(image);
}

std::size_t world_base::bytes_used() const noexcept {
    return world_->used();
}

bool change_or_undo(world_base& base, const std::function<bool()>& change) {
    world_image before;
    base.world_->save(before);
    bool is_kept = false;
    const std::exception_ptr error = exception_from([&] { is_kept = change(); });
    if (!is_kept) base.world_->overwrite(before);
    if (error) std::rethrow_exception(error);
    return is_kept;
}

void require_no_strays(world_base& base) {
    base.world_->require_no_strays();
}

bool is_sound(const world_base& base) noexcept {
    return base.world_->is_sound();
}

} // namespace coframe::detail
