#pragma once

#include "../program.hpp"
#include "../trace.hpp"

#include <array>
#include <deque>
#include <list>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

// The rules of timing and order, as an interpreter that searches everything at every step. It includes
// nothing of coframe, and frees nothing until the end.

namespace property::model {

/// Time is counted in units so small that it stays exact, however often the speeds halve it.
constexpr std::int64_t one_microsecond = std::int64_t{60} * 4096;
constexpr std::int64_t one_frame = std::int64_t{1'000'000} * 4096;

constexpr double in_frames(std::int64_t time) {
    return static_cast<double>(time) / static_cast<double>(one_frame);
}

/// Makes a time that is less than `margin` from a whole number of frames that number.
constexpr std::int64_t snapped(std::int64_t exact, std::int64_t margin) {
    const std::int64_t whole = (exact + one_frame / 2) / one_frame * one_frame;
    return whole > 0 && exact - whole < margin && whole - exact < margin ? whole : exact;
}

/// A deadline this little past a tick falls on it.
constexpr std::int64_t tolerance = one_frame / 1000;

enum class state { running, finished, cancelled, abandoned, failed };
enum class skipped { done, blocked, limit, deferred };

struct outcome {
    enum { result, error, abandoned } kind = result;
    int value = 0;
};

/// Empty while a wait goes on.
using progress = std::optional<outcome>;

struct scope;
struct script;

struct skip_request {
    scope* target;
    std::size_t limit;
    std::vector<script*> followers = {}; ///< Spawned in the scope after it was asked for.
    bool has_begun = false;
};

struct scope {
    scope* parent = nullptr;
    bool closed = false;
    bool is_skipped = false;
    int pauses = 0;
    int half_speed = 2;
    std::list<int> half_scales = {};
    std::int64_t last_step = 0;
    std::int64_t time = 0;
    std::vector<skip_request*> afterwards = {}; ///< Skips that wait for this one's to end.
    int cancels_under_way = 0;
};

struct strand;

/// An event, a subscription, a channel, a gate, a semaphore, a wait queue, a state machine or a completion.
struct source {
    std::vector<int> values;
    std::vector<strand*> line; ///< Longest-waiting first.
    std::vector<source*> subscriptions;
    progress settled;
    int holds = 0;
    int seats = 1;
    int current = 0;
    int previous = 0;
    bool taken = false;
    bool closed = false;
    bool destroyed = false;
    bool ignores_paused = false;
};

struct hold {
    scope* paused = nullptr;
    source* shut = nullptr;
    scope* scaled = nullptr;
    int half_scale = 2;
};

struct local {
    const node* destructor = nullptr;
    int serial = 0;
    hold held = {};
};

struct task {
    const node* code;
    std::size_t steps_begun = 0;
    std::vector<local> locals = {};
};

struct wait {
    const node* code = nullptr;
    source* from = nullptr;
    script* target = nullptr;
    scope* place = nullptr; ///< That is to be emptied, or a skippable's own.
    bool ready = false;
    bool has_wake = false;  ///< From wake_one.
    bool has_claim = false; ///< On a value of a queue, or on an open gate.
    progress given = {};
    std::int64_t length = 0;
    std::int64_t left = 0;
    std::int64_t deadline = 0;   ///< In its scope's time.
    float start = 0;             ///< Of a tween.
    bool collects = false;       ///< An event has woken it, and its turn has not come.
    std::vector<int> later = {}; ///< What it has collected.
};

[[nodiscard]] inline bool is_timed(const wait& now) {
    return now.code &&
           (now.code->what == op::sleep || now.code->what == op::animate || now.code->what == op::tween);
}

[[nodiscard]] inline bool is_over(const wait& now) {
    return is_timed(now) && now.left <= tolerance;
}

/// What travels with a strand until it suspends, into its branches, and back from the one that decides.
struct baggage {
    std::int64_t credit = 0;
    const source* event = nullptr;
    std::vector<int> values = {}; ///< That the event has kept.
};

/// A script's own line of execution, or a branch.
struct strand {
    script* owner = nullptr;
    strand* parent = nullptr;
    wait first = {}; ///< What it is to await, until it starts.
    wait now = {};
    std::vector<task> stack = {};
    std::vector<strand*> branches = {};
    baggage carried = {};
    progress end = {};
    int state = 0;     ///< Of the machine whose branch it is.
    wait trigger = {}; ///< Of the skippable whose branch it is, if that is awaited again.
    bool awaits_skip = false;
};

[[nodiscard]] inline bool waits_for(const strand* runner, op what) {
    return runner->now.code && runner->now.code->what == what;
}

/// Whether a wait of this kind ends with a hold.
constexpr bool gives_hold(op what) {
    return what == op::acquire || what == op::seat;
}

struct script {
    int number = 0;
    scope* home = nullptr;
    std::size_t slot = 0; ///< What own_scope means to it.
    strand* root = nullptr;
    state status = state::running;
    bool has_handle = false;
    bool started = false;
    bool executing = false;
    bool doomed = false;
    bool is_lost = false;
    bool dying = false;
    script* caller = nullptr;
    bool outlasts_callee = false; ///< It is cancelled, and goes when a callee has stopped.
    bool is_swept = false;        ///< A cancel of a scope has come to it.
    bool is_scene = false;        ///< Of a skippable, whose scope ends with it.
    bool follows_skip = false;    ///< It starts when a pending skip has ended, and is no part of that.
    std::optional<int> error = {};
    std::vector<script*> replaces = {};
};

/// Who does an action: the host, or a script's task, or its destructor or callback.
struct actor {
    script* self = nullptr;
    task* inside = nullptr;
    [[nodiscard]] int number() const { return self ? self->number : -1; }
};

class world {
public:
    explicit world(const program& code);

