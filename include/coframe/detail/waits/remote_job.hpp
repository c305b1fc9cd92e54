#pragma once

#include <coframe/completion.hpp>
#include <coframe/stop_flag.hpp>
#include <coframe/task.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace coframe::detail {

/// The work of one run_on.
class remote_job {
public:
    remote_job(const remote_job&) = delete;
    remote_job& operator=(const remote_job&) = delete;
    virtual ~remote_job() = default;

    virtual void run() = 0;

protected:
    remote_job() noexcept = default;
};

/// The function's copies share the job, on any threads, and the first call alone runs it.
[[nodiscard]] std::function<void()> share_job(std::unique_ptr<remote_job> job);

template <class F>
concept job_function = std::invocable<F&, const stop_flag&> || std::invocable<F&>;

template <job_function F>
auto call_job(F& function, [[maybe_unused]] const stop_flag& stop) {
    if constexpr (std::invocable<F&, const stop_flag&>)
        return function(stop);
    else
        return function();
}

template <class F>
using job_result = decltype(detail::call_job(std::declval<F&>(), std::declval<const stop_flag&>()));

template <class F, class Result = job_result<F>>
class function_job final : public remote_job {
public:
    function_job(F&& function, completion_setter<Result> done)
        : done_(std::move(done)), function_(std::in_place, std::move(function)) {}

private:
    void run() override {
        const stop_flag stop{done_};
        result_slot<Result> result;
        std::exception_ptr error = exception_from([&] {
            if (stop.stop_requested()) return;
            if constexpr (std::is_void_v<Result>)
                detail::call_job(*function_, stop);
            else
                result.value.emplace(detail::call_job(*function_, stop));
        });
        function_.reset(); // what it captured is gone before the script goes on
        if (!error) error = exception_from([&] { deliver(result); });
        if (error) done_.fail(std::move(error));
    }

    void deliver([[maybe_unused]] result_slot<Result>& result) {
        if constexpr (std::is_void_v<Result>)
            done_.set();
        else if (result.value)
            done_.set(std::move(*result.value));
    }

    completion_setter<Result> done_;
    std::optional<F> function_;
};

/// Keeps no share of the job, so that an executor which drops it abandons the wait.
template <class Executor, class F>
void submit_job(Executor& executor, F& function, completion<job_result<F>>& done) {
    executor(detail::share_job(std::make_unique<function_job<F>>(std::move(function), done.setter())));
}

COFRAME_DETAIL_BEGIN_LOCAL_FRAME

template <class Executor, class F>
task<job_result<F>> run_remotely(Executor executor, F function) {
    refuse_inside_world("run_on");
    completion<job_result<F>> done;
    detail::submit_job(executor, function, done);
    co_return co_await done;
}

COFRAME_DETAIL_END_LOCAL_FRAME

} // namespace coframe::detail
