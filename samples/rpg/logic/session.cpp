#include "session.hpp"

#include "save_file.hpp"

namespace rpg {

namespace {

/// Whether confirming would do something.
bool faces_something(const world& w) {
    const tile ahead = w.people[wren].ahead();
    return w.villager_at(ahead) || std::string_view("clL").find(w.map().at(ahead)) != std::string_view::npos;
}

} // namespace

session::session(session_options options)
    : options_(std::move(options)), scripts_({.rate = 60, .max_catch_up = 8}) {
    start_new_game();
}

void session::step(controls player) {
    previous_ = game_->state;
    game_->begin_frame(player);
    has_begun_a_scene_ = false;
    scripts_.tick();
    has_begun_a_scene_ = std::exchange(is_first_frame_, false) || game_->begins_a_scene;
    update_prompt();

    if (wants_to_quit()) return;
    const request wish = std::exchange(game_->wish, request::none);
    if (wish == request::save) quick_save();
    if (wish == request::load) quick_load();
    if (wish == request::new_game) start_new_game();
}

std::optional<std::string> session::update(std::chrono::duration<double> elapsed,
                                           const std::function<controls()>& read_controls,
                                           const std::function<bool(const coframe::script_error&)>& recover) {
    try {
        for ([[maybe_unused]] const auto frame : scripts_.timer().run(elapsed)) step(read_controls());
    } catch (const coframe::script_error& failed) {
        if (recover && recover(failed)) return std::nullopt;
        start_new_game();
        announce("That game could not go on");
        return failed.what();
    }
    return std::nullopt;
}

void session::wait_for_worker() const {
    if (game_->worker.valid()) game_->worker.wait();
}

std::optional<std::string> session::save(const std::filesystem::path& path) {
    try {
        game_->saves.save_file(path);
    } catch (const std::filesystem::filesystem_error& error) {
        return announce("Cannot save " + path.filename().string() + ": " + error.code().message());
    } catch (const std::exception& error) {
        return announce("Cannot save " + path.filename().string() + ": " + error.what());
    }
    announce("Saved");
    return std::nullopt;
}

std::optional<std::string> session::load(const std::filesystem::path& path) {
    try {
        // The old game is given up only when the new one has loaded with no problem.
        auto next = std::make_unique<game>(scripts_, options_.narrate, code_);
        read_save(path, *next, scripts_);
        next->saves.set_paused(world_scope, false); // the pause menu does not come back
        play(std::move(next));
    } catch (const std::exception& error) {
        return announce("Cannot load " + path.filename().string() + ": " + error.what());
    }
    announce("Loaded");
    return std::nullopt;
}

std::optional<std::string> session::quick_load() {
    std::error_code unknown;
    if (!std::filesystem::exists(options_.save_path, unknown) && !unknown)
        return announce("There is no saved game yet. F5 saves one.");
    return load(options_.save_path);
}

coframe::reload_result session::reload(script_code code) {
    const overlay_scripts overlays = game_->overlays;
    const coframe::finally undo{[&] {
        if (code_ != code) game_->overlays = overlays;
    }};
    // An edit that adds or removes a line takes a script off its recorded path, and is just what a writer
    // wants.
    coframe::reload_result result = game_->saves.reload([&] { code(*game_); }, {.accepts_diverged = true});
    if (result.is_taken) code_ = code;
    return result;
}

std::optional<std::string> session::go_back(const nlohmann::json& save, script_code code) {
    auto next = std::make_unique<game>(scripts_, options_.narrate, code);
    for (const coframe::load_problem& problem : next->saves.load(save))
        if (problem.kind == coframe::load_problem_kind::failed) return problem.place + ": " + problem.message;
    next->saves.set_paused(world_scope, false);
    code_ = code;
    play(std::move(next));
    is_first_frame_ = false;
    return std::nullopt;
}

void session::start_new_game() {
    auto next = std::make_unique<game>(scripts_, options_.narrate, code_);
    next->begin();
    play(std::move(next));
}

void session::play(std::unique_ptr<game> next) {
    game_ = std::move(next);
    previous_ = game_->state;
    is_first_frame_ = true;
    update_prompt();
}

void session::update_prompt() {
    game_->props.can_act =
        game_->input.is_open() && game_->props.title == nullptr && faces_something(game_->state);
}

std::string session::announce(std::string text) {
    game_->announce(text);
    return text;
}

} // namespace rpg
