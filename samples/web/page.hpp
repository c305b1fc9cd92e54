#pragma once

// What the game asks of the web page. imports.js passes each call on.

#include <cstddef>
#include <cstdint>

extern "C" {

std::uint32_t page_buttons();
void page_sound(const float* samples, std::size_t count, int rate);
void page_rollback(std::size_t depth);

void page_shift(int distance);
void page_ink(std::uint32_t rgb, float opacity);
void page_disc(float x, float y, float radius);
void page_line(float x, float y, float to_x, float to_y, float thickness);
void page_box(float x, float y, float width, float height, float rounding);
void page_polygon(const float* corners, std::size_t count);
/// From the present ink to this one.
void page_band(float high, float low, std::uint32_t low_rgb, float low_opacity);
void page_text(float x, float y, float align, float size, const char* words);

/// One task of a side's stack. They come outermost first.
void page_task(std::size_t side, const char* function, const char* file, int line);
void page_wait(std::size_t side, const char* what, double frames_left);
void page_counts(std::size_t frame, std::size_t kept_frames, std::size_t rollbacks, std::size_t deepest);
void page_recording(const std::uint8_t* bytes, std::size_t size, std::size_t frames, std::uint64_t hash);
}
