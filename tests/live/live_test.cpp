#include "edit.hpp"
#include "game.hpp"
#include "live/builder.hpp"
#include "live/load_plugin.hpp"
#include "support/catch.hpp"

#include <coframe/rewind.hpp>

#include <fstream>

using namespace live;
using rpg::load_plugin;
namespace fs = std::filesystem;

namespace {

constexpr const char* fingerprint = "these-headers";
constexpr const char* untouched = "old1@0 old2@10 old3@20 5";
constexpr int scene_length = 30;

fs::path library(const std::string& name) {
    return fs::path(PLUGINS) / (name + ".so");
}

auto* code_in(const fs::path& path) {
    return load_plugin<void(game&)>(path, fingerprint, "define_scripts");
}

coframe::reload_result take_edit(game& g, const std::filesystem::path& library) {
    const auto define_scripts = load_plugin<void(game&)>(library, fingerprint, "define_scripts");
    return g.saves.reload([&] { define_scripts(g); });
}

struct playing : game {
    explicit playing(int frames) {
        static const auto old_code = code_in(library("old"));
        old_code(*this);
        saves.spawn("town", "scene");
        play(frames);
    }

    std::string ending() {
        play(80);
        return log + std::to_string(gold);
    }
};

fs::path scratch(const char* name) {
    fs::path path = fs::path(PLUGINS) / name;
    fs::remove_all(path);
    return path;
}

} // namespace

TEST_CASE("an edit in any frame shows at once, and its timing begins with the next wait") {
    for (int frame = 0; frame < scene_length; ++frame) {
        CAPTURE(frame);
        playing g{frame};
        const coframe::reload_result result = take_edit(g, library("new"));
        REQUIRE(result.is_taken);
        CHECK(result.problems.empty());
        const int under_way = frame / 10;
        CHECK(g.text == "new" + std::to_string(under_way + 1));

        std::string expected;
        for (int line = 0, start = 0; line < 3; ++line) {
            expected += (line <= under_way ? "old" : "new") + std::to_string(line + 1) + '@' +
                        std::to_string(start) + ' ';
            const bool had_begun_reading = frame >= (10 * line) + 4;
            start += 4 + (had_begun_reading ? 6 : 20);
        }
        CHECK(g.ending() == expected + '5');
    }
}

TEST_CASE("a plug-in that throws or diverges is refused in any frame, and the old code plays on") {
    const bool throws = GENERATE(true, false);
    const auto bad_code = code_in(library(throws ? "throwing" : "diverging"));
    for (int frame = 0; frame < scene_length; ++frame) {
        CAPTURE(throws, frame);
        playing g{frame};
        const coframe::reload_result result = g.saves.reload([&] { bad_code(g); });
        CHECK_FALSE(result.is_taken);
        std::string told;
        for (const coframe::load_problem& problem : result.problems) told += to_string(problem) + '\n';
        CHECK_THAT(told, contains(throws ? "a slip" : "diverged"));
        if (throws) CHECK_THAT(told, contains("scene.cpp:"));
        CHECK(g.ending() == untouched);
    }
}

TEST_CASE("a library that cannot be used is refused with the cause") {
    playing g{17};
    CHECK_THROWS_WITH(take_edit(g, library("unlinked")), contains("does not link") && contains("this_edit"));
    CHECK_THROWS_WITH(take_edit(g, library("closed")), contains("no function define_scripts"));
    CHECK_THROWS_WITH(take_edit(g, library("absent")), contains("absent.so"));
    CHECK_THROWS_WITH(load_plugin<void(game&)>(library("new"), "other-headers", "define_scripts"),
                      contains("restart"));

    const std::uintmax_t whole = fs::file_size(library("new"));
    for (const std::uintmax_t size : {0UL, 10UL, 4096UL, whole / 2, whole - 40, whole - 5, whole - 1}) {
        CAPTURE(size);
        const fs::path part = scratch("part.so");
        fs::copy_file(library("new"), part);
        fs::resize_file(part, size);
        CHECK_THROWS_WITH(take_edit(g, part), contains("not whole"));
        fs::resize_file(part, whole); // as a linker leaves it that sets the size first
        CHECK_THROWS_WITH(take_edit(g, part), contains("not whole"));
    }
    CHECK(g.ending() == untouched);
}

