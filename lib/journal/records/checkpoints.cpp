#include "checkpoints.hpp"

#include "record_tree.hpp"

#include <coframe/assert.hpp>

#include <algorithm>

namespace coframe::detail {
namespace {

/// Whether a script makes it without a wait. In the loop's own code, its line is not known then.
bool is_effect(const record& one) noexcept {
    return one.kind == record_kind::once || one.kind == record_kind::subscribe ||
           one.kind == record_kind::state;
}

/// The innermost track that both are within. Null if they run side by side.
record_track* shared_track(record_track& a, record_track& b) noexcept {
    const record* fork_of_a = nullptr;
    record_track* shared = &a;
    for (; !b.is_within(*shared); shared = shared->parent()) fork_of_a = shared->fork;
    const record_track* below = &b;
    while (below != shared && below->parent() != shared) below = below->parent();
    return below != shared && below->fork == fork_of_a ? nullptr : shared;
}

/// The records of a track whose serials are above `after` and up to `last`.
struct record_span {
    /// The first for which `test` gives true, or null. It may forget the record that it is given.
    template <class Test>
    record* find(Test test) const noexcept {
        for (record* next = after < last ? track.first_after(after) : nullptr; next && next->serial <= last;)
            if (record* one = std::exchange(next, track.records.after(*next)); test(*one)) return one;
        return nullptr;
    }

    template <class Visitor>
    void for_each(Visitor visit) const noexcept {
        find([&](record& one) { return visit(one), false; });
    }

    [[nodiscard]] record* back() const noexcept {
        record* one = track.records.back();
        while (one && one->serial > last) one = track.records.before(*one);
        return one && one->serial > after ? one : nullptr;
    }

    [[nodiscard]] std::uint64_t count_waits_at(std::uint32_t hash) const noexcept {
        std::uint64_t count = 0;
        for_each(
            [&](const record& one) { count += !is_effect(one) && one.site.hash == hash ? one.count : 0; });
        return count;
    }

    /// The first whose line is known and less than `bound`, or else the first of those with the lowest.
    [[nodiscard]] const record* topmost(int bound) const noexcept {
        const record* top = nullptr;
        find([&](const record& one) {
            if (one.site.line != 0 && (!top || one.site.line < top->site.line)) top = &one;
            return top && top->site.line < bound;
        });
        return top;
    }

    const record_track& track;
    std::uint64_t after;
    std::uint64_t last;
};

/// Works out where, between two checkpoints, the later lap may begin.
class lap_border {
public:
    /// `is_this_laps` says that the value of a checkpoint is that of its own lap.
    lap_border(record_span between, int checkpoint_line, bool is_this_laps) noexcept
        : between_(between), head_(*between.track.head),
          top_(between.topmost(checkpoint_line)), // NOLINT(*-optional-access)
          checkpoint_line_(checkpoint_line), is_this_laps_(is_this_laps) {}

    /// Gives the records that are to stay though they may be of the tail. Those before them surely are. It
    /// gives nothing if a replay could begin at the wrong one.
    [[nodiscard]] std::optional<record_span> find_unsure() noexcept {
        if (is_this_laps_ && is_above_checkpoint(top_)) return std::nullopt;
        const record* sure = head_.is_blank() ? nullptr : find_sure_head();
        if (!head_.is_blank() && (!sure || may_begin_elsewhere(*sure))) return std::nullopt;

        const std::uint64_t last = sure ? sure->serial - 1 : between_.last;
        std::uint64_t after = last;
        std::size_t starts = 0;
        bool is_before_start = true;
        const list<record>& records = between_.track.records;
        for (const record* one = records.back(); one && one->serial > between_.after;
             one = records.before(*one)) {
            if (one->serial > last) continue;
            const bool is_unplaced = is_effect(*one) && one->site.line == 0;
            if (!is_unplaced) is_before_start = sure ? !is_surely_tail(*one, sure) : may_begin_lap(*one);
            if (!is_before_start && sure) break;
            if (!is_before_start) continue;
            const bool may_begin_inside = one->count > 1 && (sure || is_beside_checkpoint(*one));
            if (may_begin_inside || starts == starts_.size()) return std::nullopt;
            starts_.at(starts++) = one;
            after = one->serial - 1;
        }
        if (sure && is_mistakable(*sure, after)) return std::nullopt;
        for (std::size_t index = 0; index < starts; ++index)
            if (is_mistakable(*starts_.at(index), after)) return std::nullopt;
        return record_span{between_.track, after, last};
    }

    /// Whether a replay may come to its checkpoint before the records that stay. A checkpoint above a wait of
    /// the first head may be in the loop's header, or one that the first lap has left out.
    [[nodiscard]] bool may_all_be_tail() const noexcept {
        return !is_this_laps_ && (head_.is_blank() || head_.last_line >= checkpoint_line_);
    }

private:
    [[nodiscard]] bool is_above_checkpoint(const record* one) const noexcept {
        return one && one->site.line < checkpoint_line_;
    }

