#pragma once

#include <version>

/// Whether a failure that a world keeps has its own type, and not only its nearest standard one.
#if defined(__GLIBCXX__) && !defined(__APPLE__) && !defined(__arm__)
inline constinit bool exceptions_lie_inside = true;
#else
inline constinit bool exceptions_lie_inside = false;
#endif
