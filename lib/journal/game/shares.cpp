#include "shares.hpp"

#include <coframe/detail/waits/animation.hpp>

namespace coframe::detail {
namespace {

template <class Choice>
pooled_vector<animation*> find_tweens(const saved_game& game, Choice is_wanted) {
    pooled_vector<animation*> found;
    for_each_wait(game.scopes.home(), [&](const strand& runner, waiter& wait, bool is_in_saved_scope) {
        if (wait.form() == wait_form::tween && is_wanted(runner, is_in_saved_scope))
            found.push_back(static_cast<animation*>(&wait));
    });
    return found;
}

} // namespace

// It delegates, so that the destructor runs also if this throws.
lifted_shares::lifted_shares(const saved_game& game, bool is_same_host) : lifted_shares() {
    const auto is_lost = [&](const strand& runner, bool is_in_saved_scope) {
        const auto* script = static_cast<const saved_script*>(recorder_of(runner));
        if (script && script->owner == &game.scripts) return !script->goes_on(runner);
        return is_in_saved_scope || !is_same_host;
    };
    const pooled_vector<animation*> lost = find_tweens(game, is_lost);
    lifted_.reserve(lost.size());
    for (animation* tween : lost) lifted_.push_back(tween->lift_share());
}

lifted_shares::~lifted_shares() {
    while (!lifted_.empty()) lifted_.pop_back();
}

void take_back_punches(const saved_game& game) {
    for (animation* tween : find_tweens(game, [](const strand&, bool) { return true; }))
        tween->take_back_share();
}

} // namespace coframe::detail