    /// Whether its line does not say on which side of the checkpoint it is.
    [[nodiscard]] bool is_beside_checkpoint(const record& one) const noexcept {
        return one.site.line == checkpoint_line_ || one.site.line == 0 || checkpoint_line_ == 0;
    }

    /// `head` shows that the checkpoint is in the loop's body, and not in its header.
    [[nodiscard]] bool is_surely_tail(const record& one, const record* head) const noexcept {
        return head && head->site.line != 0 && head->site.line <= checkpoint_line_ &&
               one.site.line > checkpoint_line_;
    }

    /// The first record that is surely of the later lap, or null.
    [[nodiscard]] const record* find_sure_head() const noexcept {
        // What only the first lap began with may stand between restore() and the loop.
        if (head_.source_line != 0 && (!top_ || top_->site.line > head_.source_line)) return nullptr;
        if (head_.source_line != 0 && is_above_checkpoint(top_)) return top_;
        // A tail may be at the same site, but then the lap has more of them than the first had.
        if (between_.count_waits_at(head_.hash) != head_.count) return nullptr;
        return between_.find(
            [&](const record& one) { return !is_effect(one) && one.site.hash == head_.hash; });
    }

    /// Looks for the signs of laps that have had no checkpoint.
    [[nodiscard]] bool may_begin_elsewhere(const record& sure) const noexcept {
        const record_span before{between_.track, between_.after, sure.serial - 1};
        const record* tail = before.find([&](const record& one) { return is_surely_tail(one, &sure); });
        const auto is_again = [&](const record& one) {
            return &one != tail && one.site.hash == tail->site.hash;
        };
        if (tail && before.find(is_again)) return true;
        if (!may_all_be_tail()) return false;
        // The last effects may be the whole head. It does no harm if one takes a namesake with the same
        // result.
        const record* last = between_.back();
        for (std::size_t left = starts_.size(); left != 0 && last != &sure && is_effect(*last); --left) {
            const record* first = between_.find([&](const record& one) { return one.name == last->name; });
            if (first->result.has_value() != last->result.has_value() || first->error || last->error ||
                (first->result && **first->result != **last->result))
                return true;
            last = between_.track.records.before(*last);
        }
        return false;
    }

    /// For a loop whose first checkpoint came before any wait. It may begin its lap, or have ended an empty
    /// one.
    [[nodiscard]] bool may_begin_lap(const record& one) const noexcept {
        if (is_beside_checkpoint(one) || !top_) return true;
        if (is_this_laps_ || is_surely_tail(one, is_above_checkpoint(top_) ? top_ : nullptr)) return false;
        if (one.serial <= top_->serial || is_above_checkpoint(top_)) return one.serial <= top_->serial;
        // A lap may have passed without a checkpoint, so the next may begin wherever the script has gone
        // back.
        const record* before = between_.track.records.before(one);
        while (before != top_ && is_effect(*before)) before = between_.track.records.before(*before);
        return one.site.line < before->site.line || one.site.hash == before->site.hash ||
               one.site.hash == top_->site.hash;
    }

    /// Whether a replay that begins with `start` would take an earlier record whose serial is above `after`.
    [[nodiscard]] bool is_mistakable(const record& start, std::uint64_t after) const noexcept {
        return record_span{between_.track, after, start.serial - 1}.find([&](const record& one) {
            return start.name ? one.name == start.name : one.kind == start.kind || is_step(one.kind);
        }) != nullptr;
    }

