#include "builder.hpp"

#include "load_plugin.hpp"

#include <cctype>
#include <cstdio>
#include <sstream>

#ifdef _MSC_VER
#define popen _popen
#define pclose _pclose
#endif

namespace rpg {

/// A hash of the files that the program shares with its scripts. The build writes it.
const char* fingerprint_of_program();

namespace {

constexpr std::chrono::milliseconds time_between_looks{100};

std::string for_shell(std::string_view word) {
    std::string text = "'";
    for (const char letter : word) text += letter == '\'' ? "'\\''" : std::string(1, letter);
    return text + "' ";
}

/// Gives whether the command succeeded. Unlike std::system, popen leaves Ctrl-C working in this process.
bool run_command(const std::string& command, std::string& output) {
    std::FILE* pipe = popen((command + "2>&1 </dev/null").c_str(), "r");
    if (pipe == nullptr) throw std::system_error(errno, std::generic_category(), "cannot start the build");
    for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output += static_cast<char>(letter);
    return pclose(pipe) == 0;
}

std::filesystem::path checked_source(const std::filesystem::path& wanted) {
    const std::filesystem::path source = wanted.empty() ? RPG_SOURCE : wanted;
    if (!is_directory(source / "scripts") || !is_directory(source / "logic"))
        throw std::invalid_argument(source.string() + " does not have the folders scripts and logic");
    return canonical(source);
}

} // namespace

builder::builder(const std::filesystem::path& source)
    : source_(checked_source(source)),
      watcher_({source_ / "scripts", source_ / "logic", RPG_COFRAME_HEADERS}) {}

build builder::build_now() const {
    build made;
    try {
        const std::string command = for_shell(RPG_CMAKE) + for_shell("-DSOURCE=" + source_.string()) +
                                    for_shell("-DWORK=" RPG_WORK) + "-P " +
                                    for_shell(RPG_SOURCE "/live/plugin/build.cmake");
        if (run_command(command, made.log) && made.log.empty())
            made.code = load_plugin<void(game&)>(RPG_WORK "/scripts.so", fingerprint_of_program(),
                                                 "rpg_define_scripts");
        else
            made.error = first_error(made.log, source_.string());
    } catch (const std::runtime_error& refusal) {
        made.error = refusal.what();
    }
    return made;
}

std::optional<build> builder::poll() {
    const auto now = std::chrono::steady_clock::now();
    std::optional<build> ended;
    if (is_building()) {
        if (building_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
        ended = building_.get();
    } else if (now < next_look_) {
        return std::nullopt;
    }
    next_look_ = now + time_between_looks;
    if (!watcher_.has_news()) return ended;
    building_ = std::async(std::launch::async, [this] { return build_now(); });
    return std::nullopt;
}

std::string first_error(const std::string& log, const std::string& source) {
    constexpr std::string_view mark = " error: ";
    const std::string folder = source + '/';
    std::string error;
    std::string place; // g++ gives the way into a header before the error, and clang after it
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line) && (error.empty() || place.empty());) {
        const bool is_own = line.starts_with(folder);
        if (is_own) line.erase(0, folder.size());
        if (error.empty() && line.find(mark) != std::string::npos) {
            if (is_own) return line;
            error = line;
        }
        const std::size_t colon = line.find(':');
        const bool has_number =
            colon != std::string::npos && std::isdigit(static_cast<unsigned char>(line[colon + 1])) != 0;
        if (is_own && has_number) place = line.substr(0, line.find(' '));
    }
    if (error.empty()) return "the build failed; the terminal has its output";
    return place.empty() ? error : place + error.substr(error.find(mark));
}

} // namespace rpg
