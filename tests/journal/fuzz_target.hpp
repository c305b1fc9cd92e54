#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

/// Loads any bytes as a save, and plays on from it with the generated script that its "seed" names. It may
/// refuse them, but whatever it accepts has to save and load again at every point. Throws if not.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace playing {

/// The save with one part changed, removed or repeated, and still JSON, so that it gets past the parser. For
/// text that is no such save, and now and then otherwise, it gives a new one of a generated script.
[[nodiscard]] std::string mutated(const std::string& text, std::uint32_t seed);

} // namespace playing
