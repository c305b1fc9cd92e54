#include "scope_tree.hpp"

#include "../format/limits.hpp"
#include "../records/format.hpp"

#include <algorithm>
#include <cmath>

namespace coframe::detail {
namespace {

scope_state& inside_of(const scope& place) noexcept {
    return *scope_access::state_of(place);
}

/// What is wrong with a path, or null.
const char* flaw_in_path(std::string_view path) {
    if (path.starts_with('/') || path.ends_with('/') || path.find("//") != std::string_view::npos)
        return "has an empty part";
    return size_as_json(path) ? nullptr : "is not UTF-8";
}

std::string_view parent_path(std::string_view path) noexcept {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

[[noreturn]] void refuse_lost_scope(std::string_view path) {
    wrong_state("saved scope '" + excerpt(path) + "' has been overwritten or moved from; use close()");
}

} // namespace

scope_tree::scope_tree(scheduler& scripts) : top_(&nodes_[pooled_string{}].place) {
    *top_ = scripts.make_scope("saved");
    home_ = scope_access::state_of(*top_);
    if (!home_) wrong_state("saved_scripts was given a scheduler that is being destroyed");
}

void scope_tree::require_top() const {
    if (scope_access::state_of(*top_).get() != home_.get()) refuse_lost_scope("");
}

void scope_tree::check(std::string_view path) {
    if (const char* flaw = flaw_in_path(path)) bad_value("the path of scope '" + excerpt(path) + "' " + flaw);
    if (std::count(path.begin(), path.end(), '/') >= static_cast<std::ptrdiff_t>(most_levels))
        past_limit("saved scopes are nested more than 256 levels deep, at '" + excerpt(path) + "'");
}

scope_tree::node& scope_tree::find_or_make(std::string_view path, bool wakes) {
    if (const auto found = nodes_.find(path); found != nodes_.end() && !(wakes && found->second.is_dormant))
        return found->second;
    check(path);
    node* outer = &nodes_.begin()->second;
    for (std::size_t begin = 0; begin < path.size();) {
        const std::size_t end = std::min(path.find('/', begin), path.size());
        auto found = nodes_.find(path.substr(0, end));
        if (found == nodes_.end()) {
            node made{outer->place.make_scope(path.substr(begin, end - begin)), {}, true};
            found = nodes_.emplace(path.substr(0, end), std::move(made)).first;
        }
        outer = &found->second;
        // Its time begins with its first use, as in a game that has never had it.
        if (wakes && std::exchange(outer->is_dormant, false) && scope_access::state_of(outer->place) &&
            outer->place.size() == 0)
            set_scope_time(inside_of(outer->place), {}, {});
        begin = end + 1;
    }
    return *outer;
}

scope& scope_tree::at(std::string_view path) {
    return find_or_make(path, true).place;
}

scope& scope_tree::lend(std::string_view path, bool in_replay) {
    node& found = find_or_make(path, !in_replay);
    for (node* around = &found; !std::exchange(around->is_lent, true);) {
        path = parent_path(path);
        around = &nodes_.find(path)->second;
    }
    return found.place;
}

void scope_tree::set_paused(std::string_view path, bool paused) {
    node& found = find_or_make(path, true);
    if (paused != static_cast<bool>(found.pause)) found.pause = paused ? found.place.pause() : hold{};
}

void scope_tree::close(std::string_view path) {
    check(path);
    // The scripts' destructors may use this tree, so the scopes leave it before any is destroyed.
    pooled_map<pooled_string, node> closed;
    if (const auto own = nodes_.find(path); own != nodes_.end() && !path.empty())
        closed.insert(nodes_.extract(own));
    const pooled_string prefix = path.empty() ? pooled_string{} : pooled_string{path} + '/';
    for (auto next = nodes_.upper_bound(prefix); next != nodes_.end() && next->first.starts_with(prefix);)
        closed.insert(nodes_.extract(next++));
    if (path.empty())
        top_->cancel();
    else if (!closed.empty())
        closed.begin()->second.place = scope{};
}

/// The host may have used a dormant scope through a reference that it kept.
pooled_set<std::string_view, std::less<>> scope_tree::dormant_in_use() const {
    pooled_set<std::string_view, std::less<>> used;
    for (const auto& [path, one] : nodes_) {
        if (!one.is_dormant || (one.place.size() == 0 && one.place.speed() == 1)) continue;
        for (std::string_view around = path; used.insert(around).second;) around = parent_path(around);
    }
    return used;
}

/// A scope that a script has made counts as the saved one around it.
pooled_set<const scope_state*, std::less<>> scope_tree::with_plain_scripts() const {
    pooled_set<const scope_state*, std::less<>> saved;
    pooled_set<const scope_state*, std::less<>> found;
    for_each_unrecorded(*home_, [&](const scope_state& inner) {
        if (saved.empty())
            for (const auto& [path, one] : nodes_) saved.insert(scope_access::state_of(one.place).get());
        const scope_state* around = &inner;
        while (!saved.contains(around)) around = view_of(*around).parent;
        found.insert(around);
    });
    return found;
}

owned_json scope_tree::write() const {
    using nlohmann::json;
    require_top();
    const auto used = dormant_in_use();
    const auto plain = with_plain_scripts();
    owned_json written = json::object();
    for (const auto& [path, one] : nodes_) {
        if (one.is_dormant && !used.contains(path)) continue;
        if (!scope_access::state_of(one.place)) refuse_lost_scope(path);
        const scope_view view = view_of(inside_of(one.place));
        owned_json saved = json::object();
        saved.put("time", write_time(view.time));
        if (one.place.speed() != 1) saved.put("speed", json(one.place.speed()));
        if (view.phase != 0) saved.put("phase", json(view.phase));
        if (view.delta) saved.put("delta", json(*view.delta));
        if (one.pause) saved.put("paused", json(true));
        if (const std::size_t pauses = view.pauses - (one.pause ? 1 : 0)) saved.put("pauses", json(pauses));
        if (view.scales != 0) saved.put("scales", json::array({view.scales, view.scale}));
        if (plain.contains(&inside_of(one.place))) saved.put("plain", json(true));
        written.put(path, std::move(saved));
    }
    return written;
}

pooled_vector<scope_record> scope_tree::read(const save_field& saved, frame_rate saved_rate,
                                             frame_rate rate) {
    pooled_vector<scope_record> records;
    static_cast<void>(saved.at(""));
    for (const auto& member : saved.members()) {
        const save_field one = saved.member(member);
        if (const char* flaw = flaw_in_path(member.first))
            one.refuse(std::string{"the scope's path "} + flaw);
        check(member.first);
        if (!saved.members().contains(std::string{parent_path(member.first)}))
            one.refuse("the scope around it is missing");
        one.allow_only({"time", "phase", "delta", "speed", "paused", "pauses", "scales", "plain"});

        scope_record& record = records.emplace_back();
        record.path = member.first;
        const save_field time = one.at("time");
        record.time = time_at(read_time(time), saved_rate, rate);
        if (record.time.frames < 0) time.refuse("a time is negative");
        if (const auto speed = one.find("speed")) {
            record.speed = speed->number(1000);
            if (record.speed < 0) speed->refuse("a speed is negative");
        }
        if (const auto phase = one.find("phase"))
            record.phase = static_cast<std::uint32_t>(phase->whole(0, frame_time::parts_per_frame - 1));
        if (const auto delta = one.find("delta")) {
            record.delta = static_cast<float>(delta->number(1e38));
            if (*record.delta < 0) delta->refuse("a delta is negative");
        }
        record.is_paused = one.has_flag("paused");
        record.had_plain_script = one.has_flag("plain");
        if (const auto pauses = one.find("pauses"))
            record.pauses = static_cast<std::size_t>(pauses->whole(0, INT32_MAX));
        if (const auto scales = one.find("scales")) {
            scales->count(2, 2);
            record.scales = static_cast<std::size_t>(scales->item(0).whole(0, INT32_MAX));
            record.scale = scales->item(1).number(1e300);
        }
    }
    return records;
}

void scope_tree::renew(std::string_view path, node& one) {
    COFRAME_ASSERT(!path.empty());
    one.place = find_or_make(parent_path(path), false).place.make_scope(path.substr(path.rfind('/') + 1));
}

void scope_tree::begin_load(const pooled_vector<scope_record>& records) {
    for (auto& [path, one] : nodes_) {
        one.pause.release();
        one.is_dormant = !path.empty();
        if (!scope_access::state_of(one.place)) renew(path, one);
        one.place.set_speed(1);
        const scope_view view = view_of(inside_of(one.place));
        one.other_pauses = view.pauses - (path.empty() ? 1 : 0); // the loader's own
        one.other_scales = view.scales;
        if (one.is_lent && one.place.size() == 0) set_scope_time(inside_of(one.place), {}, {});
    }
    for (const scope_record& record : records)
        set_scope_time(inside_of(at(record.path)), record.time, record.delta);
    std::erase_if(nodes_, [](const auto& entry) { return entry.second.is_dormant && !entry.second.is_lent; });
}

void scope_tree::set_paces(const pooled_vector<scope_record>& records) {
    // The replay may have used a scope that was then closed, which must leave no trace in a later one.
    pooled_set<std::string_view, std::less<>> renewed;
    for (auto& [path, one] : nodes_) {
        if (!one.is_dormant) continue;
        const auto is_untouched = [](const node& dormant) {
            const scope_view view = view_of(inside_of(dormant.place));
            return view.pauses == dormant.other_pauses && view.scales == dormant.other_scales &&
                   dormant.place.speed() == 1 && dormant.place.size() == 0;
        };
        if (scope_access::state_of(one.place) && is_untouched(one) && !renewed.contains(parent_path(path)))
            continue;
        renewed.insert(path);
        renew(path, one);
    }
    for (const scope_record& record : records) {
        at(record.path).set_speed(record.speed);
        set_paused(record.path, record.is_paused);
    }
}

void scope_tree::set_phases(const pooled_vector<scope_record>& records) {
    for (const scope_record& record : records)
        if (const auto found = nodes_.find(record.path); found != nodes_.end() && record.phase != 0)
            set_scope_phase(inside_of(found->second.place), record.phase);
}

void scope_tree::compare(const pooled_vector<scope_record>& records, bool is_same_host,
                         std::vector<load_problem>& problems) const {
    for (const scope_record& record : records) {
        const auto found = nodes_.find(record.path);
        if (found == nodes_.end()) continue;
        const node& one = found->second;
        const scope_view view = view_of(inside_of(one.place));
        const auto report = [&](const char* message) {
            problems.push_back({load_problem_kind::not_saved, {}, {}, std::string{record.path}, message});
        };
        const std::size_t other_pauses = is_same_host ? 0 : one.other_pauses;
        const std::size_t other_scales = is_same_host ? 0 : one.other_scales;
        if (record.had_plain_script)
            report("when it was saved, this scope had a script that was not spawned through saved_scripts");
        if (view.pauses != record.pauses + other_pauses + (one.pause ? 1 : 0))
            report(
                "the replay has not brought back the pauses that were held on this scope when it was saved; "
                "from the host, or inside a step, use set_paused");
        const bool is_same_scale =
            other_scales != 0 || std::abs(view.scale - record.scale) <= 1e-12 * record.scale;
        if (view.scales != record.scales + other_scales || !is_same_scale)
            report(
                "the replay has not brought back the scales that were held on this scope when it was saved; "
                "from the host, or inside a step, use set_speed");
    }
}

} // namespace coframe::detail
