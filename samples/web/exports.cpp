// What the web page calls. It begins with duel_start().

#include "session.hpp"

namespace {

duel::link_quality quality;
std::optional<duel::session> current;

} // namespace

extern "C" {

void duel_start(std::uint32_t seed, bool is_demonstration) {
    current.emplace(quality, seed, is_demonstration);
}

void duel_set_link(int lag, int loss) {
    quality = {lag, loss};
}

void duel_advance(double seconds) {
    current->advance(std::chrono::duration<double>{seconds});
}

void duel_look_back(std::size_t frames) {
    current->look_back(frames);
}

void duel_paint() {
    current->show();
}

void duel_save() {
    current->save();
}
}
