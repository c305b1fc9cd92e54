#include "record.hpp"

#include "record_tree.hpp"

#include <coframe/assert.hpp>

namespace coframe::detail {
namespace {

bool can_be_at(record_kind kind, record_stage stage) noexcept {
    using enum record_stage;
    switch (kind) {
    case record_kind::branches: return stage == waiting;
    case record_kind::once:
    case record_kind::patched:
    case record_kind::subscribe:
    case record_kind::state: return stage >= finished;
    case record_kind::wait:
    case record_kind::tween:
    case record_kind::animate: return stage == waiting || stage == ready || stage >= finished;
    default: return true;
    }
}

} // namespace

record::record(record_kind what) noexcept : kind(what) {}

record::~record() {
    if (running) running->lose_record();
}

void record::become(record_stage next) noexcept {
    COFRAME_ASSERT(place == standing::reached && can_be_at(kind, next));
    // Only a call is replayed by running it again.
    COFRAME_ASSERT(!has_ended() || next == stage || kind == record_kind::call);
    const bool had_ended = has_ended();
    stage = next;
    if (!has_ended() || had_ended) return;
    timing.reset();
    inner = {};
    if (next != record_stage::finished) {
        result.reset();
        error = {};
        credit = {};
    }
    if (next != record_stage::finished || kind == record_kind::call) asset = {};
    if (!asset) asset_state.reset();
}

const char* record::find_flaw() const noexcept {
    const bool has_outcome = stage == record_stage::finished || stage == record_stage::done;
    if (!can_be_at(kind, stage)) return "a record of its kind cannot be at that stage";
    if (kind < record_kind::wait && !name && !(kind == record_kind::step && !has_ended()))
        return "a mark has no name";
    if ((result || error) && !has_outcome) return "it has an outcome, but has not come to one";
    if (kind == record_kind::frame && has_outcome && !result && place != standing::reached)
        return "a frame has no result";
    if (result && error) return "it has both a result and an error";
    if (result && (is_timed(kind) || kind == record_kind::condition || kind == record_kind::acquire ||
                   kind == record_kind::call || kind == record_kind::subscribe))
        return "a record of its kind has no result";
    if (timing.has_value() != (is_timed(kind) && !has_ended())) return "its time left does not suit it";
    if (inner && (!is_step(kind) || (stage != record_stage::waiting && !running)))
        return "it has inner steps, but is not a step that is under way";
    if (static_cast<bool>(branches) != (kind == record_kind::branches)) return "its branches do not suit it";
    if (count == 0 || count > longest_run) return "its count is out of range";
    const bool can_run = (kind == record_kind::wait || kind == record_kind::frame) && !name && !error;
    if (count != 1 && (!can_run || stage != record_stage::finished)) return "it cannot have a count";
    if (start != callee_start::at_once && kind != record_kind::call) return "only a call has a start";
    if (is_prompt && stage != record_stage::finished) return "it is prompt, but has not finished";
    return nullptr;
}

bool record::must_be_reached() const noexcept {
    if (stage == record_stage::lost || may_be_tail || is_reported) return false;
    if (kind == record_kind::patched || kind == record_kind::branches) return false;
    if (!name && is_finished_length()) return false;
    // Release 1.1 does not say what a step waits for. It may be `never`, which leaves no record now.
    const record* wait = inner ? inner->sole_loaded() : this;
    return !wait || wait->name || wait->kind != record_kind::step || wait->stage != record_stage::waiting;
}

bool record::is_unnamed_answer() const noexcept {
    if (name || (kind != record_kind::signal && kind != record_kind::receive)) return false;
    return stage == record_stage::lost || (stage == record_stage::finished && (result || home->is_in_race));
}

std::string path_of(const record& one) {
    std::string path;
    for (const record* part = &one; part; part = part->home->owner->outer) {
        if (part != &one) path.insert(0, 1, '/');
        path.insert(0, part->name ? std::string_view{*part->name} : name_of(part->kind));
    }
    return path;
}

} // namespace coframe::detail
