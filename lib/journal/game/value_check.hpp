#pragma once

#include "game_file.hpp"

#include <coframe/detail/journal/world_door.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace coframe::detail {

/// Writes the kept values as JSON, to see what a load does to them. It is made outside any world and does its
/// work there, so that a world needs no room for the JSON.
class value_check {
public:
    /// The door is null for a game that is in no world.
    explicit value_check(const world_door* door = nullptr) noexcept : door_(door) {}

    /// Throws journal_error if a value has been read as one that could not be saved again.
    void require_savable(const game_file& file) const;

    void note(const saved_game& game);

    /// The JSON path of the first change in each value since note().
    [[nodiscard]] const std::vector<std::string>& changes(const saved_game& game);

private:
    void run(const world_door::action& work) const { door_ ? door_->run_outside(work) : work(); }

    const world_door* door_;
    std::map<std::string_view, std::optional<owned_json>> noted_;
    std::vector<std::string> changes_;
};

} // namespace coframe::detail
