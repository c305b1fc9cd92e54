// Apple's systems have `long long` for the 64-bit integers and `long` for size_t. This makes glibc do the same.
#pragma once

#define __int64_t glibc_int64_t
#define __uint64_t glibc_uint64_t
#include_next <bits/types.h>
#undef __int64_t
#undef __uint64_t
typedef long long __int64_t;
typedef unsigned long long __uint64_t;
