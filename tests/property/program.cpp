#include "program.hpp"

#include <ostream>
#include <string>
#include <utility>

namespace property {
namespace {

constexpr std::array<std::string_view, op_count> names{"call",
                                                       "fiber",
                                                       "states",
                                                       "all",
                                                       "race",
                                                       "timeout",
                                                       "alongside",
                                                       "skippable",
                                                       "machine",
                                                       "run",
                                                       "until",
                                                       "animate",
                                                       "tween",
                                                       "next_frame",
                                                       "sleep",
                                                       "never",
                                                       "event",
                                                       "bell",
                                                       "take",
                                                       "receive",
                                                       "opened",
                                                       "acquire",
                                                       "completion",
                                                       "seat",
                                                       "queue",
                                                       "changed",
                                                       "emptied",
                                                       "join",
                                                       "local",
                                                       "fail",
                                                       "spawn",
                                                       "crowd",
                                                       "restart",
                                                       "cancel",
                                                       "cancel_scope",
                                                       "renew_scope",
                                                       "pause",
                                                       "block",
                                                       "scale",
                                                       "try_seat",
                                                       "release",
                                                       "speed",
                                                       "skip",
                                                       "toggle",
                                                       "notify",
                                                       "renew_event",
                                                       "ring",
                                                       "renew_bell",
                                                       "subscribe",
                                                       "send",
                                                       "close",
                                                       "renew_channel",
                                                       "renew_gate",
                                                       "complete",
                                                       "renew_completion",
                                                       "drop_setter",
                                                       "renew_semaphore",
                                                       "wake_one",
                                                       "wake_all",
                                                       "renew_queue",
                                                       "go",
                                                       "renew_machine",
                                                       "relocate",
                                                       "ask_to_flush",
                                                       "look",
                                                       "tick",
                                                       "advance",
                                                       "flush",
                                                       "handler",
                                                       "observe"};
static_assert(names.back() == "observe");

void wrap_actions(std::vector<node>& arms) {
    for (node& arm : arms)
        if (!is_awaited(arm.what)) arm = node{op::call, 0, 0, {std::move(arm)}};
}

void keep_actions(std::vector<node>& steps) {
    std::erase_if(steps, [](const node& step) { return is_awaited(step.what) || step.what == op::local; });
}

void mend(node& parent, int& lines) {
    parent.line = ++lines;
    std::vector<node>& children = parent.children;
    std::erase_if(children, [](const node& child) { return is_host_only(child.what); });
    switch (parent.what) {
    case op::call:
    case op::fiber: break;
    case op::states:
    case op::all: wrap_actions(children); break;
    case op::skippable:
        children.resize(2);
        wrap_actions(children);
        break;
    case op::machine:
    case op::race:
    case op::alongside:
        if (children.empty()) children.emplace_back();
        if (parent.what == op::alongside && children.size() > 3) children.resize(3);
        wrap_actions(children);
        break;
    case op::timeout:
    case op::run:
    case op::spawn:
    case op::crowd:
    case op::restart:
        if (children.size() != 1) children = {node{op::call, 0, 0, children}};
        wrap_actions(children);
        break;
    case op::until:
    case op::animate:
    case op::local: keep_actions(children); break;
    default: children.clear();
    }
    for (node& child : children) mend(child, lines);
}

void print(std::ostream& out, const node& shown, std::size_t depth) {
    out << "/*" << shown.line << "*/" << std::string(depth * 2, ' ') << '{' << name_of(shown.what);
    if (shown.a != 0 || shown.b != 0 || !shown.children.empty()) out << ", " << shown.a;
    if (shown.b != 0 || !shown.children.empty()) out << ", " << shown.b;
    const char* before = ", {\n";
    for (const node& child : shown.children) {
        out << std::exchange(before, ",\n");
        print(out, child, depth + 1);
    }
    out << (shown.children.empty() ? "}" : "}}");
}

} // namespace

std::string_view name_of(op what) {
    return names.at(static_cast<std::size_t>(what));
}

program well_formed(program any) {
    keep_actions(any.steps);
    int lines = 0;
    for (node& step : any.steps) mend(step, lines);
    return any;
}

std::ostream& operator<<(std::ostream& out, const program& shown) {
    for (const node& step : shown.steps) {
        print(out, step, 1);
        out << ",\n";
    }
    return out;
}

} // namespace property
