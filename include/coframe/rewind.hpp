#pragma once

// Saving and restoring a whole world with its running scripts, for rollback netcode, rewind and look-ahead.
// Link coframe::rewind_new too.

#include <coframe/check_rewind.hpp>
#include <coframe/rewind_allocate.hpp>
#include <coframe/rewind_history.hpp>
#include <coframe/rewind_malloc.hpp>
#include <coframe/rewindable.hpp>
