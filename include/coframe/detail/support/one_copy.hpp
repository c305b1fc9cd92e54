#pragma once

// Marks what many scripts call with the same types. A copy of it in each would be no faster to run, and much
// slower to compile.

#if defined(__GNUC__)
#define COFRAME_DETAIL_ONE_COPY __attribute__((noinline))
#else
#define COFRAME_DETAIL_ONE_COPY
#endif
