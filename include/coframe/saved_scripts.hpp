#pragma once

#include <coframe/check_saves.hpp>
#include <coframe/detail/journal/ended_wait.hpp>
#include <coframe/detail/journal/error_type.hpp>
#include <coframe/detail/journal/kept_value.hpp>
#include <coframe/detail/journal/script_kind.hpp>
#include <coframe/journal.hpp>
#include <coframe/load_into.hpp>
#include <coframe/load_problem.hpp>
#include <coframe/reload.hpp>
#include <coframe/saved_id.hpp>
#include <coframe/scheduler.hpp>

#include <concepts>
#include <exception>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace coframe {

namespace detail {
struct journal_access;
}

/// Saves a whole game: its values, and its scripts wherever they are. A loaded game goes on exactly as one
/// that never stopped, or load() says where it would not.
///
/// It owns its scripts, their journals and their scopes, and destroying it cancels them. A scope is named by
/// a path such as "town/npcs/3", and "" is the one around them all. A path with an empty part, or a name that
/// is not UTF-8, throws std::invalid_argument; more than 256 parts throw std::length_error.
///
/// What would go wrong in a replay fails the script on first play, with a journal_error. A saved script may
/// call spawn, adopt, set_paused and close only in journal::once, or in a restartable.
///
/// It may live in a rewindable world. Save it through the world's get(), and load it with load_into(). Using
/// it across a world's border in any other way throws std::logic_error.
class saved_scripts {
public:
    /// Its scopes are inside the scheduler's own.
    explicit saved_scripts(scheduler& scripts);
    saved_scripts(const saved_scripts&) = delete;
    saved_scripts& operator=(const saved_scripts&) = delete;
    ~saved_scripts();

    /// Puts a value in each save: any that a journal can hold, a channel or a state_machine. It is borrowed,
    /// and must stay in place. Throws std::invalid_argument if the name is taken.
    template <class T>
    void keep(std::string_view name, T& value) {
        detail::require_same_side(std::addressof(value), "a kept value");
        add_value(name, detail::ref<detail::kept_value>{new detail::kept<T>{value}});
    }

    /// Defines a kind of script. `function` takes values that a journal can hold, perhaps after a journal&,
    /// and returns a task. Parameters of std::optional at its end may be missing from a spawn or a save.
    /// Throws std::invalid_argument if the name is taken. Leave out the last parameter.
    template <class F>
    void define(std::string_view kind, F function, detail::call_site where = {}) {
        using defined = typename detail::kind_of<F>::type;
        add_kind(kind, detail::ref<detail::script_kind>{new defined{std::move(function), where}});
    }

    /// Lets exceptions of this type leave a step as themselves, made again from their what(). Any other
    /// leaves as its nearest standard base, or as std::runtime_error. Throws std::invalid_argument if the
    /// name is taken.
    template <std::derived_from<std::exception> Error>
        requires std::constructible_from<Error, const std::string&> ||
                 std::constructible_from<Error, const char*>
    void define_error(std::string_view name) {
        add_error(name, {detail::is_caught_as<Error>, detail::error_with<Error>});
    }

    /// Lets plain waits carry values of this type, which needs to_json and from_json. Numbers, enums,
    /// strings, structs of up to four numbers, optionals, tuples and variants need no call, and keep()
    /// defines its own type.
    template <class T>
    void define_type() {
        add_type(detail::types_in<T>::find);
    }

    /// Names this release of the game in its saves. Give each release that you ship another name. Throws
    /// std::invalid_argument if it is not UTF-8.
    void set_release(std::string_view name);

    /// `upgrade` edits the kept values in a save of another release, before they are read. `from` is that
    /// release, or is empty. It replaces the last such function. If it throws, the load has changed nothing.
    void on_upgrade(std::function<void(std::string_view from, nlohmann::json& kept)> upgrade);

    /// Starts a script of that kind in that scope, as scope::spawn would. Throws std::invalid_argument if the
    /// kind is not defined, or does not take these arguments.
    template <class... Args>
    saved_id spawn(detail::scope_path in, std::string_view kind, const Args&... args) {
        return start(journal{}, in, kind, detail::write_arguments(args...));
    }

