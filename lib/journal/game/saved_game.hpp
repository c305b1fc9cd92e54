#pragma once

#include "../replay/script_journal.hpp"
#include "scope_tree.hpp"

#include <coframe/saved_scripts.hpp>

#include <optional>
#include <string>

namespace coframe::detail {

struct journal_access {
    static saved_game& game_of(const saved_scripts& saves) noexcept { return saves.game(); }
};

/// One script of a whole game, from its spawn or its load until it ends.
class saved_script final : public script_journal {
public:
    bool takes_failure(const script_failure& failure) override;

    [[nodiscard]] load_problem problem(load_problem_kind what, std::string place, std::string message) const;

    saved_id id;
    pooled_string kind;
    pooled_string scope;
    nlohmann::json arguments;
    std::uint64_t spawned = 0; // a moment
    bool has_started = false;

    ref<script_kind> code; // null if its kind is not defined
    task<> body;           // until it is launched
    script_handle<> handle;
    list<waiter> watchers; // of its end
    saved_game* game = nullptr;

    // While it is being loaded.
    bool is_loading = false;
    std::optional<load_problem> failure;
};

/// What a saved_scripts has. Waits for the end of a script share it.
class saved_game final : public counted {
public:
    explicit saved_game(scheduler& scripts);

    /// Gives the script its task, if its kind is defined. Throws journal_error if that does
    /// not take its arguments.
    void prepare(saved_script& script) const;

    /// Adds a script that has been prepared, and launches it if its kind is defined.
    void enlist(const ref<saved_script>& script);

    void cancel(saved_id id) noexcept;
    void close(std::string_view path);

    /// Cancels every script. The destructors that this runs change nothing here.
    void clear() noexcept;

    /// For a script that has ended.
    void remove(saved_script& script) noexcept;

    /// False if the call is to be ignored, since a load is under way. Throws journal_error if a replay would
    /// repeat it.
    [[nodiscard]] bool admits(const char* call, call_site where);

    /// The kept values as one object.
    [[nodiscard]] nlohmann::json write_values() const;
    [[nodiscard]] nlohmann::json write();

    ref<game_context> context{new game_context};
    frame_rate rate;
    pooled_map<pooled_string, ref<kept_value>> values;
    nlohmann::json unknown_values = nlohmann::json::object(); // loaded, and not kept by this game
    pooled_map<pooled_string, ref<script_kind>> kinds;
    pooled_map<std::uint64_t, ref<saved_script>> scripts;
    std::uint64_t last_id = 0;
    bool has_unknown_kinds = false;
    bool is_frozen = false; // the save says which scripts and pauses there are, whatever a replay asks for
    scope_tree scopes;
};

inline constexpr int saves_version = 1;

/// How errors name a kept value.
[[nodiscard]] std::string role_of_value(std::string_view name);

/// The JSON path of the first place in which two values differ, if any.
[[nodiscard]] std::optional<std::string> first_difference(const nlohmann::json& a, const nlohmann::json& b);

/// The path of a member of an object.
[[nodiscard]] std::string path_to(std::string_view key);

[[nodiscard]] std::vector<load_problem> load_game(saved_game& game, const nlohmann::json& file);

} // namespace coframe::detail
