#pragma once

#include <coframe/detail/journal/journal_animation.hpp>
#include <coframe/detail/journal/journal_value.hpp>
#include <coframe/detail/journal/run_step.hpp>
#include <coframe/detail/journal/step_asset.hpp>
#include <coframe/event.hpp>
#include <coframe/gate.hpp>
#include <coframe/journal_error.hpp>
#include <coframe/semaphore.hpp>
#include <coframe/task.hpp>
#include <coframe/tween.hpp>

#include <nlohmann/json.hpp>

#include <concepts>
#include <functional>
#include <iosfwd>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace coframe {

namespace detail {
struct journal_book_access;
}

/// The progress of one run of one script, which sends all its waits and effects through it. After a load,
/// spawn the script again and call flush(): it runs, in no time and with no effect, to where it was.
///
/// For a whole game, saved_scripts makes and loads the journals.
///
/// A step is known by its name, its branch and how often that name has come up there. A name that is not
/// UTF-8 throws std::invalid_argument. Each step is a task that owns copies of its functions. Steps under way
/// follow a journal that is moved, and are safe if it is destroyed. A journal that is used inside one of its
/// own steps stands for that step's inner journal. Inside a rewindable world it throws std::logic_error.
class journal {
public:
    journal() noexcept = default;
    journal(journal&&) noexcept = default;
    journal& operator=(journal&&) noexcept = default;

    /// Does `work` once, ever, and records its result or its exception. It is one of:
    ///
    /// - anything that can be awaited;
    /// - a function of no arguments;
    /// - a function of a `journal&`, which is given a journal for the steps inside this one.
    ///
    /// What a function returns is awaited, if it can be. A step that is under way in a save goes on exactly
    /// if it awaits inner steps, or one event, until, channel, subscription, opened, next_frame, ended or
    /// scope::run of a task with steps. Any other starts again after the load.
    template <class Work>
    auto step(std::string_view name, Work&& work) {
        return make<Work>(detail::step_kind::step, name, std::forward<Work>(work));
    }

    /// A step that may await anything, and starts again from its beginning if it is under way in a save. Its
    /// effects so far are then repeated, and the steps inside it are not saved.
    template <class Work>
    auto restartable(std::string_view name, Work&& work) {
        return make<Work>(detail::step_kind::restartable, name, std::forward<Work>(work));
    }

    /// `source.acquire(name)`, for a gate or a semaphore. After a load the script has its hold again, or its
    /// place in the queue.
    template <class Source>
        requires std::same_as<Source, gate> || std::same_as<Source, semaphore>
    task<hold> acquire(std::string_view name, Source& source) {
        return detail::make_acquire({book(), name, detail::step_kind::acquire},
                                    detail::gate_access::state_of(source));
    }

    /// `source.subscribe()`. The values in the subscription's queue are in each save.
    template <class T>
    task<subscription<T>> subscribe(std::string_view name, const event<T>& source) {
        return detail::hide("step", detail::run_subscribe<T>({book(), name, detail::step_kind::subscribe},
                                                             detail::signal_access::state_of(source)));
    }

    /// Gives false if a save had passed this point before the call was in the script, and otherwise true. The
    /// answer is recorded. Its names are apart from those of steps.
    task<bool> patched(std::string_view name);

    /// `co_await time`. After a load it waits only for what was left.
    task<> wait(std::string_view name, length time);

    /// coframe::animate. After a load it repeats its last call at once, so `show` should set and not add.
    template <std::invocable<float> Step, easing Easing = detail::easing_function>
    task<> animate(std::string_view name, length time, Step&& show, Easing&& curve = &ease::linear) {
        detail::refuse_temporary_closure<Step>();
        detail::refuse_temporary_closure<Easing>();
        using saved = detail::saved_animate<std::decay_t<Step>, std::decay_t<Easing>>;
        return detail::make_animation({book(), name, detail::step_kind::animate},
                                      saved{time, std::forward<Step>(show), std::forward<Easing>(curve)});
    }

