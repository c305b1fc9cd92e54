#include "stage.hpp"

#include <stdexcept>

namespace fiber_tests {
namespace {

using namespace coframe;

constexpr int line_of_wait = __LINE__ + 2;
void old_dialogue(task<> line) {
    this_fiber::wait(std::move(line));
}

task<> typewriter() {
    co_await frames(10);
}

task_location place_of_failure(task<> work) {
    scheduler scripts;
    std::vector<task_location> stack;
    scripts.on_error([&](const script_failure& failure) { stack = failure.stack; });
    scripts.spawn(std::move(work));
    scripts.tick();
    REQUIRE(stack.size() == 1);
    CHECK(stack[0].file == __FILE__);
    return stack[0];
}

TEST_CASE("a snapshot shows a fiber as one task, at the function and line that wait") {
    stage s;
    s.spawn_fiber([] { old_dialogue(typewriter()); });
    s.tick(4);
    const script_snapshot shown = s.scripts.snapshot().scripts.at(0);
    CHECK(shown.name == "fiber");
    CHECK(shown.waits_for == "time");
    CHECK(shown.frames_left == 6);
    REQUIRE(shown.stack.size() == 2);
    CHECK(shown.stack[0].function == "old_dialogue");
    CHECK(shown.stack[0].file == __FILE__);
    CHECK(shown.stack[0].line == line_of_wait);
    CHECK(shown.stack[1].function == "typewriter");
}

TEST_CASE("a failure points at a fiber's last wait, or else at where the fiber was made") {
    const task_location late = place_of_failure(fiber([] {
        old_dialogue(as_task(frames(1)));
        throw std::runtime_error("late");
    }));
    CHECK(late.function == "old_dialogue");
    CHECK(late.line == line_of_wait);

    const task_location early = place_of_failure(fiber([] { throw std::runtime_error("early"); }));
    CHECK(early.line == __LINE__ - 1);
    CHECK(early.function == "fiber");
}

} // namespace
} // namespace fiber_tests
