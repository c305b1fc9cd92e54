#pragma once

#include "program.hpp"

#include <rapidcheck/Gen.h>

namespace property {

/// Well-formed programs, which shrink by losing nodes and by simplifying those that are left.
[[nodiscard]] rc::Gen<program> programs();

} // namespace property
