#pragma once

#include "../format/containers.hpp"
#include "../format/field.hpp"

#include <coframe/detail/journal/owned_json.hpp>
#include <coframe/detail/scheduler/recorder.hpp>
#include <coframe/load_problem.hpp>
#include <coframe/scheduler.hpp>

#include <string_view>
#include <vector>

namespace coframe::detail {

/// A scope as a save holds it.
struct scope_record {
    std::string_view path;
    frame_time time;
    std::uint32_t phase = 0;
    std::optional<float> delta; // what a next_frame that is ready gets from a flush
    double speed = 1;
    bool is_paused = false;

    // A load cannot bring these back by itself, and compares them.
    std::size_t pauses = 0; // besides set_paused's
    std::size_t scales = 0;
    double scale = 1;
    bool had_plain_script = false;
};

/// The scopes of a whole game, by their paths.
class scope_tree {
public:
    explicit scope_tree(scheduler& scripts);

    /// Throws std::invalid_argument or std::length_error for a path that cannot be one.
    static void check(std::string_view path);

    [[nodiscard]] scope& top() noexcept { return *top_; }

    /// What top() was made as. It leads to the scheduler, whatever the host has done to that scope.
    [[nodiscard]] const scope_state& home() const noexcept { return *home_; }

    /// Throws std::logic_error if the host has overwritten top(), or moved from it.
    void require_top() const;

    /// Makes it on first use.
    scope& at(std::string_view path);

    /// The same for the host, whose reference must outlast any load. One that a replay makes is not part of
    /// the game that was saved.
    scope& lend(std::string_view path, bool in_replay);

    void set_paused(std::string_view path, bool paused);
    void close(std::string_view path);

    [[nodiscard]] owned_json write() const;

    /// The records refer to the file's text. Their times are converted to `rate`.
    [[nodiscard]] static pooled_vector<scope_record> read(const save_field& saved, frame_rate saved_rate,
                                                          frame_rate rate);

    // The stages of a load.

    /// For scopes without scripts: sets their times, notes the holds that are not the scripts', and forgets
    /// the scopes that neither the save nor the host has.
    void begin_load(const pooled_vector<scope_record>& records);
    void set_paces(const pooled_vector<scope_record>& records);
    void set_phases(const pooled_vector<scope_record>& records);

    /// With `is_same_host`, the holds that begin_load() found are the very ones that the save has counted.
    void compare(const pooled_vector<scope_record>& records, bool is_same_host,
                 std::vector<load_problem>& problems) const;

private:
    struct node {
        scope place;
        hold pause;
        bool is_dormant = false; // a load has left it out, but the host may still refer to it
        bool is_lent = false;    // it or a scope inside it
        std::size_t other_pauses = 0;
        std::size_t other_scales = 0;
    };

    node& find_or_make(std::string_view path, bool wakes);
    void renew(std::string_view path, node& one);
    [[nodiscard]] pooled_set<std::string_view, std::less<>> dormant_in_use() const;
    [[nodiscard]] pooled_set<const scope_state*, std::less<>> with_plain_scripts() const;

    pooled_map<pooled_string, node> nodes_;
    scope* top_;
    ref<scope_state> home_;
};

} // namespace coframe::detail
