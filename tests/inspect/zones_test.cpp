// on_enter and on_leave nest strictly, around all of a script's code.

#include "support/stage.hpp"

#include <map>
#include <set>

namespace {

/// Keeps a stack of zones, as a profiler does.
struct profiler final : observer {
    std::vector<std::string> open;
    std::string mistakes;
    std::map<std::string, std::set<std::string>> places;

    void on_enter(const script_info& script) override {
        open.emplace_back(script.name);
        places[open.back()].insert(std::string{script.file} + ':' + std::to_string(script.line));
        last_id = script.id;
    }

    void on_leave(const script_info& script) override {
        if (open.empty() || open.back() != script.name) mistakes += script.name;
        if (!open.empty()) open.pop_back();
    }

    std::uint64_t last_id = 0;
};

struct zone_stage : stage {
    profiler zones;

    zone_stage() { s.observe(&zones); }

    void note_zones() {
        std::string path;
        for (const std::string& name : zones.open) path += '/' + name;
        note(path);
    }

    task<> noted_end() {
        return on_destruction([this] { note_zones(); });
    }
};

// g++ knows a coroutine by its last line, and clang by its first.
constexpr int patrol_line = __LINE__ + 1;
task<> patrol() {
    co_await next_frame;
    co_await next_frame;
}

} // namespace

TEST_CASE_METHOD(zone_stage, "A condition's tests and an animation's calls are inside their script's zone") {
    s.spawn("test", until([&] { return note_zones(), s.frame() == 1; }));
    s.spawn("fade", animate(frames(2), [&](float) { note_zones(); }));
    CHECK(news_by(3) == "/test@0 /fade@0 /test@1 /fade@1 /fade@2");
    CHECK((zones.open.empty() && zones.mistakes.empty()));
}

TEST_CASE_METHOD(zone_stage,
                 "The destructors of a script that another cancels have a zone inside the canceller's") {
    const scope inner = s.make_scope();
    const auto victim = s.spawn("victim", all(noted_end(), inner.run("callee", noted_end())));
    s.spawn("canceller", then(next_frame, [&] {
                victim.cancel();
                note_zones();
            }));
    CHECK(news_by(1) == "/canceller/victim/callee@1 /canceller/victim@1 /canceller@1");
    CHECK((zones.open.empty() && zones.mistakes.empty()));
}

TEST_CASE_METHOD(zone_stage, "A script that cancels itself ends in the zone of its turn") {
    const scope home = s.make_scope();
    home.spawn("own", all(noted_end(), then(next_frame, [&] { home.cancel(); })));
    CHECK(news_by(1) == "/own@1");
    CHECK((zones.open.empty() && zones.mistakes.empty()));
}

TEST_CASE_METHOD(zone_stage, "An observer that comes in the middle of a zone is not told of its end") {
    profiler late;
    s.spawn("host", then(next_frame, [&] { s.observe(&late); }));
    s.spawn("next", then(next_frame, [] {}));
    s.tick();
    CHECK(late.places.size() == 1);
    CHECK((late.open.empty() && late.mistakes.empty()));
}

TEST_CASE_METHOD(zone_stage,
                 "An observer is told where a script's first task is defined, whenever it comes") {
    const bool comes_late = GENERATE(false, true);
    const bool is_callable = GENERATE(false, true);
    if (comes_late) zones.detach();
    const auto script = is_callable ? s.spawn(patrol) : s.spawn(patrol());
    s.tick();
    s.observe(&zones);
    s.tick();
    const auto only = [](int line) { return std::set{__FILE__ ":" + std::to_string(line)}; };
    CHECK((zones.places["patrol"] == only(patrol_line) || zones.places["patrol"] == only(patrol_line + 3)));
    CHECK(zones.last_id == script.id());
    CHECK(script_handle<>{}.id() == 0);
    CHECK(zones.mistakes.empty());
}
