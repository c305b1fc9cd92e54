#include <coframe/detail/waits/remote_job.hpp>

#include <atomic>
#include <memory>
#include <utility>

namespace coframe::detail {
namespace {

struct shared_job {
    std::unique_ptr<remote_job> work;
    std::atomic<bool> begun = false;
};

/// It has a share of its own, because the job may make its executor drop the function that called this.
void run_job_once(std::shared_ptr<shared_job> job) {
    if (!job->begun.exchange(true)) job->work->run();
}

} // namespace

std::function<void()> share_job(std::unique_ptr<remote_job> job) {
    auto shared = std::make_shared<shared_job>();
    shared->work = std::move(job);
    return [shared] { run_job_once(shared); };
}

} // namespace coframe::detail
