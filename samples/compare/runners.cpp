#include "runners.hpp"

#include "scene/scene.hpp"

#include <coframe/fiber.hpp>
#include <coframe/scheduler.hpp>

#include <vector>

namespace compare {
namespace {

class list_runner final : public runner {
public:
    void start(process which, world& w) override {
        lists_.push_back(which == process::step ? with_lists::step(w) : with_lists::battle(w));
        suppressed_ |= coframe::classic::UpdateTimeConsumeingProc(lists_.back());
    }

    void update() override {
        suppressed_ = false;
        for (auto& list : lists_) suppressed_ |= coframe::classic::UpdateTimeConsumeingProc(list);
        if (!suppressed_) lists_.clear();
    }

    [[nodiscard]] bool takes_input(const world&) const override { return !suppressed_; }

private:
    std::vector<with_lists::command_list> lists_;
    bool suppressed_ = false;
};

using task_maker = coframe::task<> (*)(world&);

class script_runner final : public runner {
public:
    script_runner(task_maker step, task_maker battle) : step_(step), battle_(battle) {}

    void start(process which, world& w) override {
        scripts_.spawn(which == process::step ? step_(w) : battle_(w));
    }

    void update() override { scripts_.tick(); }
    [[nodiscard]] bool takes_input(const world& w) const override { return w.input.is_open(); }

private:
    task_maker step_;
    task_maker battle_;
    coframe::scheduler scripts_;
};

style scripted(const char* name, task_maker step, task_maker battle) {
    return {name, [=] { return std::make_unique<script_runner>(step, battle); }};
}

template <void Function(world&)>
coframe::task<> on_a_fiber(world& w) {
    return coframe::fiber([&w] { Function(w); });
}

} // namespace

style lists() {
    return {"Lists", [] { return std::make_unique<list_runner>(); }};
}

style coroutines() {
    return scripted("Coroutines", with_coroutines::step, with_coroutines::battle);
}

style fibers() {
    return scripted("Fibers", on_a_fiber<with_fibers::step>, on_a_fiber<with_fibers::battle>);
}

style adapted_lists() {
    return scripted("Lists in scripts", with_adapter::step, with_adapter::battle);
}

} // namespace compare
