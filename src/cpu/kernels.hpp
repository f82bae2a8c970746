// What each kind of kernel computes, and how to find the one that fits a target and its settings.
#pragma once

#include "cpu/program.hpp"
#include "cpu/targets.hpp"

namespace pixmill::cpu {

template <class T>
using VectorOf = std::array<T, kMaxVectorBytes / sizeof(T)>;

constexpr uint8_t kNoByte = 0x80;  // As a shuffle's index, gives zero.

// Bytes picked from one stream. Each window of the vector has its own start.
struct alignas(kMaxVectorBytes) GatherTerm {
    VectorOf<uint8_t> indices{};
    VectorOf<uint16_t> rotations{};
    VectorOf<uint16_t> masks{};
    int stream = 0;
    std::array<int, 2> starts{};
};

// Whether 16-bit lanes are rotated and masked: not at all, after the terms are joined (as the first says), or before.
enum class BitWork { none, once, each };

// Moves bits: every repack, unpack and pack. Each vector of a turn is its constant bytes joined with its terms.
struct Gather {
    BitWork work = BitWork::none;
    int blocks = 0;  // Of the output, per turn.
    int vectors = 0;
    int terms_per_vector = 0;
    std::vector<GatherTerm> terms;
    std::vector<uint8_t> constant;
    std::vector<Operand> streams;  // Their advance and reach.
};

// What a buffer holds.
enum class Lanes {
    codes,   // 16-bit integers.
    halves,  // As stored, like the next: not yet made finite.
    floats,
    finite,  // Floats that are ready for arithmetic.
};

constexpr int lane_bytes(Lanes lanes) { return lanes == Lanes::codes || lanes == Lanes::halves ? 2 : 4; }

// Turns any lanes into finite floats.
struct Widen {
    Lanes from = Lanes::codes;

    bool operator==(const Widen&) const = default;
};

// What a sum of codes ends with: clamp((sum + bias) >> shift), in 16 bits.
struct Rounding {
    uint16_t bias = 0;
    int shift = 0;
    uint16_t low = 0;
    uint16_t high = UINT16_MAX;

    bool operator==(const Rounding&) const = default;
};

constexpr int kMaxTaps = 5;

// Every stride-th sample of the weighted sum of the inputs.
struct Sum {
    Lanes lanes = Lanes::codes;
    int taps = 0;
    int stride = 1;
    std::array<int, kMaxTaps> weights{};
    Rounding rounding{};

    bool operator==(const Sum&) const = default;
};

// Makes several samples of each one, from two neighbours apiece.
struct alignas(kMaxVectorBytes) Stretch {
    std::array<VectorOf<uint8_t>, 2> indices{};
    std::array<VectorOf<uint16_t>, 2> code_weights{};
    std::array<VectorOf<float>, 2> float_weights{};
    Lanes lanes = Lanes::codes;
    Rounding rounding{};

    bool operator==(const Stretch&) const = default;
};

// Inputs to outputs. In luma_chroma all rows have the same first factor and bias, the first row lacks the second input
// and the last row the third.
enum class Shape { one_to_one, three_to_one, three_to_two, three_to_three, luma_chroma };

constexpr int input_count(Shape shape) { return shape == Shape::one_to_one ? 1 : 3; }
constexpr int output_count(Shape shape) {
    return shape <= Shape::three_to_one ? 1 : shape == Shape::three_to_two ? 2 : 3;
}

template <class Factor, class Number>
struct MatrixRow {
    std::array<Factor, 3> factors{};
    Number bias{};
    Number low{};
    Number high{};

    bool operator==(const MatrixRow&) const = default;
};

// Arithmetic::fixed on codes that fit int16. The biases have the inputs' offsets folded in, and may differ in any
// shape.
struct FixedMatrix {
    Shape shape = Shape::one_to_one;
    int first_lift = 0;  // Of the first input.
    int shift = 0;
    std::array<MatrixRow<int16_t, int32_t>, 3> rows{};

    bool operator==(const FixedMatrix&) const = default;
};

// Arithmetic::real.
struct RealMatrix {
    Shape shape = Shape::one_to_one;
    Lanes from = Lanes::codes;
    Lanes to = Lanes::codes;
    bool clamps = false;  // Codes are clamped regardless.
    bool flushes = false;
    bool dithers = false;
    int row = 0;  // For the dither: the output's row is Tile::top / row_pixels + row.
    int row_pixels = 1;
    std::array<float, 3> offsets{};
    std::array<MatrixRow<float, float>, 3> rows{};

    bool operator==(const RealMatrix&) const = default;
};

// A turn of Gather is described above, one of Sum or Stretch makes a vector, and one of the rest a vector's worth of
// 16-bit lanes.
Kernel find_kernel(const Target& target, const Gather& settings);
Kernel find_kernel(const Target& target, const Widen& settings);
Kernel find_kernel(const Target& target, const Sum& settings);
Kernel find_kernel(const Target& target, const Stretch& settings);
Kernel find_kernel(const Target& target, const FixedMatrix& settings);
Kernel find_kernel(const Target& target, const RealMatrix& settings);

Runner find_runner(const Target& target);

}  // namespace pixmill::cpu
