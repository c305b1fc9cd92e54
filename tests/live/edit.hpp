#pragma once

#ifndef WORD
#define WORD "old"
#endif

namespace live {

struct game;

enum class slip { none, throws, pays_more };

/// How one plug-in's scene differs from the others'.
struct edit {
    const char* word;
    int reading; // frames
    slip mistake;
};

/// The host has this function too, with the old word.
[[gnu::noinline]] inline const char* word() {
    return WORD;
}

edit this_edit();
void define_scene(game& g);

} // namespace live
