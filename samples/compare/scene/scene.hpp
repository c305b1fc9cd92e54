#pragma once

#include "list_helpers.hpp"
#include "world.hpp"

#include <coframe/task.hpp>

// The scene's two processes, in each style.

namespace compare {

namespace with_lists {
command_list step(world& w);
command_list battle(world& w);
} // namespace with_lists

namespace with_coroutines {
coframe::task<> step(world& w);
coframe::task<> battle(world& w);
} // namespace with_coroutines

namespace with_fibers {
void step(world& w);
void battle(world& w);
} // namespace with_fibers

/// Lists that know nothing of coframe, one of each form, run as scripts.
namespace with_adapter {
coframe::task<> step(world& w);
coframe::task<> battle(world& w);
} // namespace with_adapter

} // namespace compare
