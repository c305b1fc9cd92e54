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
    scripts_.tick();
    update_prompt();

    if (wants_to_quit()) return;
    const request wish = std::exchange(game_->wish, request::none);
    if (wish == request::save) quick_save();
    if (wish == request::load) quick_load();
    if (wish == request::new_game) start_new_game();
}

std::optional<std::string> session::update(std::chrono::duration<double> elapsed,
                                           const std::function<controls()>& read_controls) {
    try {
        for ([[maybe_unused]] const auto frame : scripts_.timer().run(elapsed)) step(read_controls());
    } catch (const coframe::script_error& failed) {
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
        write_save(path, *game_);
    } catch (const std::exception& error) {
        return announce("Cannot save " + path.filename().string() + ": " + error.what());
    }
    announce("Saved");
    return std::nullopt;
}

std::optional<std::string> session::load(const std::filesystem::path& path) {
    try {
        // The old game is given up only when the new one has loaded with no problem.
        auto next = std::make_unique<game>(scripts_, options_.narrate);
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

void session::start_new_game() {
    auto next = std::make_unique<game>(scripts_, options_.narrate);
    next->begin();
    play(std::move(next));
}

void session::play(std::unique_ptr<game> next) {
    game_ = std::move(next);
    previous_ = game_->state;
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