    /// coframe::tween. After a load it goes on along the same curve: both of its ends are in the save.
    template <accessor Accessor, easing Easing = detail::easing_function>
    task<> tween(std::string_view name, Accessor&& find, detail::accessed<Accessor> target, length time,
                 Easing&& curve = &ease::linear) {
        detail::refuse_temporary_closure<Accessor>();
        detail::refuse_temporary_closure<Easing>();
        using saved = detail::saved_tween<std::decay_t<Accessor>, std::decay_t<Easing>>;
        return detail::make_animation(
            {book(), name, detail::step_kind::tween},
            saved{std::forward<Accessor>(find), std::move(target), time, std::forward<Easing>(curve)});
    }

    template <interpolable T, easing Easing = detail::easing_function>
    task<> tween(std::string_view name, T& value, std::type_identity_t<T> target, length time,
                 Easing&& curve = &ease::linear) {
        return tween(
            name, [&value]() -> T& { return value; }, std::move(target), time, std::forward<Easing>(curve));
    }

    /// The value of the last checkpoint, or else `initial`. A second call throws std::logic_error: a
    /// second loop needs an inner journal.
    template <class T>
    [[nodiscard]] T restore(T initial) {
        const nlohmann::json* kept = kept_value();
        T value = kept ? detail::read_value<T>(*kept, {"checkpoint"}) : std::move(initial);
        begin_laps(detail::write_value(value, {"checkpoint"}));
        return value;
    }

    /// Ends a lap. Once the next lap has begun, restore() would give `value`, and the loop's earlier steps
    /// are forgotten. Throws std::logic_error before restore(). Leave out the last parameter.
    template <class T>
    void checkpoint(const T& value, detail::call_site where = {}) {
        end_lap(detail::write_value(value, {"checkpoint"}), where);
    }

    /// Throws std::logic_error from inside a script, and std::length_error for a save over 64 MiB.
    [[nodiscard]] nlohmann::json save() const;

    /// Throws journal_error for damaged or newer data, and std::length_error past 64 MiB or 256 levels.
    [[nodiscard]] static journal load(const nlohmann::json& saved);

    /// The same for UTF-8 text, which it reads to the end.
    [[nodiscard]] static journal load(std::istream& text);
    [[nodiscard]] static journal load(std::istream&& text) { return load(text); }

    /// The names of recorded steps that the script has not reached, in the order in which they began. One in
    /// an inner journal is "outer/inner".
    [[nodiscard]] std::vector<std::string> unreplayed() const;

private:
    friend detail::journal_book_access;

    template <class Work>
    auto make(detail::step_kind kind, std::string_view name, std::type_identity_t<Work>&& work) {
        using function = std::decay_t<Work>;
        using detail::journal_step;
        if constexpr (awaitable<Work>) {
            auto start = [body = detail::keep_for_step(std::forward<Work>(work))](journal_step&) mutable {
                return std::move(body);
            };
            return detail::make_step({book(), name, kind}, std::move(start));
        } else if constexpr (std::invocable<function&, journal&>) {
            detail::refuse_temporary_closure<Work>();
            auto start =
                [call = function(std::forward<Work>(work))](journal_step& running) mutable -> decltype(auto) {
                journal& inner = running.lend_journal();
                inner.book_ = running.inner_book();
                return std::invoke(call, inner);
            };
            return detail::make_step({book(), name, kind}, std::move(start));
        } else if constexpr (std::invocable<function&>) {
            detail::refuse_temporary_closure<Work>();
            auto start = [call = function(std::forward<Work>(work))](
                             journal_step&) mutable -> decltype(auto) { return std::invoke(call); };
            return detail::make_step({book(), name, kind}, std::move(start));
        } else {
            detail::explain_not_awaitable<Work>();
            return task<>{};
        }
    }

    const std::shared_ptr<detail::journal_state>& book();
    [[nodiscard]] detail::journal_state& book_of_caller();
    [[nodiscard]] const nlohmann::json* kept_value();
    void begin_laps(nlohmann::json value);
    void end_lap(nlohmann::json value, detail::call_site where);

    std::shared_ptr<detail::journal_state> book_; // made on first use
};

} // namespace coframe
