#include "measure.hpp"

#include <coframe/memory.hpp>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace measure {

void clean_heap() {
    coframe::release_unused_memory();
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
}

std::size_t heap_bytes() {
#if defined(__GLIBC__)
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
#else
    return 0;
#endif
}

void expect(benchmark::State& state, std::int64_t done, std::int64_t wanted) {
    if (done != wanted)
        state.SkipWithError(
            ("it did " + std::to_string(done) + " and not " + std::to_string(wanted)).c_str());
}

entry::entry(const workload& work, const std::string& rival, void (*run)(benchmark::State&)) {
    const std::string name = work.name + ('/' + rival);
    for (const std::int64_t scale : {1, 10}) {
        benchmark::RegisterBenchmark(name.c_str(), run)
            ->Arg(work.size * scale)
            ->Iterations(scale == 1 ? work.iterations : (work.iterations + 4) / 5)
            ->Setup([](const benchmark::State&) { clean_heap(); })
            ->Unit(benchmark::kMicrosecond);
    }
}

} // namespace measure
