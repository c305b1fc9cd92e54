#include "film.hpp"

#include "art/paint.hpp"
#include "logic/scripts.hpp"
#include "view/imgui_canvas.hpp"

#include <fstream>

namespace duel {
namespace {

constexpr int film_width = 1000;
constexpr int film_height = 300;
constexpr float code_width = 590;
constexpr float line_height = 24;

/// The source of one function.
struct listing {
    int first_line = 0;
    std::vector<std::string> lines;

    /// From the last line before `place` that is not indented, to the closing brace.
    explicit listing(const coframe::task_location& place) {
        const auto path =
            std::filesystem::path{DUEL_LOGIC_FOLDER} / std::filesystem::path{place.file}.filename();
        std::ifstream file{path};
        int number = 0;
        for (std::string line; std::getline(file, line);) {
            if (++number <= place.line && !line.starts_with(' ') && !line.empty()) {
                lines.clear();
                first_line = number;
            }
            lines.push_back(line);
            if (number > place.line && line.starts_with('}')) return;
        }
        throw std::runtime_error("cannot read " + place.function + " in " + path.string());
    }
};

/// Where the task is that the first script has called.
std::optional<coframe::task_location> place_in_lesson(const game& g) {
    const coframe::scheduler_snapshot now = g.scripts.snapshot();
    if (now.scripts.empty() || now.scripts.front().id != 1) return std::nullopt;
    return now.scripts.front().stack.at(1);
}

void paint_code(const listing& code, int running_line) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled({0, 0}, {code_width, film_height}, packed(colour(0x17142b)));
    float y = (film_height - line_height * static_cast<float>(code.lines.size())) / 2;
    for (int number = code.first_line; const std::string& line : code.lines) {
        const bool is_running = number++ == running_line;
        if (is_running) {
            list.AddRectFilled({0, y}, {code_width, y + line_height}, packed(colour(0x453a78)));
            list.AddTriangleFilled({18, y + 6}, {29, y + 12}, {18, y + 18}, packed(colour(0xffe08a)));
        }
        list.AddText({14, y + 3}, packed(colour(is_running ? 0xffffff : 0xb4add6)), line.c_str());
        y += line_height;
    }
}

/// Flat colours, since a GIF has few.
void paint_scene(const game& g) {
    const imgui_canvas window{
        {code_width, 0}, {film_width, film_height}, {(code_width + film_width) / 2, 272}, 0.55F};
    const canvas& c = window;
    c.box({0, 30}, {stage_width, canvas::top}, colour(0x4a2d5e));
    c.box({0, 30}, {stage_width, canvas::bottom}, colour(0x2e2040));
    paint_action(c, g);
    for (const fighter& f : g.fighters)
        if (!f.says.empty()) c.text({f.x - 30, 310}, 0.5F, 42, std::string{f.says}, colour(0xffffff));
}

} // namespace

void save_film(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    const samples::screen picture{film_width, film_height};
    samples::imgui_layer layer{picture};
    if (std::filesystem::exists(CODE_FONT)) ImGui::GetIO().Fonts->AddFontFromFileTTF(CODE_FONT, 17);

    game g{stage_lesson};
    const listing code{place_in_lesson(g).value()};
    for (int number = 1000; const auto place = place_in_lesson(g); ++number) {
        layer.draw([&] {
            paint_code(code, place->line);
            paint_scene(g);
        });
        picture.save_png((folder / (std::to_string(number) + ".png")).string());
        for (int i = 0; i < 3; ++i) g.play({});
    }
}

} // namespace duel
