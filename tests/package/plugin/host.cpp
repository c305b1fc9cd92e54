// Loads each plug-in that is named, runs its scripts on one scheduler, cancels them and unloads it.

#include "game.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <iostream>
#include <string>

namespace {

void require(bool passed, const char* what) {
    if (passed) return;
    std::cout << "FAILED: " << what << std::endl;
    std::_Exit(EXIT_FAILURE);
}

coframe::task<> count_frames(int& count) {
    for (;;) {
        co_await coframe::next_frame;
        ++count;
    }
}

void play_plugin(const char* path, coframe::scheduler& scripts, game& g) {
    void* plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (plugin == nullptr) require(false, dlerror());
    const auto start = reinterpret_cast<decltype(&start_scripts)>(dlsym(plugin, "start_scripts"));
    require(start != nullptr, "the plug-in has its entry point");

    g.steps = g.damage = g.clean_ups = 0;
    coframe::scope owned = scripts.make_scope("plug-in");
    start(owned, g);
    g.hit.notify(5);
    for (int i = 0; i < 10; ++i) scripts.tick();
    require(g.loads_seen == 1, "the plug-in starts afresh");
    require(g.version != version_of_code(), "it runs its own inline functions");
    require(g.steps == 5 && g.damage == 5 && !g.input.is_open(), "its scripts run on the host's scheduler");
    require(to_string(scripts.snapshot()).find("stand_guard") != std::string::npos, "the host sees them");

    g.hit.notify(1); // so that one of them is ready when it is cancelled
    owned.cancel();
    require(g.clean_ups == 1 && g.input.is_open(), "cancelling cleans them up");
    dlclose(plugin);
    require(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == nullptr, "the plug-in is unloaded");

    // Anything that still pointed into the plug-in would crash here.
    g.hit.notify(1);
    for (int i = 0; i < 400; ++i) scripts.tick();
    require(g.steps == 5 && g.damage == 5, "nothing of it runs any more");
    require(to_string(scripts.snapshot()).find("stand_guard") == std::string::npos, "the host sees it gone");
    require(g.guard.state() == coframe::script_state::cancelled, "a handle outlives the plug-in");
    g.guard = {};
    coframe::release_unused_memory();
    std::cout << "Version " << g.version << " ran and was unloaded\n";
}

} // namespace

int main(int argc, char** argv) {
    require(argc > 1, "a plug-in is named");
    game g;
    int frames_seen = 0;
    coframe::scheduler scripts;
    scripts.spawn(count_frames(frames_seen));
    for (int i = 1; i < argc; ++i) play_plugin(argv[i], scripts, g);
    require(frames_seen == (argc - 1) * 410, "the host's own script never missed a frame");
}
