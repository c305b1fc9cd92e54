#include "../format/limits.hpp"
#include "format.hpp"

#include <coframe/detail/support/errors.hpp>

#include <algorithm>
#include <climits>

namespace coframe::detail {
namespace {

frame_time read_credit(const save_field& saved) {
    const frame_time credit = read_time(saved);
    if ((credit + frame_time{0, frame_time::tolerance}).frames < 0) saved.refuse("a credit is below -0.001");
    return credit;
}

template <class Enum, std::size_t Count>
Enum read_choice(const save_field& saved, const std::array<const char*, Count>& names, const char* refusal) {
    const auto found = std::find(names.begin(), names.end(), saved.text());
    if (found == names.end()) saved.refuse(refusal + (" '" + excerpt(saved.text()) + "'"));
    return static_cast<Enum>(found - names.begin());
}

/// A step's object. It counts the keys that are read, so that any other can be refused.
class step_fields {
public:
    explicit step_fields(const save_field& step) : step_(step), size_(step.members().size()) {}

    std::optional<save_field> find(std::string_view key) {
        if (count_ == size_) return std::nullopt;
        std::optional<save_field> found = step_.find(key);
        if (found) read_.at(count_++) = &found->raw();
        return found;
    }

    save_field at(std::string_view key) {
        const std::optional<save_field> found = find(key);
        return found ? *found : step_.at(key);
    }

    bool has_flag(std::string_view key) {
        const std::optional<save_field> found = find(key);
        return found && found->flag();
    }

    void refuse_the_rest() const {
        if (count_ == size_) return;
        for (const auto& [key, member] : step_.members())
            if (std::find(read_.begin(), read_.end(), &member) == read_.end())
                step_.refuse('"' + excerpt(key) + "\" does not belong there");
    }

private:
    const save_field& step_;
    std::size_t size_;
    std::size_t count_ = 0;
    std::array<const nlohmann::json*, 32> read_{};
};

/// A tree that is being read. Its fields refer to each other, so it stays in place.
struct open_tree {
    open_tree(const save_field& from, record_tree& into)
        : whole(from), steps(whole.at("steps")), owner(into), count(steps.count(0, UINT32_MAX - 1)) {
        if (!owner.loaded) owner.loaded = std::make_unique<loaded_records>();
        // Only releases 1.0 and 1.1 have this key, and they always do.
        const std::optional<save_field> checkpoint = whole.find("checkpoint");
        is_old = checkpoint.has_value();
        owner.loaded->is_flat = is_old || whole.has_flag("flat");
        if (const auto lap = whole.find("lap")) owner.loop.kept.emplace(lap->value());
        if (!checkpoint || checkpoint->raw().is_null()) return;
        checkpoint->allow_only({"value", "after"});
        owner.loop.kept.emplace(checkpoint->at("value").value());
        static_cast<void>(checkpoint->at("after").whole(0, static_cast<std::int64_t>(count)));
    }
    open_tree(const open_tree&) = delete;

    save_field whole;
    save_field steps;
    std::optional<save_field> step;
    record_tree& owner;
    std::size_t count;
    std::size_t next = 0;
    bool is_old = false;
    pooled_map<std::size_t, record*> forks; // by their places among the steps
};

/// Reads the step that is next in a tree.
class step_reader {
public:
    step_reader(open_tree& in, frame_rate saved_rate, frame_rate rate, event_reader& events)
        : in_(in), saved_(in.step.emplace(in.steps.item(in.next))), fields_(saved_), saved_rate_(saved_rate),
          rate_(rate), events_(events) {}

    /// Gives the tree inside it that is still to be read, and that tree's object.
    std::pair<record_tree*, std::optional<save_field>> read() {
        constexpr const char* no_kind = "no step is of kind";
        auto made = std::make_unique<record>(
            read_choice<record_kind>(fields_.at("kind"), record_kind_names, no_kind));
        record& one = *made;
        if (const auto name = in_.is_old ? std::optional{fields_.at("name")} : fields_.find("name"))
            one.name.emplace(name->text());
        one.home = &read_track();
        read_stage(one);
        if (const auto credit = one.timing ? std::nullopt : fields_.find("credit"))
            one.credit = read_own_credit(*credit);
        if (const auto state = fields_.find("state")) one.asset_state.emplace(state->value());
        one.may_be_tail = fields_.has_flag("tail");
        in_.is_old ? read_old_keys(one) : read_new_keys(one);

        const bool may_have_inner = is_step(one.kind) && one.name && one.stage == record_stage::waiting;
        const std::optional<save_field> inner = may_have_inner ? fields_.find("inner") : std::nullopt;
        fields_.refuse_the_rest();
        if (may_have_inner && !in_.is_old && !inner) static_cast<void>(saved_.at("inner"));
        if (inner || old_wait_) open_inner(one, inner);
        if (const char* flaw = one.find_flaw()) saved_.refuse(flaw);

        // A length that never ends has no record now.
        if (one.kind == record_kind::wait && one.timing && !one.timing->total) return {};
        if (one.branches) in_.forks.emplace(in_.next, &one);
        in_.owner.loaded->add(*one.home, branch_number_, std::move(made));
        return {inner ? one.inner.get() : nullptr, inner};
    }

private:
    [[nodiscard]] frame_time converted(frame_time time) const noexcept {
        return time_at(time, saved_rate_, rate_);
    }

