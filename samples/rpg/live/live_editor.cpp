#include "live_editor.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace rpg {

namespace {

using std::chrono::steady_clock;

constexpr std::chrono::seconds time_for_news{3};

std::string cause_of_refusal(const std::vector<coframe::load_problem>& problems) {
    const auto failed =
        std::ranges::find(problems, coframe::load_problem_kind::failed, &coframe::load_problem::kind);
    return failed == problems.end() ? to_string(problems.at(0)) : failed->place + ": " + failed->message;
}

std::string cause_of_failure(const coframe::script_failure& failure) {
    if (failure.stack.empty() || !failure.error) return to_string(failure);
    const coframe::task_location& place = failure.stack.back();
    try {
        std::rethrow_exception(failure.error);
    } catch (const std::exception& error) {
        return place.file + ':' + std::to_string(place.line) + ": " + error.what();
    } catch (...) {
        return to_string(failure);
    }
}

} // namespace

live_editor::live_editor(session& playing, const std::filesystem::path& source)
    : playing_(&playing), builder_(source), rehearsal_(playing) {
    std::cerr << "rpg: building the scripts as a plug-in, which takes a while the first time\n";
    take(builder_.build_now());
}

void live_editor::poll() {
    if (const std::optional<build> made = builder_.poll()) take(*made);
}

void live_editor::take(const build& made) {
    std::cerr << made.log;
    if (made.code == nullptr) return report_error(made.error);

    const script_code before = playing_->current_code();
    const auto began = steady_clock::now();
    try {
        const coframe::reload_result result = playing_->reload(made.code);
        if (!result.is_taken) return report_error(cause_of_refusal(result.problems));
        for (const coframe::load_problem& problem : result.problems)
            std::cerr << "rpg: " << to_string(problem) << '\n';
    } catch (const std::exception& error) {
        return report_error(error.what());
    }
    const std::chrono::duration<double, std::milli> swap = steady_clock::now() - began;

    earlier_code_.push_back(before);
    error_.clear();
    news_ = "Reloaded. F6 plays the scene again.";
    news_until_ = steady_clock::now() + time_for_news;
    std::ostringstream line;
    line << "rpg: reloaded in frame " << playing_->state().frame << "; the swap took " << std::fixed
         << std::setprecision(2) << swap.count() << " ms\n";
    std::cerr << line.str();
}

void live_editor::begin_frame(controls player) {
    try {
        rehearsal_.begin_frame(player);
    } catch (const coframe::journal_error& unsaved) {
        if (error_ != unsaved.what()) report_error(unsaved.what());
    }
}

void live_editor::replay_scene() {
    try {
        if (const auto failure = rehearsal_.replay_scene()) report_error(*failure);
    } catch (const coframe::script_error& failed) {
        if (!recover(failed)) throw;
    }
}

bool live_editor::recover(const coframe::script_error& failed) {
    while (!earlier_code_.empty()) {
        const script_code code = earlier_code_.back();
        earlier_code_.pop_back();
        if (rehearsal_.undo_frame(code)) continue;
        report_error(cause_of_failure(failed.failures().front()));
        return true;
    }
    return false;
}

live_status live_editor::status() const {
    if (builder_.is_building()) return {"Building..."};
    if (!error_.empty()) return {error_, true};
    return {steady_clock::now() < news_until_ ? news_ : ""};
}

void live_editor::report_error(std::string text) {
    std::cerr << "rpg: " + text + "\nrpg: the old code plays on\n";
    error_ = std::move(text);
}

} // namespace rpg
