#pragma once

#include "engine.hpp"

namespace coframe::detail {

/// To be called when a scope's `holds`, `speed`, `scales` or `skip_timeline` has changed. It brings the
/// change to the scopes inside, and to their strands.
void refresh(scope_state& changed) noexcept;

} // namespace coframe::detail
