#include "../format/limits.hpp"
#include "record_tree.hpp"

#include <coframe/detail/support/errors.hpp>

namespace coframe::detail {
namespace {

const char* find_misplacement(const record_tree& owner, const record& one, record_place place) noexcept {
    if (!one.home || one.home->owner != &owner || one.home->fork != place.fork)
        return "it is on another track";
    if (one.inner && (one.inner->outer != &one || one.inner->level != owner.level + 1))
        return "its inner tree is another's";
    if (one.branches && (one.branches->entry != &one || one.branches->owner != &owner))
        return "its branches are another's";
    if (one.place != record::standing::reached) {
        if (!owner.loaded || !one.queue) return "it has not been reached, and is in no backlog";
        if (one.running || one.asset) return "it is in use, and has not been reached";
        const bool is_listed = one.is_indexed || one.link<of_tree>::is_linked();
        if (is_listed != (one.name && one.place != record::standing::claimed))
            return "its name does not lead to it";
        return nullptr;
    }
    if (one.queue || one.is_indexed) return "it has been reached, and is still in a backlog";
    if (place.fork && place.fork->place != record::standing::reached)
        return "its combinator has not been reached";
    if (one.serial > owner.last_serial()) return "its serial is from the future";
    const bool is_unfolded = one.inner && one.inner->sets_outer_local;
    if (!is_unfolded && (one.running != nullptr) != (!one.has_ended() && !one.branches))
        return "a record has a step just while it is under way";
    const record* before = one.home->records.before(one);
    if (before && before->serial >= one.serial) return "the serials of its track do not rise";
    if (before && before->running && before->kind != record_kind::call)
        return "its track has gone on past a wait that is under way";
    return nullptr;
}

void validate_alone(const record_tree& owner) {
    std::size_t size = 0;
    std::size_t marks = 0;
    std::size_t answers = 0;
    walk_tree(owner, [&](const record& one, record_place place) {
        const char* flaw = find_misplacement(owner, one, place);
        if (!flaw) flaw = one.find_flaw();
        if (flaw) wrong_state("the journal is broken at '" + excerpt(path_of(one)) + "': " + flaw);
        if (one.place != record::standing::reached) return true;
        ++size;
        if (one.name) ++marks;
        if (one.is_unnamed_answer()) ++answers;
        return true;
    });
    if (size != owner.size() || marks != owner.marks() || answers != owner.answers())
        wrong_state("the journal is broken: a tree has lost count of its records");
    if (owner.steps_beaten > owner.steps_here || owner.level > most_levels + 1)
        wrong_state("the journal is broken: a tree has lost count of its steps");
}

} // namespace

void validate(const record_tree& top) {
    validate_alone(top);
    walk_trees(top, [](const record& one) {
        if (one.inner) validate_alone(*one.inner);
        return true;
    });
}

} // namespace coframe::detail
