#pragma once

// The build reads its own version from here.

/// The first number of coframe's version, as in `#if COFRAME_VERSION_MAJOR == 1`.
#define COFRAME_VERSION_MAJOR 1
/// The second number. It rises when something is added, and the binary interface may change with it.
#define COFRAME_VERSION_MINOR 2
/// The third number. It rises when a release only corrects faults.
#define COFRAME_VERSION_PATCH 0