    [[nodiscard]] frame_time read_own_credit(const save_field& saved) const {
        const frame_time credit = read_credit(saved);
        // A negative credit is a rounding error that is too small to matter, and must stay so.
        return credit.frames < 0 && saved_rate_ != rate_ ? frame_time{} : converted(credit);
    }

    record_track& read_track() {
        const std::optional<save_field> fork = in_.is_old ? std::nullopt : fields_.find("in");
        if (!fork) {
            const auto branch_number = in_.owner.loaded->is_flat ? fields_.find("arm") : std::nullopt;
            if (branch_number)
                branch_number_ =
                    static_cast<std::uint64_t>(branch_number->whole(0, record_track::largest_number));
            return in_.owner.root;
        }
        const auto found = in_.forks.find(static_cast<std::size_t>(fork->whole(0, UINT32_MAX)));
        if (found == in_.forks.end()) fork->refuse("no earlier step there is of kind 'branches'");
        return found->second->branches->branch_at(
            static_cast<std::uint32_t>(fields_.at("arm").whole(1, UINT32_MAX) - 1));
    }

    void read_stage(record& one) {
        if (one.kind == record_kind::branches) {
            one.branches = ref<fork_run>{new fork_run{in_.owner, &one}};
        } else if (const auto ended = fields_.find("ended")) {
            one.moment = events_.read(*ended);
            one.stage = record_stage::finished;
            if (read_outcome(one)) return;
            if (fields_.has_flag("lost"))
                one.stage = record_stage::lost;
            else if (fields_.has_flag("abandoned"))
                one.stage = record_stage::abandoned;
        } else if (is_timed(one.kind)) {
            read_timing(one);
        } else {
            if (one.kind == record_kind::subscribe || one.kind == record_kind::patched)
                static_cast<void>(saved_.at("ended"));
            one.moment = events_.read(fields_.at("began"));
            read_resumption(one);
            if (one.stage == record_stage::done && !read_outcome(one) && fields_.has_flag("abandoned"))
                one.stage = record_stage::doomed;
        }
    }

    bool read_outcome(record& one) {
        if (const auto result = fields_.find("result")) {
            one.result.emplace(result->value());
        } else if (const auto error = fields_.find("error")) {
            one.error = ref<saved_error>{new saved_error};
            one.error->message = error->text();
            if (const auto type = fields_.find("type")) one.error->type = type->text();
            if (const auto code = fields_.find("code"))
                one.error->code = static_cast<int>(code->whole(INT_MIN, INT_MAX));
        }
        return one.result || one.error;
    }

    void read_timing(record& one) {
        record_timing& timing = one.timing.emplace();
        const save_field left = fields_.at("left");
        const bool ends = !left.raw().is_string() || left.text() != "never";
        if (ends) timing.total = timing.left = read_time(left);
        if (ends && one.kind != record_kind::wait) {
            const save_field total = fields_.at("length");
            timing.total = read_time(total);
            if (timing.total->frames < 0) total.refuse("a length is negative");
            if ((timing.left - *timing.total).frames > 0) left.refuse("more is left than the step's length");
        }
        if (ends && saved_rate_ != rate_) {
            timing = {converted(*timing.total), converted(timing.left)};
            // Rounding may make a little more be left than the whole length.
            if ((*timing.total - timing.left).frames < 0) timing.left = *timing.total;
        }
        const bool is_due = one.kind != record_kind::wait && fields_.has_flag("due");
        if (is_due || (ends && timing.left.is_used_up())) one.stage = record_stage::ready;
    }

    void read_resumption(record& one) {
        const std::optional<save_field> resumes = fields_.find("resumes");
        const bool is_call =
            in_.is_old && resumes && (resumes->text() == "calling" || resumes->text() == "unstarted");
        if (resumes && !is_call)
            one.stage = read_choice<record_stage>(*resumes, resumption_names, "no step resumes as");
        if (!in_.is_old || !is_step(one.kind)) return;

        // These releases keep a step's one wait in the step's own record.
        if (!resumes || (is_call && one.kind == record_kind::restartable)) {
            const bool has_inner = one.kind == record_kind::step && saved_.find("inner");
            one.stage = has_inner ? record_stage::waiting : record_stage::restarts;
        } else if (one.stage == record_stage::waiting || one.stage == record_stage::ready) {
            old_wait_ = std::make_unique<record>(is_call ? record_kind::call : record_kind::step);
            old_wait_->stage = std::exchange(one.stage, record_stage::waiting);
            old_wait_->moment = one.moment;
            if (resumes->text() == "unstarted") old_wait_->start = callee_start::never;
        }
    }

