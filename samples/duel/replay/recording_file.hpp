#pragma once

#include "net/recording.hpp"

#include <filesystem>
#include <iosfwd>
#include <optional>

namespace duel {

/// Throws std::runtime_error, with the cause, unless the stream holds one whole recording.
[[nodiscard]] recording read_recording(std::istream& in);
[[nodiscard]] recording read_recording(const std::filesystem::path& file);

/// Where a match is to be recorded, if anywhere. A file that is there stays as it is until a whole new one
/// has been written.
class recorder {
public:
    /// Throws std::runtime_error if the file could not be written, so that nobody plays in vain.
    explicit recorder(std::optional<std::filesystem::path> file);

    /// Throws std::runtime_error if that fails. A match that never began replaces nothing.
    void write(const recording& match) const;

private:
    std::optional<std::filesystem::path> file_;
};

} // namespace duel
