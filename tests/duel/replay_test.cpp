#include "net/bytes.hpp"
#include "net/local_match.hpp"
#include "replay/recording_file.hpp"
#include "replay/replay.hpp"
#include "support/catch.hpp"

#include <sstream>

using namespace duel;

namespace {

/// A match between bots over a poor link, which was rewound once.
struct recorded_match {
    recording match;
    std::vector<std::uint64_t> hashes{0}; ///< By frame.

    explicit recorded_match(std::size_t frames, std::size_t fault = 0) {
        const link_quality quality{.lag = 70, .loss = 10};
        local_match both{quality, 5, {}, fault};
        const peer& ours = both.player();
        bot player{ours.state(), 0, 6};
        for (std::size_t step = 0; ours.hashes().ours.size() < frames && !ours.mismatch(); ++step) {
            both.step([&] { return player.think(); });
            if (step == 300) both.go_back(100);
        }
        match = recording_of(ours, frames);
        hashes.insert(hashes.end(), ours.hashes().ours.begin(), ours.hashes().ours.end());
    }

    [[nodiscard]] std::string file() const {
        const std::vector<std::uint8_t> bytes = encode(match);
        return {bytes.begin(), bytes.end()};
    }
};

recording from_file(const std::string& bytes) {
    std::istringstream in{bytes};
    return read_recording(in);
}

/// Why the file cannot be replayed.
std::string complaint_about(const std::string& bytes) {
    try {
        const replay tried{from_file(bytes)};
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "none";
}

} // namespace

TEST_CASE("a replay seeks to any frame, and plays on from there as the match did") {
    const recorded_match played{1200};
    replay again{from_file(played.file())};
    CHECK(again.frame() == 0);
    REQUIRE(again.length() == 1200);
    for (const std::size_t frame : {1199U, 0U, 600U, 599U, 601U, 37U}) {
        again.seek(frame);
        CHECK(again.state().hash == played.hashes[frame]);
        CHECK(again.step());
        CHECK(again.state().hash == played.hashes[frame + 1]);
    }
    again.seek(SIZE_MAX);
    CHECK(again.frame() == 1200);
    CHECK_FALSE(again.step());
}

TEST_CASE("a recording that is cut off or damaged anywhere is refused, with the cause") {
    const std::string whole = recorded_match{20}.file();
    CHECK(complaint_about(whole) == "none");
    CHECK(complaint_about("") == "the recording is empty");
    CHECK(complaint_about("{}") == "this is not a recording of the duel");
    CHECK(complaint_about(whole.substr(0, 45)) == "the recording is cut off after 5 of its 20 frames");
    CHECK(complaint_about(whole + '\n') == "the recording is damaged: more follows its end");
    for (std::size_t at = 0; at < whole.size(); ++at) {
        CAPTURE(at);
        if (at > 0) CHECK(complaint_about(whole.substr(0, at)).starts_with("the recording is cut off"));
        std::string damaged = whole;
        damaged[at] = static_cast<char>(damaged[at] ^ 1 << at % 8);
        CHECK(complaint_about(damaged).starts_with(
            at < recording_signature.size() ? "this is not a recording" : "the recording is damaged"));
    }
}

TEST_CASE("a recording with other rules says so") {
    std::vector<std::uint8_t> header(recording_signature.begin(), recording_signature.end());
    put(header, packet::protocol + 1);
    put(header, std::uint32_t{0});
    put(header, checksum_of(header));
    CHECK(complaint_about({header.begin(), header.end()}) ==
          "the recording was made by a version of the duel with other rules");
}

TEST_CASE("a replay names the frame in which the game does something else") {
    CHECK(complaint_about(recorded_match{200, 123}.file()) ==
          "the game differs from the recording in frame 123");

    recorded_match played{20};
    played.match.last_hash ^= 0x100; // its check byte is the same
    CHECK(complaint_about(played.file()) == "the game differs from the recording in frame 20");
}