    trace seen;
    /// The rare situations that the program got into.
    std::set<std::string_view> reached;

private:
    // time.cpp
    void host(const node& step);
    void tick(std::int64_t elapsed);
    void see_completions();
    void run_ready();
    strand* pick();
    [[nodiscard]] bool waits_for_earlier_deadline(const strand& runner);
    [[nodiscard]] static bool is_within(const scope* inner, const scope* outer);
    [[nodiscard]] bool takes_part(const scope* home) const;
    [[nodiscard]] bool is_paused(const scope* home) const;
    [[nodiscard]] std::int64_t step_of(const scope* home, std::int64_t elapsed = one_frame) const;
    [[nodiscard]] std::vector<strand*> strands() const;

    // skips.cpp
    skipped ask_for_skip(const skip_request& request);
    skipped skip(const skip_request& request, bool finish_tick);
    void run_deferred_skips(bool finish_tick);
    void follow_pending_skip(script& made);
    [[nodiscard]] bool has_work(const scope& target) const;
    void return_to_caller();
    [[nodiscard]] static const scope* skip_of(const scope* home);

    // turns.cpp
    void turn(strand& first);
    progress start(strand& runner);
    progress proceed(strand& runner, progress got);
    progress await(strand& runner, const wait& what);
    progress start_branches(strand& parent);
    strand& add_branch(strand& parent, const node& arm);
    void abandon(strand& runner);
    progress go_on_triggering(strand& branch);
    progress settle(strand& branch, outcome end);

    // machines.cpp
    progress start_machine(strand& runner);
    progress enter_state(strand& runner);
    progress leave_state(strand& branch);
    void go(source& machine, int next);

    // waits.cpp
    wait bind(const node& code, actor who);
    progress begin_wait(strand& runner);
    progress resume_wait(strand& runner);
    progress call_back(strand& runner, bool first);
    progress attempt(strand& runner, bool first);
    outcome finish(strand& runner, outcome got);
    void withdraw(strand& runner);
    void share_out(source& from);
    void share_out_all();
    bool wake_one(source& queue);
    [[nodiscard]] static std::ptrdiff_t unclaimed(const source& from, op what);

    // lives.cpp
    script& make_script(const node& code, actor who, scope* scene_home = nullptr);
    void replace_all(script& made);
    void launch(script& made);
    void start_now(script& made);
    [[nodiscard]] static bool may_start(const script& made);
    void cancel(script& victim);
    void cancel(scope& target);
    [[nodiscard]] script* busy_callee_of(const script& caller) const;
    [[nodiscard]] bool waits_for_callee(script& victim);
    void close(scope& target);
    void destroy(script& victim, state end);
    void unwind(strand& runner);
    void leave_task(strand& runner);
    void report(const script& failed);
    void tell(std::string_view how, const script& failed);
    [[nodiscard]] std::vector<script*> live_in(const scope& target) const;

    // actions.cpp
    progress act(const node& code, actor who);
    void signal(const node& code);
    void wake_listeners(source& event, std::optional<int> value);
    void look(const node& code, actor who);
    void look_closely(const node& code, actor who);
    void keep(hold made, std::size_t slot, actor who);
    void release(hold held);
    void renew(source*& slot);
    static std::size_t slot_at(std::size_t index, actor who);
    scope& scope_at(std::size_t index, actor who);
    scope& place_at(std::size_t index, actor who);
    script* script_at(std::size_t index, actor who);
    void note(std::string_view what, actor who, int line, std::int64_t value = 0, double amount = 0);

    std::list<scope> all_scopes_;
    std::list<source> all_sources_;
    std::list<strand> all_strands_;
    std::list<node> made_up_; ///< The branches that no node of the program stands for.
    std::deque<script> scripts_;
    std::deque<script> helpers_; ///< By which a skippable waits for its skip. They have no number.
    std::vector<script*> live_;  ///< In spawn order.

    scope root_;
    std::array<scope*, scope_count> scopes_{};
    std::array<hold, hold_count> holds_{};
    std::array<source*, pair_count> events_{}, subscriptions_{}, channels_{}, gates_{}, completions_{};
    std::array<source*, pair_count> semaphores_{}, queues_{}, machines_{};
    std::array<source*, bell_count> bells_{};
    std::array<bool, pair_count> flags_{};
    std::array<float, pair_count> numbers_{};

    int frame_ = 0;
    int serial_ = 0; ///< Numbers locals, values and errors.
    int depth_ = 0;  ///< Of turns and teardowns under way.
    bool has_handler_ = false;
    bool resumed_ = false;
    bool wants_flush_ = false;
    bool is_ending_ = false;
    scope* skipping_ = nullptr; ///< The innermost.
    int skips_ = 0;
    int scales_ = 0;
    int states_ = 0;
    std::deque<skip_request> requests_; ///< All that were ever deferred, in order.
    std::size_t horizon_ = 0; ///< What happens now is part of a skip that comes before that many of them.
    std::vector<skip_request*> deferred_skips_;
    std::vector<const script*> untold_;
};

} // namespace property::model