    record_span between_;
    const first_head& head_;
    const record* top_;
    int checkpoint_line_;
    bool is_this_laps_;
    std::array<const record*, 64> starts_{}; // with more, the search would take too long
};

const record* find_namesake(const record& one, record_span among) noexcept {
    return among.find([&](const record& other) { return other.name == one.name; });
}

} // namespace

void checkpoint_loop::begin(owned_json value, const call& where) noexcept {
    COFRAME_ASSERT(!has_begun());
    kept = std::move(value);
    home_ = where.track;
    restore_line_ = where.is_direct ? where.source_line : 0;
    const record_tree& owner = *home_->owner;
    home_->sealed = start_ = owner.last_serial();
    loaded_start_ = owner.loaded ? owner.loaded->furthest : 0;
    // The track must outlast this loop's use of it, so an endless loop around it may not forget this lap.
    ++checkpoints_;
}

void checkpoint_loop::end_lap(owned_json value, const call& where) noexcept {
    ++checkpoints_;
    checkpoint now{std::move(value), where, where.track->owner->last_serial()};
    where.track->sealed = now.serial;
    if (first_own_line_ == 0) note_first(now);
    if (values_ == value_of::unknown && last_ && *last_->value == *now.value) values_ = value_of::next_lap;
    if (is_in_loop_header(now)) {
        last_.reset();
        earlier_.reset();
        return keep(*home_, std::move(now.value), start_, now.serial);
    }
    const bool has_forgotten = forget_laps(now);
    note_heads(*where.track, has_forgotten);
    earlier_ = std::exchange(last_, std::move(now));
    if (has_forgotten) earlier_.reset();
}

void checkpoint_loop::note_first(const checkpoint& first) noexcept {
    first_own_line_ = std::max(first.where.own_line, 1);
    const bool has_new_value = *first.value != **kept; // NOLINT(*-optional-access): begin() has set it
    if (const auto& loaded = home_->owner->loaded) loaded->forget_tail(*first.where.track, has_new_value);
    note_heads(*first.where.track, true);

    // The record of a combinator that the checkpoint is in counts for nothing.
    bool has_records = false;
    const record* fork = nullptr;
    for (const record_track* around = first.where.track; around;
         fork = around->fork, around = around->parent())
        has_records |= around->first_after(start_) != (fork && fork->serial > start_ ? fork : nullptr);
    if (has_new_value)
        values_ = value_of::next_lap;
    else if (!has_records)
        values_ = value_of::this_lap;
}

void checkpoint_loop::note_heads(record_track& track, bool may_forget) const noexcept {
    for (record_track* around = &track; around && !around->head; around = around->parent()) {
        first_head& head = around->head.emplace(first_head{.effects_end = start_, .may_forget = may_forget});
        const record_span records{*around, start_, UINT64_MAX};
        bool is_leading = true;
        records.for_each([&](const record& one) {
            is_leading = is_leading && is_effect(one) && one.name && one.site.line == 0;
            if (is_leading) head.effects_end = one.serial;
            if (head.source_line == 0) head.source_line = one.site.line;
            head.last_line = std::max(head.last_line, one.site.line);
            if (head.count != 0 || is_effect(one)) return;
            head.hash = one.site.hash;
            head.count = records.count_waits_at(head.hash);
        });
    }
}

/// In `for (int lap = restore(0);; checkpoint(++lap))`, with the body on later lines, there is no tail.
bool checkpoint_loop::is_in_loop_header(const checkpoint& now) const noexcept {
    return values_ == value_of::next_lap && now.where.is_direct && now.where.source_line == restore_line_ &&
           now.where.track == home_ && !home_->fork && home_->head &&
           home_->head->source_line > restore_line_ &&
           !home_->owner->find_live_asset(*home_, start_, now.serial);
}

bool checkpoint_loop::forget_laps(checkpoint& now) noexcept {
    if (!last_ || values_ == value_of::unknown) return false;
    if (forget_before_head(*last_, now)) return true;
    // In a branch, the lap that has just ended may be the one that suspends the strand.
    const record_track* track = now.where.track;
    if (earlier_ && track->fork && earlier_->where.track == track && last_->where.track == track)
        static_cast<void>(forget_before_head(*earlier_, *last_));
    return false;
}

bool checkpoint_loop::forget_before_head(checkpoint& from, checkpoint& to) noexcept {
    record_track* const track = shared_track(*from.where.track, *to.where.track);
    if (!track || !track->is_within(*home_) || !track->head || !track->head->may_forget) return false;
    const first_head& head = *track->head;
    // A replay that comes to a checkpoint first takes it for `to`.
    if (head.is_blank() && (from.where.own_line != first_own_line_ || to.where.own_line != first_own_line_))
        return false;

    const bool is_this_laps = values_ == value_of::this_lap;
    lap_border border{{*track, from.serial, to.serial}, from.where.source_line, is_this_laps};
    const std::optional<record_span> unsure = border.find_unsure();
    const bool may_drop_all = border.may_all_be_tail() && to.where.track == track;
    if (!unsure ||
        !lets_branches_begin(*track, track->first_after(may_drop_all ? to.serial : unsure->last)) ||
        track->owner->find_live_asset(*track, start_, unsure->last))
        return false;

    // The first effects stay until a lap shows that they are the loop's own.
    const record_span opening{*track, start_, head.effects_end};
    const record_span staying{*track, unsure->after, to.serial};
    const auto is_mistakable = [&](const record& one) {
        const record* other = find_namesake(one, staying);
        return other && other->site.hash != one.site.hash;
    };
    if (opening.find(is_mistakable)) return false;
    opening.for_each([&](record& one) {
        one.may_be_tail = true;
        if (find_namesake(one, staying)) track->owner->forget(one);
    });
    unsure->for_each([](record& one) { one.may_be_tail = true; });
    if (record* end = staying.back(); end && border.may_all_be_tail())
        end->ends_lap = head.is_blank() ? *from.value != *to.value
                                        : !to.where.is_direct || to.where.source_line != restore_line_;
    keep(*track, std::move(is_this_laps ? to.value : from.value), head.effects_end, unsure->after);
    return true;
}

void checkpoint_loop::keep(record_track& track, owned_json value, std::uint64_t after,
                           std::uint64_t last) noexcept {
    record_tree& owner = *track.owner;
    kept = std::move(value);
    owner.forget_range(track, after, last);
    if (owner.loaded) owner.loaded->forget_passed(track, loaded_start_);
}

} // namespace coframe::detail