    /// As spawn(), but once in each playthrough: now, and at the end of each load of a save that never had
    /// it. The script is known by its scope, its kind and its arguments together.
    template <class... Args>
    void ensure(detail::scope_path in, std::string_view kind, const Args&... args) {
        start_once(in, kind, detail::write_arguments(args...));
    }

    /// As spawn(), with a journal that was saved by itself. Call flush() afterwards, as for any loaded
    /// journal.
    template <class... Args>
    saved_id adopt(journal progress, detail::scope_path in, std::string_view kind, const Args&... args) {
        return start(std::move(progress), in, kind, detail::write_arguments(args...));
    }

    /// As script_handle::cancel. It may be called anywhere, and does nothing once the script has ended.
    void cancel(saved_id id) noexcept;

    /// Also true for a loaded script that has failed, or whose kind is not defined, and so is only in saves.
    [[nodiscard]] bool is_running(saved_id id) const noexcept;

    /// Awaiting it goes on when the script has ended in any way, at once if it has. It gives nothing.
    [[nodiscard]] detail::ended_wait ended(saved_id id) const noexcept;

    /// Makes the scope on first use. The reference is valid, across loads, until the scope is closed.
    [[nodiscard]] coframe::scope& scope(std::string_view path);

    /// A pause that is in each save, unlike a hold of the host's.
    void set_paused(detail::scope_path path, bool paused);

    /// Cancels the scripts in the scope and in those inside it, and forgets those scopes.
    void close(detail::scope_path path);

    /// Needs no flush. Throws std::logic_error from inside a script or a world's with(), std::length_error
    /// past 64 MiB, and journal_error for a value that a save cannot hold or after a load that broke off.
    [[nodiscard]] nlohmann::json save() const;

    /// Writes save() to a file. The old file stays whole until the new one is on the disk. Throws
    /// std::filesystem::filesystem_error for the disk's errors.
    void save_file(const std::filesystem::path& path) const;

    /// Cancels all in its scopes, assigns the kept values, and brings each script back to its place. Nothing
    /// new runs and no time passes. It gives what may make the game go on otherwise than the one that was
    /// saved.
    ///
    /// Before it changes anything it throws journal_error for damaged or newer data, std::length_error past a
    /// journal's limits, and std::logic_error from inside a script or a world's with(). Only a want of
    /// memory, or an assignment that throws, can break it off later. save() then refuses until a load
    /// succeeds.
    [[nodiscard]] std::vector<load_problem> load(const nlohmann::json& file);

    /// The same for UTF-8 text, which it reads to the end.
    [[nodiscard]] std::vector<load_problem> load(std::istream& text);
    [[nodiscard]] std::vector<load_problem> load(std::istream&& text) { return load(text); }

    /// The same for a file. Throws std::filesystem::filesystem_error for the disk's errors.
    [[nodiscard]] std::vector<load_problem> load_file(const std::filesystem::path& path);

    /// Swaps the code of the running scripts. It saves, calls `redefine`, and loads. Within that function,
    /// keep() and the define()s replace what has that name, ensure() waits for the load, and the calls that
    /// start, stop or pause scripts do nothing.
    ///
    /// If a script fails or diverges, the old code goes on. So it does if `redefine` or the load throws, and
    /// that exception is passed on. Waits for ended(), and the host's pauses, are not disturbed.
    [[nodiscard]] reload_result reload(const std::function<void()>& redefine, reload_options options = {});

private:
    friend detail::journal_access;

    void add_value(std::string_view name, detail::ref<detail::kept_value> value);
    void add_kind(std::string_view name, detail::ref<detail::script_kind> kind);
    void add_type(detail::type_finder types);
    void add_error(std::string_view name, detail::error_type type);
    saved_id start(journal progress, detail::scope_path in, std::string_view kind,
                   detail::owned_json arguments);
    void start_once(detail::scope_path in, std::string_view kind, detail::owned_json arguments);
    [[nodiscard]] detail::saved_game& game() const noexcept;

    detail::ref<detail::counted> game_;
};

namespace detail {

/// Between ticks: throws std::logic_error, which names the rule, if the records of any script break one.
void validate(const saved_scripts& saves);

} // namespace detail

} // namespace coframe
