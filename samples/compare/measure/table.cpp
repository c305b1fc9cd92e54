#include "table.hpp"

#include "lines.hpp"
#include "memory.hpp"
#include "sources.hpp"
#include "story.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <iomanip>
#include <ostream>
#include <stdexcept>
#include <utility>

namespace compare {
namespace {

using clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr int battles = 1000;

/// The recorded battle in many worlds at once, as one process each.
class crowd {
public:
    explicit crowd(const style& way) : game_(way.make_runner()) {
        io_.listening = false;
        for (int i = 0; i < battles; ++i) worlds_.emplace_back(io_);
    }

    /// Gives the processor time for each frame, with that of starting the battles.
    std::chrono::duration<double, std::micro> play(const std::function<void()>& after_frame = [] {}) {
        for (picture& shown : worlds_) shown = {};
        const std::clock_t began = std::clock();
        for (world& w : worlds_) game_->start(process::battle, w);
        for (const key pressed : std::span{keys_}.subspan(1)) {
            io_.pressed = pressed;
            game_->update();
            after_frame();
        }
        const std::chrono::duration<double> took{static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC};

        const auto is_won = [&](const world& w) { return w.slime.shown_hp == 0 && game_->takes_input(w); };
        if (!std::ranges::all_of(worlds_, is_won)) throw std::logic_error("a measured battle was not won");
        return took / keys_.size();
    }

    struct memory_use : heap_use {
        std::int64_t most_resident = 0;
    };

    memory_use play_metered() {
        const std::int64_t resident_before = resident_bytes();
        memory_use use;
        std::int64_t last_peak = 0;
        heap_meter = &use;
        play([&] {
            // Reading it is slow and allocates, so it is done off the meter, and only at a new peak.
            if (std::exchange(last_peak, use.most_bytes) == use.most_bytes) return;
            heap_meter = nullptr;
            use.most_resident = std::max(use.most_resident, resident_bytes() - resident_before);
            heap_meter = &use;
        });
        heap_meter = nullptr;
        return use;
    }

private:
    recording keys_ = battle_keys();
    console io_;
    std::vector<world> worlds_;
    std::unique_ptr<runner> game_;
};

struct column {
    double logic = 0, helpers = 0, time = 0, first_allocations = 0, allocations = 0, heap = 0, resident = 0;
};

column measure(const style& way, const char* logic, const char* helpers = "") {
    const auto each = [](std::int64_t total) { return static_cast<double>(total) / battles; };
    column result{.logic = 1.0 * lines_of_code(logic), .helpers = 1.0 * lines_of_code(helpers)};

    release_free_memory();
    crowd worlds{way};
    const crowd::memory_use cold = worlds.play_metered();
    result.resident = each(cold.most_resident);
    result.heap = each(cold.most_bytes);
    result.first_allocations = each(cold.allocations);
    result.allocations = each(worlds.play_metered().allocations);

    const clock::time_point enough = clock::now() + 500ms;
    result.time = worlds.play().count();
    while (clock::now() < enough) result.time = std::min(result.time, worlds.play().count());
    return result;
}

} // namespace

void print_table(std::ostream& out) {
    const std::array columns{measure(lists(), with_lists_source, list_helpers_source),
                             measure(coroutines(), with_coroutines_source),
                             measure(fibers(), with_fibers_source)};
    const auto row = [&](const char* title, double column::* figure, int decimals) {
        out << "| " << std::left << std::setw(40) << title << std::right << std::fixed
            << std::setprecision(decimals);
        for (const column& way : columns) out << " | " << std::setw(10) << way.*figure;
        out << " |\n";
    };
    out << "| 1,000 battles at once                    |      Lists | Coroutines |     Fibers |\n"
           "|------------------------------------------|-----------:|-----------:|-----------:|\n";
    row("Lines of game logic", &column::logic, 0);
    row("Lines of helpers that the game supplies", &column::helpers, 0);
    row("Microseconds for each frame", &column::time, 1);
    row("Allocations for each battle, first run", &column::first_allocations, 2);
    row("Allocations for each battle, once warm", &column::allocations, 2);
    row("Heap bytes for each battle", &column::heap, 0);
    row("Resident bytes for each battle", &column::resident, 0);
}

} // namespace compare
