#pragma once

#include "../replay/script_journal.hpp"
#include "script_start.hpp"

#include <coframe/detail/journal/script_kind.hpp>
#include <coframe/load_problem.hpp>
#include <coframe/scope.hpp>

#include <exception>
#include <optional>
#include <string>
#include <utility>

namespace coframe::detail {

class roster;

/// One script of a whole game, from its spawn or its load until it ends.
///
/// One that cannot run, because its kind is not defined or its replay has failed, is *shelved*. It has no
/// code, and goes from save to save as it is.
class saved_script final : public script_journal {
public:
    /// Gives it its task. Throws journal_error if the kind does not take its arguments.
    void prepare(ref<script_kind> kind);

    [[nodiscard]] bool is_shelved() const noexcept { return !code; }
    [[nodiscard]] load_problem problem(load_problem_kind what, std::string place, std::string message) const;

    bool takes_failure(const script_failure& thrown) override;

    /// In a load, takes_failure has had them already.
    [[nodiscard]] bool is_being_replaced() const noexcept override { return is_replaced || is_loading; }

    saved_id id;
    script_start start;
    std::uint64_t spawned = 0; // a moment
    bool has_started = false;
    bool has_ended = false;
    bool is_replaced = false;

    ref<script_kind> code;
    task<> body; // until it is launched
    script_handle<> handle;
    list<waiter> joiners;    // of its end
    roster* owner = nullptr; // while it is listed there

    // While it is being loaded, it stays listed even if it ends, since it may have to be shelved.
    bool is_loading = false;
    std::exception_ptr error; // the last, which is a callee's unless the script has ended
    std::string error_place;
    bool has_run_out = false; // of memory
};

/// The scripts of a whole game by their ids, and the waits for their ends.
class roster {
public:
    roster() = default;
    roster(const roster&) = delete;
    ~roster() { clear(); }

    [[nodiscard]] saved_script* find(saved_id id) const noexcept;
    [[nodiscard]] auto begin() const noexcept { return scripts_.begin(); }
    [[nodiscard]] auto end() const noexcept { return scripts_.end(); }

    /// Lists a script, and launches it in `home` unless it is shelved. One that had started in the game that
    /// was saved has its first turn at once, paused or not.
    void add(const ref<saved_script>& script, const scope& home);

    /// Lists a shelved script in place of the one with its id, which has ended.
    void shelve(const ref<saved_script>& script);

    /// For a script that has ended, or is shelved.
    void remove(saved_script& script) noexcept;

    /// Removes the shelved scripts of that scope, and of those inside it.
    void remove_shelved(std::string_view path);

    void clear() noexcept;

    /// Between these calls no wait for an end is woken. Each then goes to the script that has its id by then.
    void hold_joiners() noexcept { holds_joiners_ = true; }
    void release_joiners() noexcept;

private:
    using scope_and_id = std::pair<std::string_view, std::uint64_t>;

    pooled_map<std::uint64_t, ref<saved_script>> scripts_;
    pooled_set<scope_and_id, std::less<>> shelved_;
    list<waiter> held_joiners_;
    bool holds_joiners_ = false;
};

} // namespace coframe::detail
