#include <coframe/detail/journal/journal_animation.hpp>

namespace coframe::detail {

void saved_animation::attach(journal_step& step) {
    step_ = &step;
    resumed_ = step.progress() != nullptr;
    if (resumed_) {
        shown_ = step.progress()->shown;
        recall(*step.progress());
    }
    step.begin_timed(this);
}

void saved_animation::show_start() {
    step_progress& progress = *step_->progress();
    if (!resumed_)
        start(progress);
    else if (step_->is_behind())
        show(timing().share(waiting()));
    else if (step_->may_repeat())
        repeat(shown_);
}

} // namespace coframe::detail
