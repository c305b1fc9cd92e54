#pragma once

#include "engine.hpp"

namespace coframe::detail {

/// Gives their turns to ready scripts of the table, in order, until something else may come first. False if
/// there is none.
bool run_table(engine& core) noexcept;

} // namespace coframe::detail
