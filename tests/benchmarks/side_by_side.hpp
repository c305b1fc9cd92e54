#pragma once

#include "measure.hpp"

#include <coframe/coframe.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <vector>

// A workload is the same work done twice, by command lists and by scripts. The two take turns in one process,
// so whatever else the machine does falls on both. A benchmark fails unless both did the same.

namespace measure {

/// What the work reads and changes.
struct world {
    explicit world(std::size_t count) : size(count), values(2 * count), flags(count) {}

    std::size_t size;
    std::int64_t frame = 0;
    std::int64_t total = 0;
    std::vector<float> values;
    std::vector<char> flags; // all are set after the last frame that is timed
};

/// A command list in its cheapest form: only the front command is called, and it returns whether it has
/// finished. Every closure fits inside its std::function.
using process = std::list<std::function<bool()>>;

struct list_side : world {
    using world::world;

    template <class Command>
    void add(Command command) {
        static_assert(sizeof(Command) <= 16);
        processes.emplace_back().emplace_back(command);
    }

    void update() {
        for (process& commands : processes)
            if (!commands.empty() && commands.front()()) commands.pop_front();
    }

    std::vector<process> processes;
};

struct script_side : world {
    using world::world;

    struct counting_observer final : coframe::observer {
        void on_resume(const coframe::script_info&) override { ++resumes; }
        std::int64_t resumes = 0;
    } watcher;
    coframe::event<> bell;
    coframe::event<int> hit;
    coframe::scheduler scripts;
    std::vector<coframe::scope> scopes;
    std::vector<coframe::hold> holds;
};

template <class Side>
struct part {
    /// Adds the process with that index. Null if they are all added by `prepare`.
    void (*add)(Side&, std::size_t) = nullptr;
    /// Comes before each frame, and is timed with it.
    void (*prepare)(Side&) = nullptr;
};

/// Registers both parts, as <workload>/coframe, when the program starts. The lists' time is a counter.
struct pair_entry {
    pair_entry(const workload& work, part<list_side> lists, part<script_side> scripts);
};

} // namespace measure
