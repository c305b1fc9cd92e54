#pragma once

#include "../memory/world_ledger.hpp"

#include <exception>

namespace coframe::detail {

/// An exception as its nearest standard type and its text, from which one like it can be made anywhere.
struct error_summary {
    std::exception_ptr (*make)(const char* text);
    const char* text;
};

/// For use in a `catch`. The text lasts as long as that does.
[[nodiscard]] error_summary summarise_current_exception() noexcept;

/// Keeps a world's failures where their exceptions lie outside its memory, and so cannot be rewound.
///
/// Until the outermost with() ends, each is the exception that was thrown. Then the world lets go of it, and
/// keeps its summary. So a world at rest points to no exception outside.
class error_summaries final : public error_keeper {
public:
    [[nodiscard]] ref<error_stand_in> stand_in_for(const std::exception_ptr& error) noexcept override;

    [[nodiscard]] bool has_originals() const noexcept { return newest_ != nullptr; }
    /// Only for use inside.
    void let_go_of_originals() noexcept;

private:
    class stand_in;

    stand_in* newest_ = nullptr; // of those that hold an exception; the list has a count of each
};

} // namespace coframe::detail
