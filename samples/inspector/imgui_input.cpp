#include <sample_inspector/imgui_layer.hpp>

#include <utility>

namespace samples {
namespace {

/// The keys that edit a line of text.
constexpr std::pair<SDL_Keycode, decltype(ImGuiKey_Tab)> editing_keys[] = {
    {SDLK_LEFT, ImGuiKey_LeftArrow}, {SDLK_RIGHT, ImGuiKey_RightArrow}, {SDLK_HOME, ImGuiKey_Home},
    {SDLK_END, ImGuiKey_End},        {SDLK_DELETE, ImGuiKey_Delete},    {SDLK_BACKSPACE, ImGuiKey_Backspace},
    {SDLK_RETURN, ImGuiKey_Enter},   {SDLK_ESCAPE, ImGuiKey_Escape},
};

/// False if ImGui has no use for the key.
bool set_key(ImGuiIO& io, SDL_Keycode code, bool down) {
    for (const auto& [known, key] : editing_keys) {
        if (known != code) continue;
#if IMGUI_VERSION_NUM >= 18700
        io.AddKeyEvent(key, down);
#else
        io.KeyMap[key] = key;
        io.KeysDown[key] = down;
#endif
        return true;
    }
    return false;
}

} // namespace

bool imgui_layer::handle(const SDL_Event& event) {
    ImGui::SetCurrentContext(context_.get());
    bool used = false;
    switch (event.type) {
    case SDL_MOUSEMOTION:
    case SDL_MOUSEWHEEL:
    case SDL_MOUSEBUTTONDOWN: used = ImGui::GetIO().WantCaptureMouse; break;
    case SDL_KEYDOWN:
    case SDL_TEXTINPUT: used = ImGui::GetIO().WantTextInput; break;
    // The game may have seen the press, so it always sees the release.
    case SDL_MOUSEBUTTONUP:
    case SDL_KEYUP: break;
    default: return false;
    }
    input_.push_back(event);
    return used;
}

void imgui_layer::release_input() {
    ImGui::SetCurrentContext(context_.get());
    ImGui::GetIO().ClearInputKeys();
    ImGui::GetIO().MouseDown[0] = false;
    input_.clear();
}

/// Stops after a button or key has changed: ImGui would miss a press and its release in one frame.
void imgui_layer::feed_input() {
    ImGuiIO& io = ImGui::GetIO();
    for (bool changed = false; !changed && !input_.empty(); input_.pop_front()) {
        const SDL_Event& event = input_.front();
        if (event.type == SDL_MOUSEMOTION) {
            SDL_Point at{event.motion.x, event.motion.y};
            // SDL gives events in the game's logical size.
            if (window_)
                SDL_RenderLogicalToWindow(renderer_, static_cast<float>(at.x), static_cast<float>(at.y),
                                          &at.x, &at.y);
            io.MousePos = {static_cast<float>(at.x), static_cast<float>(at.y)};
        } else if (event.type == SDL_MOUSEWHEEL) {
            io.MouseWheel += static_cast<float>(event.wheel.y);
        } else if (event.type == SDL_TEXTINPUT) {
            io.AddInputCharactersUTF8(event.text.text);
        } else if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
            changed = event.key.repeat == 0 && set_key(io, event.key.keysym.sym, event.type == SDL_KEYDOWN);
        } else if (event.button.button == SDL_BUTTON_LEFT) {
            io.MouseDown[0] = event.type == SDL_MOUSEBUTTONDOWN;
            changed = true;
        }
    }
}

} // namespace samples
