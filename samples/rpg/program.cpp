#include "program.hpp"

#include <iostream>

namespace rpg {

program::program(const options& chosen, session_options settings) : session_(std::move(settings)) {
    if (!chosen.trace.empty()) {
        trace_file_.open(chosen.trace, std::ios::binary);
        if (!trace_file_) throw std::runtime_error("cannot write " + chosen.trace);
        trace_.emplace(session_.scripts(), trace_file_);
    }
    if (!chosen.load.empty()) report(session_.load(chosen.load));
    if (chosen.live) live_.emplace(session_, chosen.source);
}

int program::finish() {
    if (trace_) trace_->close();
    if (!std::cout.flush()) report("cannot write the story to standard output");
    return failed_ ? 1 : 0;
}

void program::report(const std::optional<std::string>& failure) {
    if (!failure) return;
    std::cerr << "rpg: " << *failure << '\n';
    failed_ = true;
}

} // namespace rpg
