// expect: loop over run(), or keep run().count() in a variable
#include <coframe/frame_timer.hpp>

void update(coframe::frame_timer& timer, void (*step)()) {
    for (int i = 0; i < timer.run(); ++i) step();
}
