#pragma once

#include <coframe/load_problem.hpp>
#include <coframe/reload.hpp>

#include <nlohmann/json.hpp>

#include <concepts>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <vector>

namespace coframe {

// Only a program that includes <coframe/rewind.hpp> has a world to pass, so these names are enough here.
template <class Game>
class rewindable;
template <std::invocable Action>
auto outside_rewind(Action&& action);

class saved_scripts;

} // namespace coframe

namespace coframe::detail {

/// All that loading needs of a rewindable world. It is made and destroyed outside.
class world_door {
public:
    using action = std::function<void()>;

    /// It may be changed only within run_inside().
    [[nodiscard]] virtual const saved_scripts& saves() const noexcept = 0;

    virtual void run_inside(const action& work) const = 0;
    virtual void run_outside(const action& work) const = 0;

    /// Calls `change` outside. If it throws or gives false, each byte of the world is put back.
    virtual void all_or_nothing(const std::function<bool()>& change) const = 0;

protected:
    ~world_door() = default;
};

template <class Game, class Owner>
class door_to final : public world_door {
public:
    door_to(rewindable<Game>& world, saved_scripts Owner::* member) noexcept
        : world_(&world), member_(member) {}

    [[nodiscard]] const saved_scripts& saves() const noexcept override { return world_->get().*member_; }
    void run_inside(const action& work) const override {
        world_->with([&](Game&) { work(); });
    }
    void run_outside(const action& work) const override {
        coframe::outside_rewind([&] { work(); });
    }
    void all_or_nothing(const std::function<bool()>& change) const override {
        static_cast<void>(change_or_undo(*world_, change));
    }

private:
    rewindable<Game>* world_;
    saved_scripts Owner::* member_;
};

[[nodiscard]] std::vector<load_problem> load_through(const world_door& door, const nlohmann::json& file);
[[nodiscard]] std::vector<load_problem> load_through(const world_door& door, std::istream& text);
[[nodiscard]] std::vector<load_problem> load_through(const world_door& door,
                                                     const std::filesystem::path& path);

/// `redefine` is called inside.
[[nodiscard]] reload_result reload_through(const world_door& door, const world_door::action& redefine,
                                           reload_options options);

} // namespace coframe::detail
