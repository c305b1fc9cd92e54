#include "difference.hpp"
#include "world.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/support/errors.hpp>
#include <coframe/rewind_history.hpp>

#include <deque>
#include <string>
#include <utility>

namespace coframe {

struct rewind_history::state {
    /// Turns the newest record, or a copy of it, into the one `count` before.
    void undo(detail::world_image& image, std::size_t count) const {
        for (std::size_t step = 0; step < count; ++step) older[step].undo(image);
    }

    std::weak_ptr<detail::world> world;
    std::size_t length = 0;
    detail::world_image newest;
    std::deque<detail::world_difference> older; // the most recent first
};

rewind_history::rewind_history(const std::shared_ptr<detail::world>& world, std::size_t length) {
    detail::refuse_inside_world("a rewind_history");
    if (length == 0) detail::bad_value("a rewind_history must have room for at least 1 record");
    state_ = std::make_unique<state>();
    state_->world = world;
    state_->length = length;
}

rewind_history::rewind_history(rewind_history&&) noexcept = default;
rewind_history& rewind_history::operator=(rewind_history&&) noexcept = default;
rewind_history::~rewind_history() = default;

void rewind_history::record() {
    const std::shared_ptr<detail::world> world = resting_world();
    auto& [watched, length, newest, older] = *state_;
    if (newest.empty() || length == 1) return world->save(newest, detail::image_layout::in_place);

    const detail::world::view now{*world};
    now.reserve_in(newest, detail::image_layout::in_place);
    older.emplace_front(newest, now).bring_up_to_date(newest, now);
    if (older.size() == length) older.pop_back();
}

void rewind_history::go_back(std::size_t count) {
    const std::shared_ptr<detail::world> world = resting_world();
    require_record(count);
    // The search through globals needs the older image, and a refusal must leave the records as they are.
    if (world->will_search_globals()) {
        look_back(count);
        return forget(count);
    }
    world->require_nothing_lost(state_->newest);
    forget(count);
    world->overwrite(state_->newest);
}

void rewind_history::look_back(std::size_t count) {
    const std::shared_ptr<detail::world> world = resting_world();
    require_record(count);
    detail::world_image image = state_->newest;
    state_->undo(image, count);
    world->require_nothing_lost(image);
    world->overwrite(image);
}

void rewind_history::forget(std::size_t count) {
    state_->undo(state_->newest, count);
    for (; count != 0; --count) state_->older.pop_front();
}

std::size_t rewind_history::size() const noexcept {
    return !state_ || state_->newest.empty() ? 0 : state_->older.size() + 1;
}

std::size_t rewind_history::bytes() const noexcept {
    if (!state_) return 0;
    std::size_t total = 0;
    for (const auto& part : state_->newest.parts) total += part.lines.capacity() * sizeof(detail::image_line);
    for (const detail::world_difference& difference : state_->older) total += difference.bytes();
    return total;
}

std::shared_ptr<detail::world> rewind_history::resting_world() const {
    if (!state_) detail::wrong_state("the rewind_history has been moved from");
    std::shared_ptr<detail::world> world = state_->world.lock();
    if (!world) detail::wrong_state("the world of this rewind_history has been destroyed");
    world->require_rest();
    return world;
}

void rewind_history::require_record(std::size_t count) const {
    if (count >= size())
        detail::bad_value("a rewind_history with " + std::to_string(size()) + " records cannot go back " +
                          std::to_string(count) + " from its newest");
}

} // namespace coframe
