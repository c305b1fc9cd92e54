#include "value_check.hpp"

#include "problems.hpp"

#include <stdexcept>

namespace coframe::detail {
namespace {

/// Nothing if it cannot be saved.
std::optional<owned_json> try_to_write(const kept_value& value) {
    try {
        return value.write({"kept value"});
    } catch (const journal_error&) {
        return std::nullopt;
    } catch (const std::length_error&) {
        return std::nullopt;
    }
}

} // namespace

void value_check::require_savable(const game_file& file) const {
    run([&] {
        for (const game_file::value& value : file.values) {
            const std::string role = role_of_value(value.name) + ", as it is read from the save,";
            static_cast<void>(value.target->write_loaded(*value.loaded, {role.c_str()}));
        }
    });
}

void value_check::note(const saved_game& game) {
    run([&] {
        noted_.clear();
        for (const auto& [name, value] : game.defined.values) noted_.emplace(name, try_to_write(*value));
    });
}

const std::vector<std::string>& value_check::changes(const saved_game& game) {
    run([&] {
        changes_.clear();
        for (const auto& [name, before] : noted_) {
            const std::optional<owned_json> now = try_to_write(*game.defined.values.find(name)->second);
            if (before && now) {
                if (const auto place = first_difference(**before, **now))
                    changes_.push_back(path_to(name) + *place);
            } else if (before || now) {
                changes_.push_back(path_to(name));
            }
        }
    });
    return changes_;
}

} // namespace coframe::detail
