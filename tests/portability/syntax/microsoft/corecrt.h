// Lets mingw-w64's C headers stand in for Microsoft's. They expect a GNU compiler, and only they see one.
#pragma once

#define __GNUC__ 12
#define __GNUC_MINOR__ 2
#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#include_next <corecrt.h>
#pragma pop_macro("_MSC_VER")
#undef __GNUC__
#undef __GNUC_MINOR__

// libc++ leaves these to Microsoft's C library.
extern "C++" {
template <class T> int fpclassify(T) noexcept;
template <class T> bool isfinite(T) noexcept;
template <class T> bool isinf(T) noexcept;
template <class T> bool isnan(T) noexcept;
template <class T> bool isnormal(T) noexcept;
template <class T, class U> bool isgreater(T, U) noexcept;
template <class T, class U> bool isgreaterequal(T, U) noexcept;
template <class T, class U> bool isless(T, U) noexcept;
template <class T, class U> bool islessequal(T, U) noexcept;
template <class T, class U> bool islessgreater(T, U) noexcept;
template <class T, class U> bool isunordered(T, U) noexcept;
}

// mingw-w64 lacks these two.
extern "C" float _strtof_l(const char*, char**, _locale_t);
extern "C" long double _strtold_l(const char*, char**, _locale_t);
