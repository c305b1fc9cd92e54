#pragma once

#include <coframe/rewindable.hpp>

#include <cstddef>
#include <memory>

namespace coframe {

/// The last states of a world. It holds one copy of the world, and what changed from each record to the next.
///
/// Recording and going back throw std::logic_error within with(), once the world is destroyed, and for a
/// history that has been moved from. Like rewindable::restore(), going back refuses to lose what is owned
/// from outside.
class rewind_history {
public:
    /// Keeps up to `length` records. Throws std::invalid_argument for 0, and std::logic_error inside a world.
    template <class Game>
    rewind_history(rewindable<Game>& world, std::size_t length) : rewind_history(world.world_, length) {}

    rewind_history(rewind_history&&) noexcept;
    rewind_history& operator=(rewind_history&&) noexcept;
    ~rewind_history();

    /// Adds the world's present state as the newest record. A full history forgets its oldest.
    void record();

    /// Restores the record `count` before the newest, and forgets the newer ones. go_back(0) restores the
    /// newest. Throws std::invalid_argument unless `count` is less than size().
    void go_back(std::size_t count);

    /// As go_back(), but forgets nothing, so that a slider can be dragged both ways.
    void look_back(std::size_t count);

    /// The number of records.
    [[nodiscard]] std::size_t size() const noexcept;

    /// The memory that the records take.
    [[nodiscard]] std::size_t bytes() const noexcept;

private:
    struct state;

    rewind_history(const std::shared_ptr<detail::world>& world, std::size_t length);

    [[nodiscard]] std::shared_ptr<detail::world> resting_world() const;
    void require_record(std::size_t count) const;
    void forget(std::size_t count);

    std::unique_ptr<state> state_;
};

} // namespace coframe
