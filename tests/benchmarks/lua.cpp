#include "measure.hpp"

#include <lua.hpp>

#include <memory>
#include <stdexcept>

// LuaJIT coroutines under a timing wheel that is itself in Lua, so that a frame is one call from C++.
// A script yields the number of frames that it waits.

namespace {

using benchmark::State;

constexpr const char* program = R"lua(
local wrap, yield, floor = coroutine.wrap, coroutine.yield, math.floor
local wheel, lengths, now, total = {}, {}, 0, 0
for i = 0, 1023 do wheel[i], lengths[i] = {}, 0 end

local function file(resume, frames)
  local slot = (now + frames) % 1024
  local length = lengths[slot] + 1
  lengths[slot], wheel[slot][length] = length, resume
end

local function run(resume)
  local frames = resume()
  if frames then file(resume, frames) end
end

local function tick()
  now = now + 1
  local slot = now % 1024
  local due = wheel[slot]
  for i = 1, lengths[slot] do
    local resume = due[i]
    due[i] = nil
    run(resume)
  end
  lengths[slot] = 0
end

local function count_frames() while true do total = total + 1; yield(1) end end
local function below(levels) if levels == 0 then count_frames() else below(levels - 1) end return nil end
local function one_frame() yield(1); total = total + 1 end
local function three_children() for _ = 1, 3 do one_frame() end end

local function sleeper(seed)
  return function()
    while true do
      seed = (seed * 1664525 + 1013904223) % 4294967296
      yield(1 + floor(seed * 600 / 4294967296))
      total = total + 1
    end
  end
end

-- The timeout is a deadline that the task's one wait is cut to, which needs no second coroutine.
local function three_frames_in_time()
  local deadline = now + 600
  yield(math.min(3, deadline - now))
  if now < deadline then total = total + 1 end
end

local function spawn(count, script) for _ = 1, count do run(wrap(script)) end end

function start_busy(count) spawn(count, count_frames) end
function start_deep(count) spawn(count, function() below(8) end) end
function start_sleep(count) for i = 0, count - 1 do run(wrap(sleeper(i * 2654435761 % 4294967296))) end end
function churn_frame(count) spawn(count, three_children); tick() end
function race_frame(count) spawn(count, three_frames_in_time); tick() end
function plain_frame() tick() end
function get_total() return total end
function get_bytes() collectgarbage(); return collectgarbage("count") * 1024 end
)lua";

class lua_world {
public:
    lua_world() {
        luaL_openlibs(state_.get());
        check(luaL_dostring(state_.get(), program));
    }

    std::int64_t call(const char* function, std::int64_t argument = 0) {
        lua_getglobal(state_.get(), function);
        lua_pushnumber(state_.get(), static_cast<double>(argument));
        check(lua_pcall(state_.get(), 1, 1, 0));
        const double result = lua_tonumber(state_.get(), -1);
        lua_pop(state_.get(), 1);
        return static_cast<std::int64_t>(result);
    }

private:
    void check(int status) const {
        if (status != 0) throw std::runtime_error(lua_tostring(state_.get(), -1));
    }

    std::unique_ptr<lua_State, void (*)(lua_State*)> state_{luaL_newstate(), lua_close};
};

void count_in_each_frame(State& state, const char* start) {
    lua_world world;
    world.call(start, state.range());
    measure::frames(state, measure::busy.warm_up, [&] { world.call("plain_frame"); });
    measure::expect(state, world.call("get_total"),
                    state.range() * (state.iterations() + measure::busy.warm_up + 1));
}

void spawn_in_each_frame(State& state, int counts_each, const char* frame) {
    lua_world world;
    measure::frames(state, measure::churn.warm_up, [&] { world.call(frame, state.range()); });
    for (int i = 0; i < 3; ++i) world.call("plain_frame");
    measure::expect(state, world.call("get_total"),
                    counts_each * state.range() * (state.iterations() + measure::churn.warm_up));
}

void sleep(State& state) {
    lua_world world;
    world.call("start_sleep", state.range());
    measure::frames(state, measure::sleep.warm_up, [&] { world.call("plain_frame"); });
    state.counters["wakes"] = static_cast<double>(world.call("get_total"));
}

void memory(State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        lua_world world;
        const std::int64_t before = world.call("get_bytes");
        world.call("start_sleep", state.range());
        state.counters["bytes"] =
            static_cast<double>(world.call("get_bytes") - before) / static_cast<double>(state.range());
    }
}

const measure::entry entries[] = {
    {measure::busy, "luajit", [](State& state) { count_in_each_frame(state, "start_busy"); }},
    {measure::deep, "luajit", [](State& state) { count_in_each_frame(state, "start_deep"); }},
    {measure::sleep, "luajit", sleep},
    {measure::churn, "luajit", [](State& state) { spawn_in_each_frame(state, 3, "churn_frame"); }},
    {measure::race, "luajit", [](State& state) { spawn_in_each_frame(state, 1, "race_frame"); }},
    {measure::memory, "luajit", memory},
};

} // namespace
