#pragma once

#include "saved_game.hpp"

#include <optional>
#include <string_view>
#include <vector>

// The format of a whole game, which docs/save-format.md describes. Every later release must read what any
// release wrote.

namespace coframe::detail {

/// It changes nothing in the game, and so may be called from outside the game's world. `is_same_host` is for
/// a reload, through which the host's own scripts go on.
[[nodiscard]] owned_json write_game(const saved_game& game, bool is_same_host);

/// A save whose version has been checked, and whose values have been upgraded.
class game_source {
public:
    game_source(const saved_game& game, const nlohmann::json& saved);
    game_source(const game_source&) = delete;

    [[nodiscard]] const save_field& top() const noexcept { return top_; }
    [[nodiscard]] save_field kept() const { return (upgraded_->is_null() ? top_ : upgraded_top_).at("kept"); }
    [[nodiscard]] bool is_other_release() const noexcept { return is_other_release_; }

private:
    save_field top_;
    owned_json upgraded_; // an object with only "kept", so that errors have the right path
    save_field upgraded_top_{*upgraded_};
    bool is_other_release_ = false;
};

/// A save that has been read and checked in full. Nothing of the running game has changed yet.
class game_file {
public:
    struct value {
        std::string_view name;
        ref<kept_value> target;
        ref<counted> loaded;
    };

    struct entry {
        ref<saved_script> script;
        std::uint64_t spawned = 0; // an event of the save
        std::size_t index = 0;     // in "scripts"
        bool was_shelved = false;  // by the game that saved it, whose load has said so
    };

    game_file(const saved_game& game, const game_source& source);

    /// The script once more, as the save has it and without its code.
    [[nodiscard]] ref<saved_script> read_shelved(const entry& listed) const;

    /// Whether the game that was saved may have known that kind. Saves of version 1 do not say.
    [[nodiscard]] bool may_know(std::string_view kind) const noexcept {
        return !kinds_ || kinds_->contains(kind) || history.has_kind(kind);
    }

    double carried = 0;
    std::optional<std::uint64_t> frame;
    std::uint64_t last_id = 0;
    start_history history;
    pooled_vector<scope_record> scopes;
    pooled_vector<value> values;
    owned_json unknown_values = nlohmann::json::object();
    std::vector<load_problem> missing;
    pooled_vector<entry> scripts; // in spawn order

private:
    void read_values(const save_field& kept);
    void read_kinds(const save_field& saved);
    [[nodiscard]] pooled_vector<entry> read_scripts(const save_field& listed, event_reader& events) const;
    [[nodiscard]] entry read_script(const save_field& listed, std::size_t index, event_reader& events) const;

    const saved_game& game_;
    const save_field& top_;
    frame_rate rate_;
    std::optional<pooled_set<std::string_view, std::less<>>> kinds_;
};

} // namespace coframe::detail