TEST_CASE("an inline function that the host has too is the plug-in's own only if its symbols are hidden") {
    playing g{0};
    REQUIRE(std::string(word()) == "old");
    REQUIRE(take_edit(g, library("new")).is_taken);
    CHECK(g.text == "new1");
    REQUIRE(take_edit(g, library("exposed")).is_taken);
    CHECK(g.text == "old1");
}

TEST_CASE("two hundred libraries in a row, each written over the last, are each taken and leave no file") {
    const fs::path folder = scratch("many");
    fs::create_directory(folder);
    playing g{0};
    for (int reloads = 1; reloads <= 200; ++reloads) {
        const std::string name = reloads % 2 == 0 ? "old" : "new";
        fs::copy_file(library(name), folder / "scripts.so", fs::copy_options::overwrite_existing);
        REQUIRE(take_edit(g, folder / "scripts.so").is_taken);
        REQUIRE(g.text.starts_with(name));
        if (reloads % 8 == 0) g.play(1);
    }
    CHECK(g.ending() == untouched);
    CHECK(std::distance(fs::directory_iterator(folder), {}) == 1);
}

TEST_CASE("a world that is rewound to before a reload goes on in the old plug-in") {
    const auto old_code = code_in(library("old"));
    coframe::rewindable<game> world;
    world.with([&](game& g) {
        old_code(g);
        g.saves.spawn("town", "scene");
        g.play(12);
    });
    const auto ending = [&] {
        world.with([](game& g) { g.play(80); });
        return world.get().log;
    };
    coframe::rewind_point before;
    coframe::rewind_point after;
    world.save(before);
    CHECK_FALSE(reload_into(world, &game::saves, code_in(library("throwing"))).is_taken);
    REQUIRE(reload_into(world, &game::saves, code_in(library("new"))).is_taken);
    world.save(after);
    CHECK(ending() == "old1@0 old2@10 new3@34 ");
    world.restore(before);
    CHECK(ending() == "old1@0 old2@10 old3@20 ");
    world.restore(after);
    CHECK(ending() == "old1@0 old2@10 new3@34 ");
}

TEST_CASE("the watcher sees a source that is saved, put back, added or removed, and no editor's file") {
    const fs::path folder = scratch("watched");
    fs::create_directory(folder);
    std::ofstream(folder / "story.cpp") << "one";
    const fs::file_time_type first = fs::last_write_time(folder / "story.cpp");
    rpg::watcher watching({folder, folder / "absent"});

    for (const char* name : {".story.cpp.swp", "story.cpp~", "4913"}) std::ofstream(folder / name) << "x";
    fs::create_symlink("nowhere", folder / ".#story.cpp");
    CHECK_FALSE(watching.has_news());

    for (const int seconds : {1, -1}) {
        fs::last_write_time(folder / "story.cpp", first + std::chrono::seconds(seconds));
        CHECK(watching.has_news());
        CHECK_FALSE(watching.has_news());
    }
    std::ofstream(folder / "new.hpp") << "two";
    CHECK(watching.has_news());
    fs::remove(folder / "new.hpp");
    CHECK(watching.has_news());
}

TEST_CASE("a compiler's first error is given with the line of the script that caused it") {
    const auto error_in = [](const char* log) { return rpg::first_error(log, "/my game"); };
    CHECK(error_in("FAILED: c++ -Werror=return-type\n"
                   "/my game/scripts/a.cpp: In function 'void f()':\n"
                   "/my game/scripts/a.cpp:3:9: error: first\n"
                   "/my game/scripts/a.cpp:4:9: error: second\n") == "scripts/a.cpp:3:9: error: first");
    CHECK(error_in("/my game/scripts/a.cpp:7:2:   required from here\n"
                   "/include/task.hpp:90:5: error: coframe: no\n") ==
          "scripts/a.cpp:7:2: error: coframe: no");
    CHECK(error_in("/include/task.hpp:90:5: error: coframe: no\n"
                   "/my game/scripts/a.cpp:7:2: note: in instantiation\n") ==
          "scripts/a.cpp:7:2: error: coframe: no");
    CHECK(error_in("mold: error: duplicate symbol\n") == "mold: error: duplicate symbol");
    CHECK_THAT(error_in("Killed\n"), contains("the build failed"));
}
