#pragma once

#include "scene/world.hpp"

#include <functional>
#include <memory>
#include <string>

namespace compare {

enum class process { step, battle };

/// Runs the scene's processes in one style. The worlds must outlive it.
class runner {
public:
    virtual ~runner() = default;

    /// Runs the process up to its first wait.
    virtual void start(process which, world& w) = 0;

    /// One frame of every process.
    virtual void update() = 0;

    [[nodiscard]] virtual bool takes_input(const world& w) const = 0;
};

struct style {
    std::string name;
    std::function<std::unique_ptr<runner>()> make_runner;
};

style lists();
style coroutines();
style fibers();
style adapted_lists();

} // namespace compare
