#include "recording_file.hpp"

#include "net/bytes.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>

namespace duel {
namespace {

constexpr std::size_t header_size = recording_signature.size() + 16;
constexpr std::size_t frame_size = 3;
constexpr std::size_t trailer_size = 16;

[[noreturn]] void refuse_recording(const std::string& why) {
    throw std::runtime_error("the recording " + why);
}

/// Reads until there are that many bytes. Says whether the stream had them.
bool fill(std::vector<std::uint8_t>& bytes, std::istream& in, std::uint64_t size) {
    for (char byte = 0; bytes.size() < size && in.get(byte);)
        bytes.push_back(static_cast<std::uint8_t>(byte));
    if (in.bad()) refuse_recording(std::string{"cannot be read: "} + std::strerror(errno));
    return bytes.size() == size;
}

bool ends_with_its_checksum(std::span<const std::uint8_t> bytes) {
    return byte_reader{bytes.last(8)}.take<std::uint64_t>() == checksum_of(bytes.first(bytes.size() - 8));
}

/// Gives the number of frames.
std::uint32_t read_header(std::vector<std::uint8_t>& bytes, std::istream& in) {
    const bool is_whole = fill(bytes, in, header_size);
    if (bytes.empty()) refuse_recording("is empty");
    const std::string start(bytes.begin(), bytes.end());
    if (!recording_signature.starts_with(start.substr(0, recording_signature.size())))
        throw std::runtime_error("this is not a recording of the duel");
    if (!is_whole) refuse_recording("is cut off in its header");
    if (!ends_with_its_checksum(bytes)) refuse_recording("is damaged: its header's checksum is wrong");

    byte_reader header{std::span{bytes}.subspan(recording_signature.size())};
    if (header.take<std::uint32_t>() != packet::protocol)
        refuse_recording("was made by a version of the duel with other rules");
    return header.take<std::uint32_t>();
}

std::filesystem::path draft_of(std::filesystem::path file) {
    return file += ".part";
}

[[noreturn]] void refuse_to_write(const std::filesystem::path& file, const std::string& why) {
    throw std::runtime_error("cannot write '" + file.string() + "': " + why);
}

void write_draft(const std::filesystem::path& file, std::span<const std::uint8_t> bytes) {
    std::ofstream out{draft_of(file), std::ios::binary};
    if (!out) refuse_to_write(file, std::strerror(errno));
    out.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    out.close();
    if (out) return;
    const std::string why = std::strerror(errno);
    std::filesystem::remove(draft_of(file));
    refuse_to_write(file, why);
}

} // namespace

recording read_recording(std::istream& in) {
    std::vector<std::uint8_t> bytes;
    const std::uint64_t count = read_header(bytes, in);
    if (!fill(bytes, in, header_size + count * frame_size + trailer_size)) {
        const std::uint64_t found = (bytes.size() - header_size) / frame_size;
        if (found >= count) refuse_recording("is cut off after its last frame");
        refuse_recording("is cut off after " + std::to_string(found) + " of its " + std::to_string(count) +
                         " frames");
    }
    if (!ends_with_its_checksum(bytes)) refuse_recording("is damaged: its checksum is wrong");
    if (in.peek() != EOF) refuse_recording("is damaged: more follows its end");

    byte_reader body{std::span{bytes}.subspan(header_size)};
    recording match{std::vector<recording::frame>(static_cast<std::size_t>(count))};
    for (auto& [input, check] : match.frames) {
        for (buttons& held : input) held = body.take<buttons>();
        check = body.take<std::uint8_t>();
    }
    match.last_hash = body.take<std::uint64_t>();
    return match;
}

recording read_recording(const std::filesystem::path& file) {
    std::ifstream in{file, std::ios::binary};
    if (!in) throw std::runtime_error("cannot read '" + file.string() + "': " + std::strerror(errno));
    return read_recording(in);
}

recorder::recorder(std::optional<std::filesystem::path> file) : file_(std::move(file)) {
    if (!file_) return;
    if (!file_->has_filename() || (exists(*file_) && !is_regular_file(*file_)))
        refuse_to_write(*file_, "it is not a file");
    if (exists(*file_)) file_ = canonical(*file_); // a link stays a link
    write_draft(*file_, {});
    std::filesystem::remove(draft_of(*file_));
}

void recorder::write(const recording& match) const {
    if (!file_ || match.frames.empty()) return;
    write_draft(*file_, encode(match));
    std::filesystem::rename(draft_of(*file_), *file_);
}

} // namespace duel
