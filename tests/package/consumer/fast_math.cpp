// Under -ffast-math the compiler takes every number to be finite, and drops the usual tests for NaN.

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <cstdlib>
#include <iostream>
#include <stdexcept>

namespace {

using seconds = std::chrono::duration<double>;

int failures = 0;

template <class Error = std::invalid_argument>
void expect_refusal(const char* what, const char* number, const auto& action) {
    try {
        action();
    } catch (const Error&) {
        return;
    }
    std::cout << "FAILED: " << what << " accepted " << number << std::endl;
    ++failures;
}

coframe::task<> remember(coframe::journal& progress, double value) {
    static_cast<void>(co_await progress.step("measure", [value] { return value; }));
    co_await coframe::never;
}

coframe::task<> sleep_for(seconds length) {
    co_await length;
}

} // namespace

int main() {
    for (const char* name : {"nan", "inf", "-inf"}) {
        const double number =
            std::strtod(name, nullptr); // at run time, as a game's own bad number would come
        coframe::scheduler scripts;
        coframe::saved_scripts saves{scripts};
        saves.define("remember", [number](coframe::journal& progress) { return remember(progress, number); });
        coframe::scope world = scripts.make_scope();

        expect_refusal("set_speed", name, [&] { world.set_speed(number); });
        expect_refusal<std::exception>("a journal", name, [&] {
            saves.spawn("", "remember");
            scripts.tick();
        });
    }

    const seconds nan{std::strtod("nan", nullptr)};
    coframe::scheduler scripts;
    expect_refusal("update", "nan", [&] { scripts.update(nan); });
    expect_refusal<coframe::script_error>("a wait", "nan", [&] {
        scripts.spawn(sleep_for(nan));
        scripts.tick();
    });

    const auto endless = scripts.spawn(sleep_for(seconds{std::strtod("inf", nullptr)}));
    scripts.tick();
    if (endless.done()) {
        std::cout << "FAILED: an infinite wait ended\n";
        ++failures;
    }
    return failures;
}
