#pragma once

#include "../format/containers.hpp"
#include "../format/field.hpp"

#include <coframe/detail/scheduler/replay.hpp>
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

    /// Whether `path` is `outer` or inside it.
    [[nodiscard]] static bool is_within(std::string_view path, std::string_view outer) noexcept;

    [[nodiscard]] scope& top() noexcept { return *top_; }

    /// Makes it on first use. One that a replay makes is not part of the game that was saved.
    scope& at(std::string_view path, bool in_replay = false);

    void set_paused(std::string_view path, bool paused);
    void close(std::string_view path);

    [[nodiscard]] nlohmann::json write();

    /// The records refer to the file's text. Their times are converted to `rate`.
    [[nodiscard]] static pooled_vector<scope_record> read(const save_field& saved, frame_rate saved_rate,
                                                          frame_rate rate);

    // The stages of a load.

    /// For scopes without scripts: sets their times, and notes the holds that are not the scripts'.
    void begin_load(const pooled_vector<scope_record>& records);
    void set_paces(const pooled_vector<scope_record>& records);
    void set_phases(const pooled_vector<scope_record>& records);
    void compare(const pooled_vector<scope_record>& records, std::vector<load_problem>& problems);

private:
    struct node {
        scope place;
        hold pause;
        bool is_dormant = false; // a load has left it out, but the host may still refer to it
        std::size_t other_pauses = 0;
        std::size_t other_scales = 0;
    };

    node& find_or_make(std::string_view path, bool wakes);
    void renew(std::string_view path, node& one);

    pooled_map<pooled_string, node> nodes_;
    scope* top_;
};

} // namespace coframe::detail
