#pragma once

#include "demo/playthrough.hpp"
#include "live/live_editor.hpp"
#include "options.hpp"

#include <coframe/trace.hpp>

#include <fstream>

namespace rpg {

/// What both ways to play set up from the options: the session, its trace, the game to go on from, and live
/// editing.
class program {
public:
    program(const options& chosen, session_options settings);

    [[nodiscard]] session& playing() { return session_; }

    /// Null without --live.
    [[nodiscard]] live_editor* live() { return live_ ? &*live_ : nullptr; }

    /// Completes the trace, and gives the exit status: 1 if something asked for could not be done.
    [[nodiscard]] int finish();

    /// Prints the failure, if it is one, and remembers it for the exit status.
    void report(const std::optional<std::string>& failure);
    [[nodiscard]] bool failed() const { return failed_; }

private:
    session session_;
    std::ofstream trace_file_;
    std::optional<coframe::trace_writer> trace_;
    std::optional<live_editor> live_;
    bool failed_ = false;
};

} // namespace rpg
