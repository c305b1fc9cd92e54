#include "../format/limits.hpp"
#include "format.hpp"

#include <coframe/detail/scheduler/whereabouts.hpp>

#include <algorithm>
#include <utility>

namespace coframe::detail {
namespace {

using nlohmann::json;

/// Whether its inner journal is in the save.
bool has_saved_inner(const step_record& record) noexcept {
    return record.inner && !record.starts_over && record.kind != step_kind::restartable &&
           record.resumes != resumption::done;
}

/// A record's times at the rate of the save, which may be another scheduler's.
step_record times_at(const step_record& record, frame_rate rate) {
    step_record times;
    times.rate = record.rate;
    times.credit = record.credit;
    if (record.progress) times.progress = std::make_unique<step_progress>(*record.progress);
    times.convert_to(rate);
    return times;
}

/// The keys come in the map's order, which saves searching it.
void write_fields(const step_record& record, const step_record& times, json::object_t& step) {
    const auto put = [&](const char* key, auto&& value) {
        step.emplace_hint(step.end(), key, std::forward<decltype(value)>(value));
    };
    const step_progress* progress = times.progress.get();
    const bool is_animation = progress && record.kind != step_kind::wait;
    const bool is_tween = progress && record.kind == step_kind::tween;

    if (record.abandoned) put("abandoned", true);
    if (record.arm_number != 0) put("arm", record.arm_number);
    if (!record.finished && !progress) put("began", record.number);
    if (record.error && record.error->code != 0) put("code", record.error->code);
    if (times.credit != frame_time{}) put("credit", write_time(times.credit));
    if (is_animation && progress->due) put("due", true);
    if (record.finished) put("ended", record.number);
    if (record.error) put("error", std::string{record.error->message});
    if (is_tween) put("from", progress->from);
    put("kind", name_of(record.kind));
    if (progress) put("left", progress->total ? write_time(progress->left) : json("never"));
    if (is_animation && progress->total) put("length", write_time(*progress->total));
    if (record.lost) put("lost", true);
    put("name", std::string{record.name});
    if (record.result) put("result", *record.result);
    if (record.resumes != resumption::restarts)
        put("resumes", resumption_names[static_cast<std::size_t>(record.resumes)]);
    if (is_animation && !is_tween) put("shown", progress->shown);
    if (record.asset)
        put("state", record.asset->describe({"queue", record.name}));
    else if (record.asset_state)
        put("state", *record.asset_state);
    if (record.may_be_tail) put("tail", true);
    if (is_tween) put("to", progress->to);
    if (record.error && !record.error->type.empty()) put("type", std::string{record.error->type});
}

} // namespace

void require_between_ticks(const char* call) {
    if (is_inside_any_scheduler())
        wrong_state(std::string{call} + " was called from inside a script, while the world is in the middle "
                                        "of a frame; set a flag, and do it between ticks");
}

void event_numbers::add(journal_state& book) {
    constexpr std::uint64_t unreached = std::uint64_t{1} << 63U;
    walk_records(book, [&](step_record& record, const pooled_vector<step_record*>& around) {
        if ((around.empty() ? book : *around.back()->inner).is_spent(record)) return false;
        if (record.running) record.running->note_state();
        if (!record.progress) add(record.moment | (record.reached ? 0 : unreached), record.number);
        return has_saved_inner(record);
    });
}

void event_numbers::assign() {
    // Journals that were adopted may share moments. Until now each number is the order in which it was added.
    std::sort(events_.begin(), events_.end(),
              [](auto a, auto b) { return a.first != b.first ? a.first < b.first : *a.second < *b.second; });
    std::uint64_t count = 0;
    for (const auto& event : events_) *event.second = ++count;
}

json write_time(frame_time time) {
    const std::int64_t whole = std::clamp(time.frames, -most_saved_frames, most_saved_frames);
    if (time.part == 0 || whole != time.frames) return whole;
    // A double holds the nine decimals of no more than six digits.
    if (whole <= -1'000'000 || whole >= 1'000'000) return json::array({whole, time.part});
    constexpr std::int64_t unit = frame_time::parts_per_frame;
    return static_cast<double>(whole * unit + time.part) / unit;
}

json write_rate(frame_rate rate) {
    return json::array({rate.numerator(), rate.denominator()});
}

void write_book(const journal_state& top, frame_rate rate, json& into) {
    // The members of a JSON object stay where they are, so inner journals can be filled in later.
    pooled_vector<std::pair<const journal_state*, json*>> unwritten{{&top, &into}};
    while (!unwritten.empty()) {
        const journal_state& book = *unwritten.back().first;
        json& written = *unwritten.back().second;
        unwritten.pop_back();

        std::size_t count = 0;
        book.records.for_each([&](const step_record&) { ++count; });
        json::array_t steps;
        steps.reserve(count);
        std::size_t before_lap = 0;
        book.records.for_each([&](const step_record& record) {
            if (book.is_spent(record)) return;
            if (!record.in_lap && before_lap == steps.size()) ++before_lap;
            auto& step = steps.emplace_back(json::value_t::object).get_ref<json::object_t&>();
            if (record.rate == rate)
                write_fields(record, record, step);
            else
                write_fields(record, times_at(record, rate), step);
            if (has_saved_inner(record)) unwritten.emplace_back(record.inner.get(), &step["inner"]);
        });

        written["steps"] = std::move(steps);
        json& checkpoint = written["checkpoint"]; // null if there is none, so that a damaged key is noticed
        if (book.loop.kept) {
            checkpoint["value"] = *book.loop.kept;
            checkpoint["after"] = before_lap;
        }
    }
}

json write_save(journal_state& book) {
    event_numbers numbers;
    numbers.add(book);
    numbers.assign();
    json saved;
    write_book(book, book.run->rate, saved);
    saved["coframe_journal"] = save_version;
    saved["rate"] = write_rate(book.run->rate);
    if (const auto flaw = find_flaw(saved, most_json_levels)) flaw->raise("the save");
    return saved;
}

} // namespace coframe::detail
