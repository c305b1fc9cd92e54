// expect: a rate is a ratio of integers
#include <coframe/frame_timer.hpp>

const coframe::timer_options options{.rate = 59.94};
