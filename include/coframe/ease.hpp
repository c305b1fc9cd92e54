#pragma once

/// Easing curves. Each is continuous, exactly 0 up to t = 0 and exactly 1 from t = 1 on. `in_` starts
/// slowly, `out_` is its mirror image and ends slowly, and `in_out_` does both.
///
/// The curves that call libm (sine, expo and elastic) may differ between platforms in the last bit. The
/// others use only operations that IEEE 754 defines exactly.
namespace coframe::ease {

float linear(float t) noexcept;

// t^2
float in_quad(float t) noexcept;
float out_quad(float t) noexcept;
float in_out_quad(float t) noexcept;

// t^3
float in_cubic(float t) noexcept;
float out_cubic(float t) noexcept;
float in_out_cubic(float t) noexcept;

// t^4
float in_quart(float t) noexcept;
float out_quart(float t) noexcept;
float in_out_quart(float t) noexcept;

// t^5
float in_quint(float t) noexcept;
float out_quint(float t) noexcept;
float in_out_quint(float t) noexcept;

// A quarter of a cosine wave. Calls libm.
float in_sine(float t) noexcept;
float out_sine(float t) noexcept;
float in_out_sine(float t) noexcept;

// Doubles with each tenth of the way. Calls libm.
float in_expo(float t) noexcept;
float out_expo(float t) noexcept;
float in_out_expo(float t) noexcept;

// A quarter of a circle
float in_circ(float t) noexcept;
float out_circ(float t) noexcept;
float in_out_circ(float t) noexcept;

// Goes a tenth the wrong way first, so it leaves 0..1
float in_back(float t) noexcept;
float out_back(float t) noexcept;
float in_out_back(float t) noexcept;

// A growing swing, which leaves 0..1. Calls libm.
float in_elastic(float t) noexcept;
float out_elastic(float t) noexcept;
float in_out_elastic(float t) noexcept;

// A ball that bounces three times
float in_bounce(float t) noexcept;
float out_bounce(float t) noexcept;
float in_out_bounce(float t) noexcept;

} // namespace coframe::ease
