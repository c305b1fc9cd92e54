#include "save_file.hpp"

#include "maps.hpp"
#include "world_json.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace rpg {

namespace {

using nlohmann::json;

constexpr int save_version = 1;
constexpr std::uintmax_t largest_file = 1U << 20U;
constexpr int deepest_nesting = 64;

void require(bool holds, const std::string& otherwise) {
    if (!holds) throw std::runtime_error(otherwise);
}

/// Through stdio, because a stream cannot be asked to wait until its bytes are on the disk.
void write_to_disk(const std::filesystem::path& path, const std::string& text) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.string().c_str(), "wb"),
                                                               std::fclose);
    bool written = file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
                   std::fflush(file.get()) == 0;
#ifndef _WIN32
    written = written && fsync(fileno(file.get())) == 0;
#endif
    if (!written) throw std::system_error(errno, std::generic_category());
}

json parse(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw std::system_error(error);
    require(size <= largest_file, "it is over 1 MiB, too large for a save");
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::system_error(errno, std::generic_category());
    try {
        return json::parse(file, [](int depth, json::parse_event_t /*event*/, json& /*value*/) {
            require(depth <= deepest_nesting, "it is nested too deeply for a save");
            return true;
        });
    } catch (const json::parse_error& damage) {
        throw std::runtime_error("it is not UTF-8 JSON, or is damaged at byte " +
                                 std::to_string(damage.byte));
    }
}

/// A saved world must have every value that a new one has, of the same kind and a sane size.
void check_world(const json& save) {
    const json model = json{{"world", new_world()}}.flatten();
    for (const auto& [place, expected] : model.items()) {
        const json::json_pointer pointer(place);
        require(save.contains(pointer), place + " is missing");
        const json& found = save.at(pointer);
        if (expected.is_number()) {
            const double limit = place == "/world/frame" ? 1e9 : 1e6;
            require(found.is_number(), place + " is not a number");
            require(found.is_number_integer() || expected.is_number_float(),
                    place + " is not a whole number");
            require(std::abs(found.get<double>()) <= limit, place + " is out of range");
            const bool is_count = place.ends_with("hp") || place == "/world/frame";
            require(!is_count || found >= 0, place + " is negative");
        } else {
            require(found.type() == expected.type(), place + " is not a " + expected.type_name());
            require(!found.is_string() || found.get<std::string>().size() == tile_map::width,
                    place + " is not as long as a row of the map");
        }
    }
}

} // namespace

void write_save(const std::filesystem::path& wanted, const game& current) {
    json save{{"rpg_save", save_version}, {"world", current.state}};
    for (const auto& [name, progress] : current.journals) save["scripts"][name] = progress.save();

    // The move would replace a link, or a device, rather than write to it.
    std::error_code error;
    const std::filesystem::path path = std::filesystem::weakly_canonical(wanted, error);
    if (error) throw std::system_error(error);
    require(!std::filesystem::exists(path) || std::filesystem::is_regular_file(path),
            "it is not a plain file");

    std::filesystem::path temporary = path;
    temporary += ".tmp";
    const coframe::finally tidy_up{[&] {
        std::error_code ignored;
        if (!std::filesystem::is_directory(temporary, ignored)) std::filesystem::remove(temporary, ignored);
    }};
    write_to_disk(temporary, save.dump(1) + '\n');
    std::filesystem::rename(temporary, path, error);
    if (error) throw std::system_error(error);
}

saved_game read_save(const std::filesystem::path& path) {
    const json save = parse(path);
    require(save.contains("rpg_save"), "it is not a save of this game");
    require(save["rpg_save"] == save_version, "it is version " + save["rpg_save"].dump() +
                                                  ", and this game reads version " +
                                                  std::to_string(save_version));
    check_world(save);
    require(save.contains("scripts") && save["scripts"].contains("story"), "/scripts/story is missing");

    saved_game loaded{save["world"].get<world>(), {}};
    for (const auto& [name, progress] : save["scripts"].items()) {
        try {
            loaded.journals.emplace(name, journal::load(progress));
        } catch (const coframe::journal_error& damage) {
            throw std::runtime_error("/scripts/" + name + ": " + damage.what());
        }
    }
    return loaded;
}

} // namespace rpg
