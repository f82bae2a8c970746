// Division that every back end repeats bit for bit, since GPUs do not round their own correctly.
#pragma once

#include <bit>
#include <cstdint>

namespace pixmill {

// Less a float's bits, these are those of its reciprocal to within an eighth.
constexpr uint32_t kReciprocalSeed = 0x7EF311C7;
constexpr int kReciprocalSteps = 3;

// Within 2^-22 of 1 / x, for magnitudes from 2^-100 to 2^100. Each operation is rounded apart.
inline float reciprocal(float x) {
    float y = std::bit_cast<float>(kReciprocalSeed - std::bit_cast<uint32_t>(x));
    for (int step = 0; step < kReciprocalSteps; ++step) y += y * (1 - x * y);
    return y;
}

}  // namespace pixmill
