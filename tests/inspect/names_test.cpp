#include "support/stage.hpp"

#include <array>
#include <map>

// What snapshots and failures call a task, and where they say that it is.

namespace {

template <class T>
task<> carry(T) {
    co_await never;
}

template <int Count, char Mark>
task<std::array<int, 2>> count() {
    co_await never;
    co_return {};
}

template <class T>
task<std::function<void(T)>> make_callback() {
    co_await never;
    co_return {};
}

task<> shove(auto... /*things*/) {
    co_await never;
}

template <class T>
struct crate {
    task<> open() const { co_await never; }

    template <class U>
    static task<> fill(U) {
        co_await never;
    }
};

struct door {
    task<> open() const { co_await never; }
};

template <class T>
task<> in_a_template(T value) {
    static constexpr auto inner = [](auto) -> task<> { co_await never; };
    return inner(value);
}

task<> throw_from_template(auto error) {
    co_await next_frame;
    throw error;
}

struct named_stage : stage {
    std::string name_of(any_wait wait) {
        const scoped_script<> script = s.spawn(std::move(wait.work));
        return s.snapshot().scripts.back().stack.back().function;
    }

    /// The innermost place of the newest script.
    std::string place() const {
        const std::vector<task_location> stack = s.snapshot().scripts.back().stack;
        return stack.empty() ? "nowhere" : stack.back().file + ':' + std::to_string(stack.back().line);
    }
};

std::string here(int line) {
    return __FILE__ ":" + std::to_string(line);
}

} // namespace

TEST_CASE_METHOD(named_stage, "A template's task has its function's name, whatever the arguments") {
    CHECK(name_of(carry(1)) == "carry");
    CHECK(name_of(carry(std::map<std::string, std::vector<int>>{})) == "carry");
    CHECK(name_of(carry(std::function<void(int)>{})) == "carry");
    CHECK(name_of(carry(&here)) == "carry");
    CHECK(name_of(carry(&door::open)) == "carry");
    CHECK(name_of(carry([] {})) == "carry");
    CHECK(name_of(count<3, '>'>()) == "count");
    CHECK(name_of(count<-3, '('>()) == "count");
    CHECK(name_of(make_callback<int>()) == "make_callback");
    CHECK(name_of(shove()) == "shove");
    CHECK(name_of(shove(1, 2.0, "three")) == "shove");
    CHECK(name_of(in_a_template(std::vector<int>{})) == "lambda");
}

TEST_CASE_METHOD(named_stage, "A member of a template is named as any other member") {
    const door plain;
    const crate<std::function<int(char)>> box;
    CHECK(name_of(plain.open()) == "open");
    CHECK(name_of(box.open()) == "open");
    CHECK(name_of(crate<int>::fill(box)) == "fill");
}

TEST_CASE_METHOD(named_stage, "A template's script has the same name in a snapshot and in a failure") {
    collect_failures();
    s.spawn(throw_from_template(std::runtime_error{"no"}));
    CHECK(s.snapshot().scripts.at(0).name == "throw_from_template");
    s.tick();
    CHECK(failures.at(0).name == "throw_from_template");
    CHECK(failures.at(0).stack.at(0).function == "throw_from_template");
}

TEST_CASE_METHOD(named_stage, "A tween or a condition that is spawned directly shows where it was made") {
    float x = 0;
    const scope home = s.make_scope();
    const auto accessor = [&]() -> float& { return x; };
    const auto is_over = [] { return false; };
    const auto nothing = [](float) {};
    const auto check = [&](const script_handle<>&, int line) { CHECK(place() == here(line)); };
    check(s.spawn(tween(x, 1.0F, 1s)), __LINE__);
    check(s.spawn("named", tween(x, 1.0F, 1s, ease::in_quad)), __LINE__);
    check(home.restart(tween(accessor, 1.0F, frames(5))), __LINE__);
    check(home.spawn(until(is_over)), __LINE__);
    check(s.spawn(animate(1s, nothing)), __LINE__);
    check(s.spawn(tween_by(x, 1.0F, 1s)), __LINE__);
    check(s.spawn(tween_from(x, 1.0F, 1s)), __LINE__);
    check(s.spawn(tween_yoyo(x, 1.0F, 1s)), __LINE__);
    check(home.spawn(tween_punch(x, 1.0F, 1s)), __LINE__);
    check(s.spawn(tween_spring(x, 100.0F)), __LINE__);
    check(s.spawn(home.run(until(is_over))), __LINE__);
    check(s.spawn(repeated([] { return 1s; })), __LINE__);
    check(s.spawn(repeated(3, [] { return 1s; })), __LINE__);
}

TEST_CASE_METHOD(named_stage, "A tween or a condition that is spawned directly says where, if it fails") {
    collect_failures();
    float x = 0;
    const auto fuse = [&] { return s.frame() == 0 ? false : throw std::runtime_error{"no"}; };
    const auto accessor = [&]() -> float& { return fuse(), x; };
    const int line = __LINE__ + 1;
    s.spawn(until(fuse)), s.spawn(tween(accessor, 1.0F, 1s)), s.spawn(all(until(fuse), never));
    s.tick();
    REQUIRE(failures.size() == 3);
    for (const script_failure& failure : failures) CHECK_THAT(to_string(failure), contains(here(line)));
}
