#pragma once

#include <cstdlib>
#include <iostream>

/// An assertion for programs that have no test framework. It also works after main has returned.
inline void check(bool passed, const char* what) {
    if (passed) return;
    std::cout << "FAILED: " << what << std::endl;
    std::_Exit(EXIT_FAILURE);
}
