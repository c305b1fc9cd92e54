#include "read_trace.hpp"

#include <nlohmann/json.hpp>

#include <sstream>
#include <stdexcept>

namespace {

struct track {
    std::string name;
    std::ostringstream slices;
    int depth = 0;
};

void require(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

} // namespace

std::map<std::string, std::string> read_trace(const std::string& text) {
    std::map<int, track> tracks;
    double latest = 0;
    for (const nlohmann::json& event : nlohmann::json::parse(text)) {
        const int thread = event.at("tid");
        const double time = event.at("ts");
        const std::string phase = event.at("ph");
        const auto details = event.value("args", nlohmann::json::object());
        require(thread > 0 && event.at("pid") == 1, "a bad thread or process");
        require(time >= latest, "time goes back");
        latest = time;

        if (phase == "M") {
            if (event.at("name") != "thread_name") continue;
            require(!tracks.contains(thread), "a track is named twice");
            tracks[thread].name = details.at("name");
        } else if (track& line = tracks.at(thread); phase == "B") {
            ++line.depth;
            line.slices << event.at("name").get<std::string>();
            if (details.contains("frame")) line.slices << details["frame"];
            line.slices << '@' << time << '(';
        } else {
            require(phase == "E" && line.depth-- > 0, "an end without a beginning");
            line.slices << ")@" << time << ' ' << details.value("state", "");
        }
    }

    std::map<std::string, std::string> by_name;
    for (const auto& [thread, line] : tracks) {
        require(line.depth == 0, "a beginning without an end");
        by_name[line.name] += line.slices.str();
    }
    return by_name;
}
