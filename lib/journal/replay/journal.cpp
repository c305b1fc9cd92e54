#include "../format/limits.hpp"
#include "../records/format.hpp"
#include "../records/journal_state.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>
#include <coframe/journal.hpp>
#include <coframe/waits.hpp>

namespace coframe {
namespace {

/// Sleeps like any other timed wait, so it costs nothing until it is due.
class saved_sleep : public detail::plain_wait {
public:
    saved_sleep(detail::journal_step& step, length time) noexcept : step_(&step), time_(time) {}

    bool suspend(detail::promise_base& caller) const {
        detail::strand& runner = *caller.runtime->current;
        const std::optional<detail::frame_time> left = step_->plan(time_).left(runner);
        detail::set_credit(runner, {});        // the plan has allowed for it
        if (left) step_->begin_timed(nullptr); // the scheduler asks nobody about a wait that never ends
        return detail::sleep(*caller.runtime, left);
    }

    void resume() const noexcept {}

private:
    detail::journal_step* step_;
    length time_;
};

task<bool> run_patched(detail::step_request request) {
    detail::journal_step step{std::move(request)};
    const bool is_known = co_await detail::in_place<detail::journal_step>{step};
    co_return is_known&& step.replay<bool>();
}

} // namespace

task<bool> journal::patched(std::string_view name) {
    return detail::hide("step", run_patched({book(), name, detail::step_kind::patched}));
}

task<> journal::wait(std::string_view name, length time) {
    return detail::make_step({book(), name, detail::step_kind::wait},
                             [time](detail::journal_step& running) { return saved_sleep{running, time}; });
}

nlohmann::json journal::save() const {
    detail::require_between_ticks("save");
    return detail::write_save(book_ ? *book_ : *detail::share_pooled<detail::journal_state>());
}

journal journal::load(const nlohmann::json& saved) {
    detail::refuse_inside_world("a journal");
    journal loaded;
    loaded.book_ = detail::read_save(saved);
    return loaded;
}

journal journal::load(std::istream& text) {
    detail::refuse_inside_world("a journal");
    return load(detail::parse_save(text));
}

std::vector<std::string> journal::unreplayed() const {
    std::vector<std::string> names;
    if (!book_) return names;
    detail::walk_records(*book_, [&](const detail::step_record& record, const auto& around) {
        if (!record.reached && record.must_be_reached()) names.push_back(detail::path_of(record, around));
        return record.reached;
    });
    return names;
}

const std::shared_ptr<detail::journal_state>& journal::book() {
    detail::refuse_inside_world("a journal");
    if (!book_) book_ = detail::share_pooled<detail::journal_state>();
    return book_;
}

detail::journal_state& journal::book_of_caller() {
    detail::journal_state& own = *book();
    if (const detail::strand* caller = own.run->running_strand())
        if (detail::journal_step* outer = own.run->step_around(caller); outer && outer->is_around(own))
            return *outer->inner_book();
    return own;
}

const nlohmann::json* journal::kept_value() {
    const std::optional<nlohmann::json>& kept = book_of_caller().loop.kept;
    return kept ? &*kept : nullptr;
}

void journal::begin_laps(nlohmann::json value) {
    book_of_caller().loop.begin(std::move(value), book_->run->running_strand());
}

void journal::end_lap(nlohmann::json value, detail::call_site where) {
    book_of_caller().loop.end_lap(std::move(value), book_->run->running_strand(), where);
}

} // namespace coframe
