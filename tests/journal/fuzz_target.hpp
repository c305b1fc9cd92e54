#pragma once

#include <cstddef>
#include <cstdint>

/// Loads any bytes as a save, and plays on from it with the generated script that its "seed" names. It may
/// refuse them, but whatever it accepts has to save and load again at every point. Throws if not.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
