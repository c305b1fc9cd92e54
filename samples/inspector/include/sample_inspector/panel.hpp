#pragma once

// A live view of a scheduler. Copy this file into your game: it needs only Dear ImGui and coframe.

#include <coframe/gate.hpp>
#include <coframe/rewind_history.hpp>
#include <coframe/scheduler.hpp>

#include <imgui.h>
#include <imgui_internal.h> // for the UTF-8 decoder

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace samples {

/// A gate whose holders the panel lists, whether or not a script waits for it.
struct named_gate {
    std::string_view name;
    const coframe::gate* gate;
};

/// A slider with a button for one frame each way. Says whether it has moved.
inline bool draw_frame_slider(const std::string& label, std::int64_t& place, std::int64_t first,
                              std::int64_t last) {
    const std::int64_t before = place;
    if (ImGui::ArrowButton("##earlier", ImGuiDir_Left)) --place;
    ImGui::SameLine();
    if (ImGui::ArrowButton("##later", ImGuiDir_Right)) ++place;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::SliderScalar("##frame", ImGuiDataType_S64, &place, &first, &last, label.c_str(),
                        ImGuiSliderFlags_NoInput);
    place = std::clamp(place, first, last);
    return place != before;
}

/// Drags a rewindable world through its history. The world changes in update() alone, and never while it is
/// being drawn.
class rewind_slider {
public:
    using go_back_function = std::function<void(std::size_t)>;

    rewind_slider() = default;
    rewind_slider(coframe::rewind_history& history, go_back_function go_back)
        : history_(&history), go_back_(std::move(go_back)) {}

    /// Shows the chosen record. Once the game is `playing`, that record becomes the newest.
    void update(bool playing) {
        if (!history_ || history_->size() == 0) return;
        chosen_ = std::min(chosen_, history_->size() - 1);
        if (std::exchange(shown_, chosen_) != chosen_) history_->look_back(chosen_);
        if (!playing || chosen_ == 0) return;
        const std::size_t count = std::exchange(chosen_, shown_ = 0);
        go_back_ ? go_back_(count) : history_->go_back(count);
    }

    void draw() {
        if (!history_ || history_->size() == 0) return;
        const auto oldest = -static_cast<std::int64_t>(history_->size() - 1);
        auto place = -static_cast<std::int64_t>(chosen_);
        const std::string label =
            "rewind: " + std::to_string(chosen_) + " of " + std::to_string(-oldest) + " frames";
        draw_frame_slider(label, place, oldest, 0);
        chosen_ = static_cast<std::size_t>(-place);
    }

private:
    coframe::rewind_history* history_ = nullptr;
    go_back_function go_back_;
    std::size_t chosen_ = 0; // records before the newest
    std::size_t shown_ = 0;
};

/// Seeks through a replay. Like the rewind slider, it changes the world in update() alone.
class seek_slider {
public:
    using seek_function = std::function<void(std::uint64_t)>;

    seek_slider() = default;
    seek_slider(std::uint64_t last_frame, seek_function seek) : last_(last_frame), seek_(std::move(seek)) {}

    void update() {
        if (const auto frame = std::exchange(chosen_, std::nullopt)) seek_(*frame);
    }

    void draw(std::uint64_t frame) {
        if (!seek_) return;
        auto place = static_cast<std::int64_t>(frame);
        const std::string label =
            "replay: " + std::to_string(frame) + " of " + std::to_string(last_) + " frames";
        if (draw_frame_slider(label, place, 0, static_cast<std::int64_t>(last_)))
            chosen_ = static_cast<std::uint64_t>(place);
    }

private:
    std::uint64_t last_ = 0;
    seek_function seek_;
    std::optional<std::uint64_t> chosen_;
};

class inspector_panel {
public:
    using seconds = std::chrono::duration<double>;

    bool paused = false;
    float speed = 1;
    /// Shows only the scripts that have this in their name, scopes, waits, steps, holders or tasks.
    std::array<char, 128> filter{};

    /// Lists the tasks that each script and branch has called, a row for each.
    bool shows_stacks = false;
    /// False hides pause, step and speed, for a game whose time is not its own, as in a network match.
    bool controls_time = true;

    /// Adds a slider over `history` while the panel is paused. Record after each frame, and call game_time()
    /// outside the world. When play goes on from n records back, the panel calls `history.go_back(n)`, or
    /// `go_back(n)` in its place, for a game that has more to take back. `history` must outlive those calls.
    void rewind_with(coframe::rewind_history& history, rewind_slider::go_back_function go_back = {}) {
        slider_ = {history, std::move(go_back)};
        seeker_ = {};
    }

    /// Adds a slider over a replay, in place of that one. game_time() calls `seek` with the frame that was
    /// chosen, from 0 to `last_frame`, and the slider follows the scheduler's frame.
    void seek_with(std::uint64_t last_frame, seek_slider::seek_function seek) {
        slider_ = {};
        seeker_ = {last_frame, std::move(seek)};
    }

    /// Plays on from where the slider is. Call it in place of game_time() while the panel is closed.
    void end_rewind() {
        slider_.update(true);
        seeker_.update();
    }

    /// Pauses, and lets one frame pass.
    void step() { paused = stepping_ = true; }

    /// The time to give to update() or to the timer's run(), in place of `elapsed`.
    [[nodiscard]] seconds game_time(seconds elapsed, coframe::frame_rate rate) {
        slider_.update(!paused || stepping_);
        seeker_.update();
        if (std::exchange(stepping_, false)) return seconds{1.0 * rate.denominator() / rate.numerator()};
        return paused ? seconds{0} : elapsed * speed;
    }

    /// Call between ImGui::NewFrame() and ImGui::Render(). `open` gives the window a close button.
    void draw(const coframe::scheduler& scripts, const std::vector<named_gate>& gates = {},
              bool* open = nullptr) {
        if (ImGui::Begin("Scripts", open)) {
            refresh(scripts);
            draw_controls();
            for (const auto& [name, gate] : gates) {
                const std::vector<std::string> holders = gate->holders();
                text("gate " + printable(name) +
                     (gate->is_open() ? ", open" : held_by(holders, holders.size())));
            }
            draw_table();
        }
        ImGui::End();
    }

private:
    /// A line of the table: a scope if `script` is null, and otherwise the script or one of its branches, or
    /// a task that either has called.
    struct row {
        const coframe::scope_snapshot* scope;
        const coframe::script_snapshot* script;
        const coframe::branch_snapshot* branch;
        bool halted;
        const coframe::task_location* task = nullptr;
    };
    static constexpr std::size_t most_tasks = 32;
    using fold_key = std::pair<bool, std::uint64_t>;

    /// A snapshot takes time for each script, so a large one is kept for a draw for each thousand of them.
    void refresh(const coframe::scheduler& scripts) {
        const bool stepped = paused && scripts.frame() != snapshot_.frame;
        if (++age_ * 1000 >= scripts.size() || stepped || rows_of_ != this) {
            snapshot_ = scripts.snapshot();
            age_ = 0;
        }
        const bool was_folded = std::exchange(refolded_, false);
        if (age_ == 0 || was_folded || filter != applied_filter_ || shows_stacks != has_stacks_) list_rows();
    }

    void list_rows() {
        rows_.clear();
        rows_of_ = this;
        applied_filter_ = filter;
        has_stacks_ = shows_stacks;
        const bool filtering = filter[0] != '\0';

        // What a scope hands down to those inside it, which come after it.
        struct scope_view {
            bool matches, hidden, halted, wanted;
            std::vector<const coframe::script_snapshot*> scripts;
        };
        std::vector<scope_view> tree(snapshot_.scopes.size());
        for (std::size_t i = 0; i < tree.size(); ++i) {
            const coframe::scope_snapshot& scope = snapshot_.scopes[i];
            const scope_view& outer = tree[scope.parent];
            tree[i].matches = tree[i].wanted = outer.matches || matches(scope.name);
            tree[i].hidden = outer.hidden || (!filtering && folded_.contains({false, scope.id}));
            tree[i].halted = outer.halted || scope.paused;
        }
        for (const coframe::script_snapshot& script : snapshot_.scripts) {
            if (!tree[script.scope].matches && !matches(script)) continue;
            tree[script.scope].scripts.push_back(&script);
            tree[script.scope].wanted = true;
        }
        for (std::size_t i = tree.size(); i-- > 0;)
            if (tree[i].wanted) tree[snapshot_.scopes[i].parent].wanted = true;

        for (std::size_t i = 0; i < tree.size(); ++i) {
            const coframe::scope_snapshot& scope = snapshot_.scopes[i];
            if (i != 0 && tree[i].wanted && !tree[scope.parent].hidden)
                rows_.push_back({&scope, nullptr, nullptr, tree[i].halted});
            if (tree[i].hidden) continue;
            for (const coframe::script_snapshot* script : tree[i].scripts) {
                rows_.push_back({&scope, script, nullptr, tree[i].halted});
                if (!filtering && folded_.contains({true, script->id})) continue;
                list_stack(*script);
                for (const auto& branch : script->branches) {
                    rows_.push_back({&scope, script, &branch, tree[i].halted});
                    list_stack(branch);
                }
            }
        }
    }

    /// Adds rows beneath the last one, which stands for the outermost task.
    void list_stack(const coframe::wait_snapshot& wait) {
        if (!shows_stacks || wait.stack.empty()) return;
        row line = rows_.back();
        for (std::size_t i = wait.stack.size() - std::min(wait.stack.size() - 1, most_tasks);
             i < wait.stack.size(); ++i) {
            line.task = &wait.stack[i];
            rows_.push_back(line);
        }
    }

    [[nodiscard]] bool matches(const std::string& words) const {
        return filter[0] == '\0' ||
               ImStristr(words.c_str(), words.c_str() + words.size(), filter.data(), nullptr) != nullptr;
    }

    [[nodiscard]] bool matches(const coframe::script_snapshot& script) const {
        const auto in_wait = [&](const coframe::wait_snapshot& wait) {
            return matches(wait.waits_for) || matches(wait.step) ||
                   std::ranges::any_of(wait.holders, [&](const auto& reason) { return matches(reason); }) ||
                   std::ranges::any_of(wait.stack, [&](const auto& task) { return matches(task.function); });
        };
        return matches(script.name) || in_wait(script) || std::ranges::any_of(script.branches, in_wait);
    }

    void draw_time_controls() {
        ImGui::Checkbox("Pause", &paused);
        ImGui::SameLine();
        if (ImGui::Button("Step")) step();
        ImGui::SameLine();
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 9);
        ImGui::SliderFloat("##speed", &speed, 0.05F, 8, "speed %.2f",
                           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
        ImGui::SameLine();
        if (ImGui::Button("1x")) speed = 1;
        ImGui::SameLine();
    }

    void draw_controls() {
        if (controls_time) draw_time_controls();
        text("frame " + std::to_string(snapshot_.frame) + ", " + count_of(snapshot_.scripts.size()));
        if (paused) slider_.draw();
        seeker_.draw(snapshot_.frame);
        ImGui::Checkbox("Stacks", &shows_stacks);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
        ImGui::InputTextWithHint("##filter", "filter by script, scope, task, wait or holder", filter.data(),
                                 filter.size());
    }

    void draw_table() {
        constexpr int flags = ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_Resizable;
        if (!ImGui::BeginTable("tree", 4, flags)) return;
        ImGui::TableSetupColumn("Name", ImGuiTableColumnFlags_WidthStretch, 3);
        ImGui::TableSetupColumn("Waits for", ImGuiTableColumnFlags_WidthStretch, 3);
        ImGui::TableSetupColumn("Left", ImGuiTableColumnFlags_WidthStretch, 1);
        ImGui::TableSetupColumn("At", ImGuiTableColumnFlags_WidthStretch, 2);
        ImGui::TableSetupScrollFreeze(0, 1);
        ImGui::TableHeadersRow();

        ImGuiListClipper visible;
        visible.Begin(static_cast<int>(rows_.size()));
        while (visible.Step()) {
            for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
                const row& line = rows_[static_cast<std::size_t>(i)];
                ImGui::PushID(i);
                ImGui::PushStyleColor(ImGuiCol_Text, colour_of(line));
                ImGui::TableNextRow();
                if (line.task)
                    draw_task(line);
                else
                    line.script ? draw_script(line) : draw_scope(*line.scope);
                ImGui::PopStyleColor();
                ImGui::PopID();
            }
        }
        ImGui::EndTable();
    }

    static ImU32 colour_of(const row& line) {
        if (line.halted) return ImGui::GetColorU32(ImGuiCol_TextDisabled);
        if (line.task) return ImGui::GetColorU32(ImGuiCol_CheckMark);
        return ImGui::GetColorU32(line.script ? ImGuiCol_Text : ImGuiCol_PlotHistogram);
    }

    void draw_scope(const coframe::scope_snapshot& scope) {
        draw_node(scope.name.empty() ? "scope " + std::to_string(scope.id) : printable(scope.name),
                  scope.depth - 1, {false, scope.id}, scope.size != 0 || folded_.contains({false, scope.id}));
        ImGui::TableNextColumn();
        const std::string summary = count_of(scope.size) + (scope.paused ? ", paused" : "");
        ImGui::Text(scope.speed == 1 ? "%s" : "%s, speed %g", summary.c_str(), scope.speed);
    }

    void draw_script(const row& line) {
        const coframe::script_snapshot& script = *line.script;
        const coframe::wait_snapshot* wait = &script;
        std::string name = printable(script.name);
        if (line.branch) {
            wait = line.branch;
            name = wait->stack.empty() ? "branch " + std::to_string(line.branch->index)
                                       : printable(wait->stack.front().function);
        }
        const std::string waits = printable(wait->waits_for) + held_by(wait->holders, wait->holder_count) +
                                  (wait->step.empty() ? "" : ", in step " + printable(wait->step)) +
                                  (wait->ready ? ", ready" : "");
        if (draw_node(name, line.scope->depth + (line.branch ? line.branch->depth : 0), {true, script.id},
                      !line.branch && (!script.branches.empty() || (has_stacks_ && script.stack.size() > 1))))
            draw_tooltip(script, *wait, waits);

        ImGui::TableNextColumn();
        text(waits);
        ImGui::TableNextColumn();
        if (wait->time_left) ImGui::Text("%.2f s", seconds{*wait->time_left}.count());
        ImGui::TableNextColumn();
        if (!wait->stack.empty()) text(place_of(has_stacks_ ? wait->stack.front() : wait->stack.back()));
    }

    void draw_task(const row& line) {
        draw_node("in " + printable(line.task->function),
                  line.scope->depth + (line.branch ? line.branch->depth : 0) + 1, {true, line.script->id},
                  false);
        ImGui::TableSetColumnIndex(3);
        text(place_of(*line.task));
    }

    static void draw_tooltip(const coframe::script_snapshot& script, const coframe::wait_snapshot& wait,
                             const std::string& waits) {
        ImGui::BeginTooltip();
        text(printable(script.name) + ": script " + std::to_string(script.id) + ", since frame " +
             std::to_string(script.began) + "\nwaits for " + waits);
        if (wait.frames_left) ImGui::Text("%g frames left", *wait.frames_left);
        for (std::size_t up = 1; up <= std::min(wait.stack.size(), most_tasks); ++up) {
            const coframe::task_location& task = wait.stack[wait.stack.size() - up];
            text("in " + printable(task.function) + " (" + place_of(task) + ")");
        }
        ImGui::EndTooltip();
    }

    /// The first cell of a row. Says whether the mouse is over it.
    bool draw_node(const std::string& name, std::size_t depth, fold_key key, bool folds) {
        ImGui::TableNextColumn();
        const auto indent = static_cast<float>(std::min<std::size_t>(depth, 12));
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + indent * ImGui::GetFontSize() * 0.75F);
        const bool unfolded = filter[0] != '\0' || !folded_.contains(key);
        ImGui::SetNextItemOpen(unfolded);
        const int flags = ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanFullWidth |
                          ImGuiTreeNodeFlags_NoAutoOpenOnLog | (folds ? 0 : ImGuiTreeNodeFlags_Leaf);
        // As a label, a name would be cut off at "##".
        if (ImGui::TreeNodeEx("##node", flags) != unfolded && folds) {
            if (folded_.erase(key) == 0) folded_.insert(key);
            refolded_ = true;
        }
        const bool hovered = ImGui::IsItemHovered();
        ImGui::SameLine(0, 4);
        text(name);
        return hovered;
    }

    static void text(const std::string& words) {
        ImGui::TextUnformatted(words.data(), words.data() + words.size());
    }

    static std::string count_of(std::size_t scripts) {
        return std::to_string(scripts) + (scripts == 1 ? " script" : " scripts");
    }

    /// A long list is cut short, so it begins with the count.
    static std::string held_by(const std::vector<std::string>& reasons, std::size_t count) {
        const std::string opening = count > 3 ? ", held by " + std::to_string(count) + ": " : ", held by ";
        std::string list;
        for (const std::string& reason : reasons)
            list += (list.empty() ? opening : ", ") + (reason.empty() ? "(unnamed)" : reason);
        return printable(count > reasons.size() ? list + ", ..." : list);
    }

    static std::string place_of(const coframe::task_location& task) {
        const std::size_t folders = task.file.find_last_of("/\\") + 1;
        return printable(task.file.substr(folders)) + ':' + std::to_string(task.line);
    }

    /// One line of bounded length, with escapes for control characters and for bytes that ImGui cannot
    /// decode.
    static std::string printable(std::string_view name) {
        std::string line;
        while (!name.empty() && line.size() < 256) {
            unsigned code = 0;
            int size = ImTextCharFromUtf8(&code, name.data(), name.data() + name.size());
            if (code < ' ' || code == 0x7f || code == IM_UNICODE_CODEPOINT_INVALID) {
                const auto byte = static_cast<unsigned char>(name.front());
                constexpr std::string_view hex = "0123456789abcdef";
                line += byte == '\n' ? "\\n" : std::string{'\\', 'x', hex[byte / 16], hex[byte % 16]};
                size = 1;
            } else {
                line.append(name.data(), static_cast<std::size_t>(size));
            }
            name.remove_prefix(static_cast<std::size_t>(size));
        }
        return name.empty() ? line : line + "...";
    }

    coframe::scheduler_snapshot snapshot_;
    std::size_t age_ = 0; // draws since the snapshot was taken
    std::vector<row> rows_;
    const inspector_panel* rows_of_ = nullptr; // rows point into the snapshot, so a copy must list its own
    std::array<char, 128> applied_filter_{};
    std::set<fold_key> folded_; // whether it is a script, and its id
    bool refolded_ = false;
    bool has_stacks_ = false; // whether the rows do
    bool stepping_ = false;
    rewind_slider slider_;
    seek_slider seeker_;
};

} // namespace samples
