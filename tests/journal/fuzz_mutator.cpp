#include "fuzz_target.hpp"

#include <algorithm>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t largest);

/// Half of the changes are to bytes and half to the save's structure, so the fuzzer needs no corpus.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t largest,
                                               unsigned seed) {
    if (seed % 2 == 0) return LLVMFuzzerMutate(data, size, largest);
    const std::string text = playing::mutated({data, data + size}, seed);
    const std::size_t kept = std::min(text.size(), largest);
    std::copy_n(text.begin(), kept, data);
    return kept;
}
