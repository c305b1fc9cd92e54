#pragma once

#include <coframe/coframe.hpp>

#ifndef PLUGIN_VERSION
#define PLUGIN_VERSION 0
#endif

/// Stands for an inline function that was edited after the host was built.
[[gnu::noinline]] inline int version_of_code() {
    return PLUGIN_VERSION;
}

/// What the host shares with a plug-in. All of it outlives the plug-in.
struct game {
    coframe::event<int> hit;
    coframe::channel<int> orders;
    coframe::gate input;
    coframe::script_handle<> guard;
    int version = 0;
    int loads_seen = 0;
    int steps = 0;
    int damage = 0;
    int clean_ups = 0;
    float glow = 0;
};

extern "C" [[gnu::visibility("default")]] void start_scripts(coframe::scope& scripts, game& g);
