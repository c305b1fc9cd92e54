#pragma once

#include "roster.hpp"
#include "scope_tree.hpp"

#include <coframe/saved_scripts.hpp>

#include <functional>
#include <string>

namespace coframe::detail {

struct journal_access {
    static saved_game& game_of(const saved_scripts& saves) noexcept { return saves.game(); }
};

/// What a game's code has told its saved_scripts. No load changes it, and a reload may take it back.
struct definitions {
    pooled_map<pooled_string, ref<kept_value>> values;
    pooled_map<pooled_string, ref<script_kind>> kinds;
    std::map<script_start, std::size_t, start_order,
             pooled_allocator<std::pair<const script_start, std::size_t>>>
        ensured; // with the order of the calls
    std::function<void(std::string_view, nlohmann::json&)> upgrade;
};

enum class game_phase : std::uint8_t {
    playing,
    redefining, // the function of a reload is running
    loading,    // the save says which scripts and pauses there are, whatever a replay asks for
    restarting, // the end of a load, in which what scripts ask for is new
};

/// What a saved_scripts has. Waits for the end of a script share it.
class saved_game final : public counted {
public:
    explicit saved_game(scheduler& scripts);

    /// Whether calls that start, stop or pause scripts do nothing.
    [[nodiscard]] bool is_frozen() const noexcept {
        return phase == game_phase::redefining || phase == game_phase::loading;
    }

    /// False if such a call is to be ignored. If a replay would repeat it, that also fails the script.
    [[nodiscard]] bool admits(const char* call, call_site where);

    /// These two throw std::invalid_argument if the kind is not defined, or does not take the arguments.
    saved_id spawn(script_start start, journal progress);
    void ensure(const script_start& start);

    /// Ends a load: starts what has been ensured, unless this playthrough has had it.
    void start_ensured();

    /// Adds a script that has its id, and its task unless it is shelved.
    void enlist(const ref<saved_script>& script);

    void cancel(saved_id id) noexcept;
    void close(std::string_view path);

    /// Cancels every script. The game is frozen, so the destructors that this runs change nothing here.
    void clear() noexcept;

    /// Null once the scheduler is gone.
    [[nodiscard]] scheduler* living_scheduler() const noexcept;

    /// The kept values as one object.
    [[nodiscard]] owned_json write_values() const;

    definitions defined;
    ref<game_context> context;
    frame_rate rate;
    game_phase phase = game_phase::playing;
    bool is_broken = false; // a load has broken off, so this is no game to be saved

    // A load replaces these.
    owned_json unknown_values = nlohmann::json::object(); // loaded, and not kept by this game
    start_history history;
    std::uint64_t last_id = 0;
    roster scripts;
    scope_tree scopes;

    /// The kinds whose spawn the function of a reload has asked for in vain.
    pooled_set<pooled_string, std::less<>> ignored_kinds;

private:
    [[nodiscard]] ref<saved_script> prepare(script_start start, journal progress) const;
    saved_id launch_new(const ref<saved_script>& script);
    void launch_once(const ref<saved_script>& script);
    [[nodiscard]] strand* saved_caller() const noexcept;

    scheduler* scheduler_;
};

/// Puts a game in a phase while it lives.
class phase_guard {
public:
    phase_guard(saved_game& game, game_phase phase) noexcept
        : game_(game), before_(std::exchange(game.phase, phase)) {}
    phase_guard(const phase_guard&) = delete;
    ~phase_guard() { game_.phase = before_; }

private:
    saved_game& game_;
    game_phase before_;
};

/// How errors name a kept value.
[[nodiscard]] std::string role_of_value(std::string_view name);

} // namespace coframe::detail
