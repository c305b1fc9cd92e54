#pragma once

#include <coframe/detail/journal/run_step.hpp>
#include <coframe/event.hpp>
#include <coframe/gate.hpp>
#include <coframe/journal_error.hpp>
#include <coframe/semaphore.hpp>
#include <coframe/task.hpp>
#include <coframe/tween.hpp>
#include <coframe/waits.hpp>

#include <nlohmann/json.hpp>

#include <concepts>
#include <functional>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace coframe {

namespace detail {
class script_journal;
}

/// The marks of a saved script. Its waits save themselves; what it does to the world, and what it decides on
/// the world, goes through once().
///
/// The static members act on the journal of the script that is running. In a script that is not saved, each
/// does the plain thing and records nothing. A mark is known by its name, its branch and how often that name
/// has come up there. A name that is not UTF-8 throws std::invalid_argument.
///
/// An object of this class holds nothing, unless it comes from load().
class journal {
public:
    journal() noexcept = default;
    journal(journal&&) noexcept = default;
    journal& operator=(journal&&) noexcept = default;

    /// Calls `function` once, ever, and gives its result or its exception. A replay gives those again without
    /// the call. It shares its record with a step of that name. Leave out the last parameter.
    template <class Function>
        requires std::invocable<Function&>
    static auto once(std::string_view name, Function&& function, detail::call_site where = {}) {
        using result = std::remove_cvref_t<std::invoke_result_t<Function&>>;
        static_assert(!detail::is_task<result> && !std::derived_from<result, detail::plain_wait>,
                      "coframe: once cannot wait; write co_await journal::step(name, function)");
        const detail::mark_label label{name, detail::record_kind::once};
        detail::mark effect{label};
        if (effect.arrive_at_once(!std::is_void_v<result>, where)) return effect.replay<result>();
        return detail::run_effect<result>(effect, function);
    }

    /// Gives `work` a name, and folds all that it records into one record when it ends. From then on a replay
    /// gives its result or its exception, and does not run it. It is one of:
    ///
    /// - anything that can be awaited;
    /// - a function of no arguments, or of a `journal&`. What it returns is awaited, if it can be.
    ///
    /// The task owns a copy of the function. If `work` awaits what no save can hold, it starts again after a
    /// load.
    template <class Work>
    static auto step(std::string_view name, Work&& work) {
        return make<Work>(detail::record_kind::step, name, std::forward<Work>(work));
    }

    /// A step that may await anything, and starts again from its beginning if it is under way in a save. Its
    /// effects so far are then repeated, and nothing inside it is saved.
    template <class Work>
    static auto restartable(std::string_view name, Work&& work) {
        return make<Work>(detail::record_kind::restartable, name, std::forward<Work>(work));
    }

    /// `source.acquire(name)`, for a gate or a semaphore, under that name.
    template <class Source>
        requires std::same_as<Source, gate> || std::same_as<Source, semaphore>
    static task<hold> acquire(std::string_view name, Source& source) {
        return detail::labelled_task({name, detail::record_kind::acquire}, source.acquire(name));
    }

    /// `source.subscribe()`, under a name.
    template <class T>
    static task<subscription<T>> subscribe(std::string_view name, const event<T>& source) {
        const auto start = [state = detail::signal_access::state_of(source)] {
            return detail::signal_access::subscribe<event<T>>(*state);
        };
        return detail::hide(
            "step",
            detail::run_subscribe({name, detail::record_kind::subscribe, detail::types_in<T>::find}, start));
    }

    /// Gives false if a save had passed this point before the call was in the script, and otherwise true. The
    /// answer is recorded. Its names are apart from those of steps.
    static task<bool> patched(std::string_view name);

    /// `co_await time`, under a name.
    static task<> wait(std::string_view name, length time);

    /// coframe::animate, under a name.
    template <std::invocable<float> Step, easing Easing = detail::easing_function>
    static task<> animate(std::string_view name, length time, Step&& show, Easing&& curve = &ease::linear) {
        return detail::labelled_task(
            {name, detail::record_kind::animate},
            coframe::animate(time, std::forward<Step>(show), std::forward<Easing>(curve), {nullptr, 0}));
    }

    /// coframe::tween, under a name.
    template <accessor Accessor, easing Easing = detail::easing_function>
    static task<> tween(std::string_view name, Accessor&& find, detail::accessed<Accessor> target,
                        length time, Easing&& curve = &ease::linear) {
        return detail::labelled_task(
            {name, detail::record_kind::tween, detail::types_in<detail::accessed<Accessor>>::find},
            coframe::tween(std::forward<Accessor>(find), std::move(target), time, std::forward<Easing>(curve),
                           {nullptr, 0}));
    }

    template <interpolable T, easing Easing = detail::easing_function>
    static task<> tween(std::string_view name, T& value, std::type_identity_t<T> target, length time,
                        Easing&& curve = &ease::linear) {
        return tween(name, detail::variable<T>{std::addressof(value)}, std::move(target), time,
                     std::forward<Easing>(curve));
    }

    /// The value of the last checkpoint, or else `initial`. A second call throws std::logic_error: a second
    /// loop goes inside a step. Leave out the last parameter.
    template <class T>
    [[nodiscard]] static T restore(T initial, detail::loop_site where = {}) {
        if (!detail::is_recording()) return initial;
        const nlohmann::json* kept = detail::last_checkpoint();
        T value = kept ? detail::read_value<T>(*kept, {"checkpoint"}) : std::move(initial);
        detail::begin_laps(detail::write_value(value, {"checkpoint"}), where);
        return value;
    }

    /// Ends a lap. Once the journal has seen where the next lap begins, restore() would give `value`, and the
    /// earlier laps are forgotten. Throws std::logic_error before restore(). Leave out the last parameter.
    template <class T>
    static void checkpoint(const T& value, detail::loop_site where = {}) {
        if (detail::is_recording()) detail::end_lap(detail::write_value(value, {"checkpoint"}), where);
    }

    /// Reads what journal::save wrote in releases 1.0 and 1.1, for saved_scripts::adopt. Throws journal_error
    /// for damaged data, and std::length_error past 64 MiB or 256 levels.
    [[nodiscard]] static journal load(const nlohmann::json& saved);

    /// The same for UTF-8 text, which it reads to the end.
    [[nodiscard]] static journal load(std::istream& text);
    [[nodiscard]] static journal load(std::istream&& text) { return load(text); }

private:
    friend detail::script_journal;

    /// A step's function of a journal&, with the journal that it is given.
    template <class Function, class Journal = journal>
    struct with_journal {
        decltype(auto) operator()() { return std::invoke(function, inner); }

        Function function;
        Journal inner{};
    };

    template <class Work>
    static auto make(detail::record_kind kind, std::string_view name, std::type_identity_t<Work>&& work) {
        using function = std::decay_t<Work>;
        if constexpr (awaitable<Work>) {
            auto start = [body = coframe::as_task(std::forward<Work>(work))]() mutable {
                return std::move(body);
            };
            return detail::step_task(name, kind, std::move(start));
        } else if constexpr (std::invocable<function&, journal&>) {
            detail::refuse_temporary_closure<Work>();
            return detail::step_task(name, kind, with_journal<function>{std::forward<Work>(work)});
        } else if constexpr (std::invocable<function&>) {
            detail::refuse_temporary_closure<Work>();
            return detail::step_task(name, kind, function(std::forward<Work>(work)));
        } else {
            detail::explain_not_awaitable<Work>();
            return task<>{};
        }
    }

    detail::owned_json loaded_;
};

} // namespace coframe
