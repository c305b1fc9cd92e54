#pragma once

#include <coframe/scheduler.hpp>

#include <chrono>
#include <functional>
#include <iosfwd>
#include <memory>

namespace coframe {
namespace detail {
class trace_recorder;
}

/// The settings of a trace_writer.
struct trace_options {
    /// The time since any fixed moment. Empty means std::chrono::steady_clock. A step back is no time.
    std::function<std::chrono::nanoseconds()> clock = {};
};

/// Writes what a scheduler does as Chrome trace JSON, for Perfetto: a track of ticks, and a track for each
/// script with its life, its turns, and the code that it runs between turns. Events go straight to the
/// stream, and only live scripts are kept.
///
/// It may be made, closed and destroyed at any time, from a script too, and may outlive the scheduler. If the
/// stream or the clock fails, tracing stops, and that is reported once, like a script's failure.
class trace_writer {
public:
    /// `out` must live until the writer is closed. Throws std::invalid_argument if it has failed already.
    trace_writer(scheduler& scripts, std::ostream& out, trace_options options = {});
    trace_writer(trace_writer&&) noexcept;
    trace_writer& operator=(trace_writer&&) noexcept;

    /// Closes it, and prints a failure that nobody was told of.
    ~trace_writer();

    /// Ends the JSON and flushes the stream. If the trace is not whole, it throws the reason: for a stream,
    /// std::runtime_error. Does nothing the second time.
    void close();

private:
    std::unique_ptr<detail::trace_recorder> recorder_;
};

} // namespace coframe
