// Other people's libraries inside a world, with the allocators that docs/rewinding.md shows.

#include "../rewind/worlds.hpp"

#include <box2d/box2d.h>
#include <lua.hpp>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <bit>
#include <memory>
#include <sstream>

// NOLINTBEGIN(readability-identifier-naming): they take the place of Box2D's own
void* b2Alloc_Default(int32 size) {
    return coframe::rewind_malloc(static_cast<std::size_t>(size));
}
void b2Free_Default(void* block) {
    coframe::rewind_free(block);
}
// NOLINTEND(readability-identifier-naming)

namespace {

lua_State* make_lua() {
    const auto allocate = [](void*, void* block, std::size_t, std::size_t size) {
        return coframe::rewind_realloc(block, size);
    };
    return lua_newstate(allocate, nullptr);
}

/// Crates fall on a heap, and the oldest are taken away.
class yard {
public:
    yard() {
        const b2BodyDef still;
        b2EdgeShape ground;
        ground.SetTwoSided({-40, 0}, {40, 0});
        physics_.CreateBody(&still)->CreateFixture(&ground, 0);
    }

    void play(unsigned input) {
        if (input % 3 == 0) scripts_.spawn(crate(static_cast<float>(input % 7) / 4));
        scripts_.tick();
        physics_.Step(1.0F / 60, 6, 2);
    }

    [[nodiscard]] std::uint64_t hash() const {
        auto sum = static_cast<std::uint64_t>(physics_.GetContactCount());
        for (const b2Body* body = physics_.GetBodyList(); body; body = body->GetNext())
            for (const float part : {body->GetPosition().x, body->GetPosition().y, body->GetAngle()})
                sum = sum * 31 + std::bit_cast<std::uint32_t>(part);
        return sum;
    }

    [[nodiscard]] bool is_lively() const { return physics_.GetContactCount() > 10; }

private:
    task<> crate(float x) {
        b2BodyDef falling;
        falling.type = b2_dynamicBody;
        falling.position.Set(x, 3);
        b2PolygonShape box;
        box.SetAsBox(0.5F, 0.5F);
        b2Body* body = physics_.CreateBody(&falling);
        body->CreateFixture(&box, 1);
        co_await frames(90);
        physics_.DestroyBody(body);
    }

    b2World physics_{{0, -10}};
    scheduler scripts_;
};

/// Lua's own coroutines are suspended between frames, and make garbage for its collector.
class camp {
public:
    camp() {
        luaL_openlibs(lua_.get());
        is_running_ = luaL_dostring(lua_.get(), R"(
            local guards, sum = {}, 0
            local function guard(name)
                local heard = {}
                for _ = 1, 25 do
                    heard[#heard + 1] = name .. " hears " .. coroutine.yield()
                    pcall(error, heard[#heard])
                    sum = (sum * 31 + #table.concat(heard)) % 1000003
                end
            end
            function play(input)
                if input % 3 == 0 then guards[#guards + 1] = coroutine.create(guard) end
                for i = #guards, 1, -1 do
                    if not coroutine.resume(guards[i], input) then table.remove(guards, i) end
                end
                return sum, #guards
            end)") == LUA_OK;
    }

    void play(unsigned input) {
        lua_State* lua = lua_.get();
        lua_getglobal(lua, "play");
        lua_pushinteger(lua, input);
        is_running_ = lua_pcall(lua, 1, 2, 0) == LUA_OK && is_running_;
        sum_ = static_cast<std::uint64_t>(lua_tointeger(lua, -2));
        guards_ = lua_tointeger(lua, -1);
        lua_settop(lua, 0);
    }

    [[nodiscard]] std::uint64_t hash() const { return sum_; }
    [[nodiscard]] bool is_lively() const { return is_running_ && guards_ > 5; }

private:
    std::unique_ptr<lua_State, decltype(&lua_close)> lua_{make_lua(), lua_close};
    bool is_running_ = false;
    std::uint64_t sum_ = 0;
    lua_Integer guards_ = 0;
};

} // namespace

TEMPLATE_TEST_CASE("a library whose allocator is sent to the world rewinds exactly", "", yard, camp) {
    TestType plain;
    rewindable<TestType> world;
    rewind_history past{world, 5};
    past.record();
    for (unsigned frame = 1; frame <= 150; ++frame) {
        for (unsigned guess = 0; guess < 4; ++guess) {
            world.with([&](TestType& game) { game.play(frame * 3 + guess * 6); });
            past.record();
        }
        past.go_back(4);
        world.with([&](TestType& game) { game.play(frame); });
        past.record();
        plain.play(frame);
        REQUIRE(world.get().hash() == plain.hash());
    }
    CHECK(world.get().is_lively());
    CHECK(detail::is_sound(world));
}

TEST_CASE("spdlog may be used first inside a world, and a logger that is made there is refused") {
    rewindable<inn> world{one_mebibyte};
    do_and_undo(world, [](inn& game) { spdlog::info("the first line comes from a world: {}", game.name); });

    std::ostringstream written{std::string(4000, ' ')};
    const auto sink = std::make_shared<spdlog::sinks::ostream_sink_st>(written);
    spdlog::default_logger()->sinks() = {sink};
    const std::string long_line(1000, '=');
    do_and_undo(world, [&](inn& game) { spdlog::warn("{} {}", long_line, game.name); });
    spdlog::info("the host goes on");
    CHECK(mentions(written.str(), long_line + ' ' + long_text));
    CHECK(mentions(written.str(), "the host goes on"));
    spdlog::default_logger()->sinks().clear();

    std::shared_ptr<spdlog::logger> combat;
    const auto make_logger = [&](inn&) { combat = std::make_shared<spdlog::logger>("combat"); };
    CHECK(mentions(thrown_by<std::logic_error>([&] { do_and_undo(world, make_logger); }), "outside_rewind"));
    world.with([&](inn&) { combat.reset(); });
}
