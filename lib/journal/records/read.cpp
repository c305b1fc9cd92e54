#include "../format/limits.hpp"
#include "format.hpp"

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
    std::array<const nlohmann::json*, 16> read_{};
};

void read_outcome(step_fields& step, step_record& record) {
    const bool has_result =
        !is_timed(record.kind) && record.kind != step_kind::acquire && record.kind != step_kind::subscribe;
    if (const auto result = has_result ? step.find("result") : std::nullopt) {
        record.result.emplace(result->value());
    } else if (const auto error = step.find("error")) {
        record.error = std::make_unique<saved_error>();
        record.error->message = error->text();
        if (const auto type = step.find("type")) record.error->type = type->text();
        if (const auto code = step.find("code"))
            record.error->code = static_cast<int>(code->whole(INT_MIN, INT_MAX));
    } else {
        record.lost = record.finished && step.has_flag("lost");
        record.abandoned = !record.lost && step.has_flag("abandoned");
    }
}

void read_progress(step_fields& step, step_kind kind, step_progress& progress) {
    const save_field left = step.at("left");
    const bool ends = !left.raw().is_string() || left.text() != "never";
    if (ends) progress.total = progress.left = read_time(left);
    if (kind == step_kind::wait) return;

    if (ends) {
        const save_field total = step.at("length");
        progress.total = read_time(total);
        if (progress.total->frames < 0) total.refuse("a length is negative");
        if ((progress.left - *progress.total).frames > 0) left.refuse("more is left than the step's length");
    }
    progress.due = step.has_flag("due");
    if (kind == step_kind::tween) {
        progress.from = step.at("from").value();
        progress.to = step.at("to").value();
    } else {
        const save_field shown = step.at("shown");
        progress.shown = static_cast<float>(shown.number(1));
        if (progress.shown < 0) shown.refuse("a share is negative");
    }
}

/// Gives its inner journal, which is still to be read.
std::optional<save_field> read_step(const save_field& saved, journal_state& book, event_reader& events) {
    step_fields step{saved};
    const std::string& name = step.at("name").text();
    const auto kind = read_choice<step_kind>(step.at("kind"), step_kind_names, "no step is of kind");
    step_record& record = book.append(name, kind);
    std::optional<save_field> inner;
    if (const auto ended = step.find("ended")) {
        record.finished = true;
        record.moment = events.read(*ended);
        read_outcome(step, record);
    } else if (is_timed(kind)) {
        record.progress = std::make_unique<step_progress>();
        read_progress(step, kind, *record.progress);
    } else {
        if (kind == step_kind::subscribe || kind == step_kind::patched) static_cast<void>(saved.at("ended"));
        record.moment = events.read(step.at("began"));
        if (const auto resumes = step.find("resumes"))
            record.resumes = read_choice<resumption>(*resumes, resumption_names, "no step resumes as");
        if (record.resumes == resumption::done)
            read_outcome(step, record);
        else if (kind == step_kind::step)
            inner = step.find("inner");
    }
    if (const auto credit = record.progress ? std::nullopt : step.find("credit"))
        record.credit = read_credit(*credit);
    if (const auto number = step.find("arm"))
        record.arm_number = static_cast<std::uint64_t>(number->whole(0, arm::largest_number));
    if (const auto state = step.find("state")) record.asset_state.emplace(state->value());
    record.may_be_tail = step.has_flag("tail");
    step.refuse_the_rest();
    return inner;
}

/// A journal that is being read. Its fields refer to each other, so it stays in place.
struct open_book {
    open_book(const save_field& from, journal_state& into)
        : whole(from), steps(whole.at("steps")), book(into), count(steps.count(0, SIZE_MAX)),
          before_lap(count) {
        const save_field checkpoint = whole.at("checkpoint");
        if (checkpoint.raw().is_null()) return;
        checkpoint.allow_only({"value", "after"});
        book.loop.kept.emplace(checkpoint.at("value").value());
        before_lap =
            static_cast<std::size_t>(checkpoint.at("after").whole(0, static_cast<std::int64_t>(count)));
    }
    open_book(const open_book&) = delete;

    save_field whole;
    save_field steps;
    std::optional<save_field> step;
    journal_state& book;
    std::size_t count;
    std::size_t before_lap;
    std::size_t next = 0;
};

} // namespace

std::uint64_t event_reader::read(const save_field& saved) {
    const auto moment = static_cast<std::uint64_t>(saved.whole(1, INT64_MAX));
    if (moment == repeated_ && std::exchange(seen_, true)) saved.refuse("another step has the same number");
    taken_.push_back(moment);
    return moment;
}

bool event_reader::find_repeat() {
    std::sort(taken_.begin(), taken_.end());
    const auto found = std::adjacent_find(taken_.begin(), taken_.end());
    if (found != taken_.end()) repeated_ = *found;
    return repeated_ != 0;
}

void check_version(const save_field& saved, const char* key, int newest, const char* what) {
    if (saved.raw().is_string())
        throw journal_error("coframe: the save is a string; parse it first, or load it from a std::istream");
    if (!saved.raw().contains(key))
        throw journal_error(std::string{"coframe: this is not "} + what + ": it has no \"" + key + '"');
    const save_field stated = saved.at(key);
    // Nothing else has been looked at yet, and a message may quote only what is sound.
    if (!stated.raw().is_number()) stated.refuse("expected a number");
    const std::int64_t version = stated.whole(1, INT64_MAX);
    if (version > newest)
        throw journal_error(std::string{"coframe: the save is from a newer release: /"} + key +
                            " is version " + std::to_string(version) + ", and this one reads up to version " +
                            std::to_string(newest));
    if (const auto flaw = find_flaw(saved.raw(), most_json_levels)) flaw->raise("the save");
}

frame_time read_time(const save_field& time) {
    if (!time.raw().is_array()) return time_near(time.number(static_cast<double>(most_saved_frames)));
    time.count(2, 2);
    return {time.item(0).whole(-most_saved_frames, most_saved_frames),
            static_cast<std::uint32_t>(time.item(1).whole(0, frame_time::parts_per_frame - 1))};
}

frame_rate read_rate(const save_field& rate) {
    rate.count(2, 2);
    return {rate.item(0).whole(1, frame_rate::largest_term), rate.item(1).whole(1, frame_rate::largest_term)};
}

std::shared_ptr<journal_state> read_book(const save_field& saved, frame_rate rate, event_reader& events) {
    auto whole = share_pooled<journal_state>();
    whole->run->rate = rate;
    // It keeps its own stack, since some platforms have little.
    pooled_list<open_book> open;
    open.emplace_back(saved, *whole);
    while (!open.empty()) {
        open_book& top = open.back();
        if (top.next == top.count) {
            top.book.open_for_replay();
            open.pop_back();
            continue;
        }
        const std::optional<save_field> inner =
            read_step(top.step.emplace(top.steps.item(top.next)), top.book, events);
        step_record& record = *top.book.records.back();
        record.in_lap = top.next++ >= top.before_lap;
        if (!inner) continue;
        inner->allow_only({"steps", "checkpoint"});
        if (top.book.is_deepest())
            past_limit("journals are nested more than 256 levels deep, at " + excerpt(inner->path()));
        record.inner = top.book.make_inner();
        open.emplace_back(*inner, *record.inner);
    }
    return whole;
}

std::shared_ptr<journal_state> read_save(const nlohmann::json& saved) {
    const save_field top{saved};
    check_version(top, "coframe_journal", save_version, "a journal's save");
    const frame_rate rate = read_rate(top.at("rate"));
    event_reader events;
    return events.checking([&] { return read_book(top, rate, events); });
}

} // namespace coframe::detail