    void read_old_keys(record& one) {
        if (one.kind == record_kind::once ||
            (one.kind > record_kind::animate && one.kind != record_kind::acquire &&
             one.kind != record_kind::subscribe))
            saved_.at("kind").refuse(std::string{"no step is of kind '"} + name_of(one.kind) +
                                     "' in this version");
        if (is_step(one.kind)) one.sole_wait = record_kind::step;
        if (!one.timing || one.kind == record_kind::wait) return;
        one.details = nlohmann::json::object();
        if (one.kind == record_kind::tween) {
            for (const char* key : {"from", "to"}) one.details.put(key, owned_json{fields_.at(key).value()});
        } else {
            const save_field shown = fields_.at("shown");
            if (shown.number(1) < 0) shown.refuse("a share is negative");
            one.details.put("shown", owned_json{shown.raw()});
        }
    }

    void read_new_keys(record& one) {
        one.is_prompt = fields_.has_flag("prompt");
        one.ends_lap = fields_.has_flag("lap_end");
        one.cancels_callee = fields_.has_flag("cancels");
        one.was_passed = fields_.has_flag("passed");
        one.is_reported = fields_.has_flag("reported");
        if (const auto count = fields_.find("count"))
            one.count = static_cast<std::uint32_t>(count->whole(2, record::longest_run));
        if (const auto first = fields_.find("first")) one.first_moment = events_.read(*first);
        if (const auto start = fields_.find("start"))
            one.start = read_choice<callee_start>(*start, callee_start_names, "no call starts");
        if (const auto wait = is_step(one.kind) ? fields_.find("of") : std::nullopt)
            one.sole_wait = read_choice<record_kind>(*wait, record_kind_names, "no step is of kind");
        if (const auto details = fields_.find("details")) {
            // A wait's values lie up to three levels down.
            static_cast<void>(details->members());
            if (find_flaw(details->raw(), most_levels + 3)) static_cast<void>(details->value());
            one.details = owned_json{details->raw()};
        }
    }

    void open_inner(record& one, const std::optional<save_field>& inner) {
        if (inner)
            in_.is_old ? inner->allow_only({"steps", "checkpoint"})
                       : inner->allow_only({"steps", "lap", "flat"});
        if (inner && in_.owner.level >= most_levels + (in_.is_old ? 0 : 1))
            past_limit("journals are nested more than 256 levels deep, at " + excerpt(inner->path()));
        one.inner = ref<record_tree>{new record_tree{&one}};
        one.inner->loaded = std::make_unique<loaded_records>();
        if (!old_wait_) return;
        one.inner->loaded->is_flat = true;
        old_wait_->asset_state = std::exchange(one.asset_state, std::nullopt);
        one.inner->loaded->add(one.inner->root, 0, std::move(old_wait_));
    }

    open_tree& in_;
    const save_field& saved_;
    step_fields fields_;
    frame_rate saved_rate_;
    frame_rate rate_;
    event_reader& events_;
    std::uint64_t branch_number_ = 0;
    std::unique_ptr<record> old_wait_;
};

} // namespace

ref<record_tree> read_tree(const save_field& saved, frame_rate saved_rate, frame_rate rate,
                           event_reader& events) {
    ref<record_tree> whole{new record_tree{nullptr}};
    // It keeps its own stack, since some platforms have little.
    pooled_list<open_tree> open;
    open.emplace_back(saved, *whole);
    while (!open.empty()) {
        open_tree& top = open.back();
        if (top.next == top.count) {
            open.pop_back();
            continue;
        }
        const auto [inner, object] = step_reader{top, saved_rate, rate, events}.read();
        ++top.next;
        if (inner) open.emplace_back(*object, *inner);
    }
    return whole;
}

ref<record_tree> read_single_journal(const nlohmann::json& saved, std::optional<frame_rate> rate) {
    const save_field top{saved};
    check_version(top, "coframe_journal", single_journal_version, "a journal's save");
    const frame_rate saved_rate = read_rate(top.at("rate"));
    static_cast<void>(top.at("steps"));
    static_cast<void>(top.at("checkpoint"));
    event_reader events;
    return events.checking([&] { return read_tree(top, saved_rate, rate.value_or(saved_rate), events); });
}

} // namespace coframe::detail
