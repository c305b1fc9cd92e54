#include "format.hpp"

#include <algorithm>
#include <utility>

namespace coframe::detail {
namespace {

using nlohmann::json;

/// What the script has gone past can come back only by its name.
bool is_in_save(const record& one) noexcept {
    return one.place != record::standing::passed || one.name || one.branches;
}

bool has_saved_inner(const record& one) noexcept {
    return one.inner && (!one.running || one.inner->is_saved());
}

bool has_number(const record& one) noexcept {
    return !one.branches && !one.timing;
}

/// The trees that a save holds, each with the object that it goes into.
using unwritten_trees = pooled_vector<std::pair<const record_tree*, json*>>;

/// Writes the members of one step. They come in the order of their keys, which spares the map a search.
class step_writer {
public:
    explicit step_writer(json::object_t& step) noexcept : step_(step) {}

    /// For a value that has no items, and so is destroyed without allocating.
    json& put(std::string_view key, json&& value) {
        return step_.emplace_hint(step_.end(), key, std::move(value))->second;
    }

    void put_owned(std::string_view key, owned_json value) { put(key, nullptr).swap(*value); }
    void put_copy(std::string_view key, const json& value) { put_owned(key, owned_json{value}); }

    void put_flag(std::string_view key, bool is_set) {
        if (is_set) put(key, true);
    }

private:
    json::object_t& step_;
};

/// The numbers that a step's object has from elsewhere.
struct step_numbers {
    std::uint64_t own = 0;
    std::uint64_t first = 0;
    std::uint64_t branch_number = 0;
    std::optional<std::size_t> fork;
};

/// Gives the object for its inner tree, if it has one.
json* write_step(const record& one, const record_state& now, const step_numbers& numbers,
                 json::object_t& into) {
    using enum record_stage;
    step_writer step{into};
    const bool is_animation = now.timing && one.kind != record_kind::wait;

    step.put_flag("abandoned", now.stage == abandoned || now.stage == doomed);
    if (numbers.branch_number != 0) step.put("arm", numbers.branch_number);
    if (numbers.own != 0 && !now.has_ended()) step.put("began", numbers.own);
    step.put_flag("cancels", one.cancels_callee);
    if (now.error && now.error->code != 0) step.put("code", now.error->code);
    if (one.count != 1) step.put("count", one.count);
    if (now.credit != frame_time{} && !now.timing) step.put_owned("credit", write_time(now.credit));
    if (!now.details->is_null()) step.put_copy("details", *now.details);
    step.put_flag("due", is_animation && now.stage == ready);
    if (now.has_ended()) step.put("ended", numbers.own);
    if (now.error) step.put("error", std::string_view{now.error->message});
    if (numbers.first != 0) step.put("first", numbers.first);
    if (numbers.fork) step.put("in", *numbers.fork);
    json* const inner = has_saved_inner(one) ? &step.put("inner", json(json::value_t::object)) : nullptr;
    step.put("kind", name_of(one.kind));
    step.put_flag("lap_end", one.ends_lap);
    if (now.timing) step.put_owned("left", now.timing->total ? write_time(now.timing->left) : json("never"));
    if (is_animation && now.timing->total) step.put_owned("length", write_time(*now.timing->total));
    step.put_flag("lost", now.stage == lost);
    // The script did not come to a lent name in time, so the next load must not give that record back either.
    if (one.name && one.lent != record::lending::lent) step.put("name", std::string_view{*one.name});
    if (is_step(one.kind) && one.sole_wait != record_kind::once &&
        (now.stage == finished || now.stage == done))
        step.put("of", name_of(one.sole_wait));
    step.put_flag("passed", one.was_passed || one.place == record::standing::passed);
    step.put_flag("prompt", one.is_prompt);
    step.put_flag("reported", one.is_reported);
    if (now.result) {
        step.put_copy("result", **now.result);
    } else if (one.kind == record_kind::frame && now.stage == finished) {
        auto& items = step.put("result", json(json::value_t::array)).get_ref<json::array_t&>();
        items.emplace_back(one.tick.frame);
        items.emplace_back(one.tick.delta);
    }
    if (numbers.own != 0 && !now.has_ended() && now.stage != waiting)
        step.put("resumes", resumption_names[static_cast<std::size_t>(std::min(now.stage, done))]);
    if (now.start != callee_start::at_once)
        step.put("start", callee_start_names[static_cast<std::size_t>(now.start)]);
    if (one.asset)
        step.put_owned("state", one.asset->describe());
    else if (one.asset_state)
        step.put_copy("state", **one.asset_state);
    step.put_flag("tail", one.may_be_tail);
    if (now.error && !now.error->type.empty()) step.put("type", std::string_view{now.error->type});
    return inner;
}

void write_steps(const record_tree& owner, const std::uint64_t*& next_number, json& into,
                 unwritten_trees& unwritten) {
    step_writer whole{into.get_ref<json::object_t&>()};
    if (owner.loop.kept) whole.put_copy("lap", **owner.loop.kept);
    auto& steps = whole.put("steps", json(json::value_t::array)).get_ref<json::array_t&>();
    steps.reserve(owner.size());
    pooled_map<const record*, std::size_t> forks;
    bool has_unreached = false;
    walk_tree(owner, [&](const record& one, record_place place) {
        if (!is_in_save(one)) return false;
        has_unreached = has_unreached || one.place != record::standing::reached;
        step_numbers numbers{.branch_number = place.branch_number, .fork = {}};
        if (one.first_moment != 0) numbers.first = *next_number++;
        if (has_number(one)) numbers.own = *next_number++;
        if (place.fork) numbers.fork = forks.at(place.fork);
        if (one.branches) forks.emplace(&one, steps.size());

        std::optional<record_state> now;
        if (one.running) one.running->describe_state(now.emplace(one));
        auto& step = steps.emplace_back(json::value_t::object).get_ref<json::object_t&>();
        if (json* inner = write_step(one, now ? *now : static_cast<const record_state&>(one), numbers, step))
            unwritten.emplace_back(one.inner.get(), inner);
        return true;
    });
    whole.put_flag("flat", has_unreached && owner.loaded->is_flat);
}

} // namespace

void event_numbers::add(const record_tree& top) {
    trees_.emplace(&top, numbers_.size());
    pooled_vector<const record_tree*> trees{&top};
    for (std::size_t next = 0; next < trees.size(); ++next)
        walk_tree(*trees[next], [&](const record& one, record_place) {
            if (!is_in_save(one)) return false;
            const std::uint64_t later = one.place == record::standing::reached ? 0 : std::uint64_t{1} << 63U;
            if (one.first_moment != 0) numbers_.push_back(one.first_moment | later);
            if (has_number(one)) numbers_.push_back(one.moment | later);
            if (has_saved_inner(one)) trees.push_back(one.inner.get());
            return true;
        });
}

void event_numbers::add(std::uint64_t moment) {
    spawns_.emplace(moment, numbers_.size());
    numbers_.push_back(moment);
}

void event_numbers::assign() {
    // Journals that were adopted may share moments, and then the order in which they were added counts.
    pooled_vector<std::pair<std::uint64_t, std::size_t>> events;
    events.reserve(numbers_.size());
    for (const std::uint64_t moment : numbers_) events.emplace_back(moment, events.size());
    if (!std::is_sorted(events.begin(), events.end())) std::sort(events.begin(), events.end());
    std::uint64_t count = 0;
    for (const auto& event : events) numbers_[event.second] = ++count;
}

void write_tree(const record_tree& top, const event_numbers& numbers, json& into) {
    // The members of a JSON object stay where they are, so inner trees can be filled in later.
    unwritten_trees unwritten{{&top, &into}};
    const std::uint64_t* next_number = numbers.of(top);
    for (std::size_t next = 0; next < unwritten.size(); ++next)
        write_steps(*unwritten[next].first, next_number, *unwritten[next].second, unwritten);
}

} // namespace coframe::detail
