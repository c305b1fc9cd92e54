#include "read_trace.hpp"
#include "support/catch.hpp"
#include "support/fake_clock.hpp"

#include <coframe/coframe.hpp>
#include <coframe/trace.hpp>

#include <cstdlib>
#include <fstream>
#include <new>
#include <sstream>

using namespace coframe;

namespace {

long live_blocks = 0;

/// Keeps nothing, and fails on demand.
struct disk : std::streambuf {
    std::streamsize written = 0;
    bool full = false;

    std::streamsize xsputn(const char* /*text*/, std::streamsize size) override {
        written += full ? 0 : size;
        return full ? 0 : size;
    }
};

task<> count_frames(int& count) {
    for (;; ++count) co_await next_frame;
}

} // namespace

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    ++live_blocks;
    return std::malloc(size + 1);
}

void* operator new(std::size_t size) {
    if (void* block = operator new(size, std::nothrow)) return block;
    throw std::bad_alloc{};
}

void operator delete(void* block) noexcept {
    if (block != nullptr) --live_blocks;
    std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
    operator delete(block);
}

TEST_CASE("memory stays flat while scripts come and go") {
    scheduler s;
    disk sink;
    std::ostream out{&sink};
    const trace_writer writer{s, out};
    const auto blocks_after = [&](int ticks) {
        for (int i = 0; i < ticks; ++i) {
            s.spawn("a name that is too long for a small string", frames(3));
            s.tick();
        }
        return live_blocks;
    };

    const long early = blocks_after(20);
    const std::streamsize written_early = sink.written;
    const long late = blocks_after(1000);
    CHECK(early > 0);
    CHECK(late == early);
    CHECK(sink.written > 40 * written_early);
}

TEST_CASE("a trace that was never closed lacks only its closing bracket") {
    scheduler s;
    std::ostringstream out;
    const trace_writer writer{s, out};
    s.spawn("short", frames(1));
    s.tick();
    CHECK_THAT(read_trace(out.str() + "]").at("short"), contains("finished"));
}

TEST_CASE("a stream that is not open is refused") {
    scheduler s;
    std::ofstream unopened{""};
    CHECK_THROWS_AS(trace_writer(s, unopened), std::invalid_argument);
    CHECK_THROWS_WITH(trace_writer(s, unopened), contains("was the file opened?"));
    CHECK_NOTHROW(s.tick());
}

TEST_CASE("a stream that fails is reported once and by close, and the scripts go on") {
    scheduler s;
    disk sink;
    std::ostream out{&sink};
    trace_writer writer{s, out};
    int count = 0;
    s.spawn(count_frames(count));
    s.tick();

    sink.full = true;
    CHECK_THROWS_WITH(s.tick(), contains("the trace is cut short"));
    CHECK_NOTHROW(s.tick());
    CHECK(count == 3);
    CHECK_THROWS_WITH(writer.close(), contains("the trace is cut short"));
}

TEST_CASE("a throwing stream or clock stops the trace, and the handler may destroy the writer") {
    scheduler s;
    disk sink;
    std::ostream out{&sink};
    out.exceptions(std::ios::badbit);
    fake_clock time;
    std::optional<trace_writer> writer{trace_writer{s, out, {.clock = time.reader()}}};
    int failures = 0;
    s.on_error([&](const script_failure&) {
        ++failures;
        writer.reset();
    });

    (GENERATE(true, false) ? sink.full : time.broken) = true;
    const std::streamsize written = sink.written;
    s.tick();
    s.tick();
    CHECK(failures == 1);
    CHECK(sink.written == written);
}

TEST_CASE("close reports a failure that only the last flush finds") {
    struct lazy_disk : disk {
        int sync() override { return -1; }
    } sink;
    std::ostream out{&sink};
    scheduler s;
    trace_writer writer{s, out};
    s.tick();
    CHECK_THROWS_AS(writer.close(), std::runtime_error);
}
