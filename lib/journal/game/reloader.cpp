#include "reloader.hpp"

#include "game_file.hpp"

#include <coframe/finally.hpp>

#include <algorithm>

namespace coframe::detail {
namespace {

/// All that the function of a reload may replace.
class old_code {
public:
    explicit old_code(const saved_game& game)
        : defined_(game.defined), errors_(game.context->errors), types_(game.context->types),
          release_(game.context->release) {}

    void put_back(saved_game& game) && noexcept {
        game.defined = std::move(defined_);
        game.context->errors = std::move(errors_);
        game.context->types = std::move(types_);
        game.context->release = std::move(release_);
    }

private:
    definitions defined_;
    error_types errors_;
    defined_types types_;
    std::optional<pooled_string> release_;
};

/// A load may restart a step or cancel a plain script, so a game that is still as it was saved is left alone.
bool is_as_saved(const saved_game& game, const nlohmann::json& saved) noexcept {
    bool is_same = false;
    static_cast<void>(exception_from([&] { is_same = *write_game(game, true) == saved; }));
    return is_same;
}

} // namespace

joiners_held::joiners_held(saved_game& game) : scripts_(game.scripts) {
    for_each_wait(game.scopes.home(), [this](const strand&, waiter& wait, bool is_in_saved_scope) {
        if (!is_in_saved_scope && wait.form() == wait_form::opened && wait.is_linked())
            at_gates_.push_back(wait);
    });
    scripts_.hold_joiners();
}

joiners_held::~joiners_held() {
    scripts_.release_joiners();
    while (opened_wait* wait = at_gates_.pop_front()) wait->watch_again();
}

reload_result try_new_code(saved_game& game, const nlohmann::json& saved, value_check& values,
                           const std::function<void()>& redefine, reload_options options) {
    const finally tidy{[&] { game.ignored_kinds.clear(); }};
    {
        const phase_guard redefining{game, game_phase::redefining};
        redefine();
    }
    reload_result result{false, replace_game(game, saved, values, true)};
    result.is_taken = std::none_of(result.problems.begin(), result.problems.end(), [&](const auto& problem) {
        return problem.kind == load_problem_kind::failed ||
               (problem.kind == load_problem_kind::diverged && !options.accepts_diverged);
    });
    return result;
}

reload_result reload_game(saved_game& game, const std::function<void()>& redefine, reload_options options) {
    const owned_json saved = write_game(game, true);
    old_code old{game};
    value_check values;
    reload_result result;
    {
        const joiners_held held{game};
        const std::exception_ptr error =
            exception_from([&] { result = try_new_code(game, *saved, values, redefine, options); });
        if (!result.is_taken) {
            std::move(old).put_back(game);
            if (!error || !is_as_saved(game, *saved))
                static_cast<void>(replace_game(game, *saved, values, true));
        }
        if (error) std::rethrow_exception(error);
    }
    if (result.is_taken) game.start_ensured();
    return result;
}

} // namespace coframe::detail
