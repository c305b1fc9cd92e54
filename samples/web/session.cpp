#include "session.hpp"

#include "art/paint.hpp"
#include "art/sounds.hpp"
#include "net/recording.hpp"
#include "page_canvas.hpp"

namespace duel {
namespace {

void play_sound(const cue& what) {
    const std::vector<float> samples = sound_of(what.kind);
    page_sound(samples.data(), samples.size(), sample_rate);
}

/// The script that moves a fighter. Between rounds there is none, and the referee's stands in for it.
const coframe::script_snapshot& script_of(const coframe::scheduler_snapshot& now, std::size_t side) {
    for (const coframe::script_snapshot& script : now.scripts)
        if (now.scopes[script.scope].name == name_of(side)) return script;
    return now.scripts.front();
}

void show_stack(const coframe::script_snapshot& script, std::size_t side) {
    const auto show_tasks = [&](const coframe::wait_snapshot& wait) {
        for (const auto& task : wait.stack)
            page_task(side, task.function.c_str(), task.file.c_str(), task.line);
    };
    show_tasks(script);
    const auto called = std::ranges::find_if(script.branches, [](const auto& b) { return !b.stack.empty(); });
    if (called != script.branches.end()) show_tasks(*called);

    std::optional<double> frames_left = script.frames_left;
    for (const coframe::branch_snapshot& branch : script.branches)
        if (!frames_left) frames_left = branch.frames_left;
    page_wait(side, script.waits_for.c_str(), frames_left.value_or(0));
}

} // namespace

session::session(const link_quality& quality, std::uint32_t seed, bool is_demonstration)
    : match_(quality, seed, is_demonstration ? audience{} : audience{.hear = play_sound}) {
    if (is_demonstration) stand_in_.emplace(match_.player().state(), 0, seed);
}

void session::advance(std::chrono::duration<double> elapsed) {
    if (frames_back_ != 0) match_.go_back(std::exchange(frames_back_, 0));
    for ([[maybe_unused]] const std::uint64_t frame : timer_.run(elapsed)) {
        match_.step([&] { return stand_in_ ? stand_in_->think() : static_cast<buttons>(page_buttons()); });
        page_rollback(match_.player().counts().last_depth);
    }
}

void session::look_back(std::size_t frames) {
    coframe::rewind_history& history = match_.player().history();
    frames_back_ = std::min(frames, history.size() - 1);
    history.look_back(frames_back_);
}

void session::show() {
    peer& ours = match_.player();
    page_canvas c;
    paint(c, ours.state(), stand_in_ ? std::nullopt : std::optional{ours.side()}, ours.trouble());

    const coframe::scheduler_snapshot now = ours.state().scripts.snapshot();
    for (const fighter& f : ours.state().fighters) show_stack(script_of(now, f.side), f.side);
    page_counts(static_cast<std::size_t>(now.frame), ours.history().size() - 1, ours.counts().rollbacks,
                ours.counts().deepest);
}

void session::save() {
    const recording match = recording_of(match_.player());
    const std::vector<std::uint8_t> bytes = encode(match);
    page_recording(bytes.data(), bytes.size(), match.frames.size(), match.last_hash);
}

} // namespace duel
