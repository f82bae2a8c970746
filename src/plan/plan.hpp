// A conversion, fixed down to the last rounding. Back ends see this and nothing else, so they cannot differ.
// src/reference is the executable definition of every field.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "format/format.hpp"
#include "plan/filter.hpp"

namespace pixmill {

// One end of a conversion, with every default resolved. A tag that does not apply is unspecified.
struct Side {
    const Format* format = nullptr;
    int width = 0;
    int height = 0;
    Matrix matrix = Matrix::unspecified;
    Range range = Range::unspecified;
    Siting siting = Siting::unspecified;
    int assumed = 0;  // PIXMILL_TAG_ bits.
};

// A source component brought to the grid of a destination component: a weighted sum that is not yet divided.
// Integers give (sum - offset) << lift, which is exact in any order, also in float32.
// Floats are first made finite (NaN is 0, and the limit is +-65504), then summed down, then across, in tap order.
struct Input {
    int component = 0;
    Filter across;
    Filter down;
    int offset = 0;
    int lift = 0;

    [[nodiscard]] bool resamples() const { return !across.is_identity() || !down.is_identity(); }
    [[nodiscard]] int weight_bits() const { return across.weight_bits + down.weight_bits; }
};

enum class Arithmetic {
    constant,  // `constant`
    move,      // The stored bits of the only term's component, << shift.
    fixed,     // (fixed_bias + the sum of input * fixed) >> shift. Inputs and factors fit int16, every sum int32.
    real,      // ((input * real + real_bias) + input * real) + input * real in float32, each step rounded apart.
};

struct Term {
    int input = 0;  // An index into Plan::inputs.
    int32_t fixed = 0;
    float real = 0;
};

// How one destination component is made. After the arithmetic come, in this order: the dither threshold, the clamp
// and then, for integers, truncation (the bias holds the half that rounds) or, for floats, the flush and rounding to
// half.
struct Channel {
    Arithmetic arithmetic = Arithmetic::constant;
    std::vector<Term> terms;  // At most three.
    uint32_t constant = 0;    // As stored.
    int shift = 0;
    int32_t fixed_bias = 0;
    float real_bias = 0;
    bool dithers = false;  // Only with real arithmetic and integer output.
    bool clamps = false;   // False where no result can leave low..high.
    float low = 0;         // Whole numbers for integer output.
    float high = 0;
    bool flushes = false;  // Magnitudes below kFlushBelow become +0, so that denormals never show.
};

constexpr float kFlushBelow = 0x1p-60F;

// An 8x8 Bayer matrix in 256ths, by the sample's place on its own component's grid. The ends are pulled in so that
// rounding errors cannot push an exactly representable value to another code.
constexpr int kDitherPeriod = 8;
constexpr int dither_threshold_256ths(int x, int y) {
    int rank = 0;
    for (int bit = 0; bit < 3; ++bit) rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return 4 * rank + 2 + (rank == 0 ? 1 : 0) - (rank == 63 ? 1 : 0);
}
constexpr float dither_threshold(int x, int y) { return static_cast<float>(dither_threshold_256ths(x, y)) / 256; }

// Slots of a last block that lie past the frame's width are written as zero.
struct Plan {
    Side source;  // A fill has no source format.
    Side destination;
    std::vector<Input> inputs;
    std::array<Channel, kComponents> channels;  // By destination component; unused where that is absent.
    bool flips = false;                         // Already applied to the views that a back end gets.
    bool interlaced = false;

    [[nodiscard]] bool is_fill() const { return source.format == nullptr; }

    // True if every sample is a constant or is moved unclamped.
    [[nodiscard]] bool is_repack() const;

    // Empty if source and destination may be the same memory. A back end must then read all that a cell of pixels
    // holds, in every plane, before it writes any of it.
    [[nodiscard]] std::string why_not_in_place() const;
};

// Frames as back ends see them: checked, and with row 0 at the top of the picture.
struct PlaneView {
    std::byte* data = nullptr;
    int64_t stride = 0;

    [[nodiscard]] std::byte* row(int index) const { return data + index * stride; }
};

using FrameView = std::array<PlaneView, kMaxPlanes>;

// Rows of the destination picture. Both ends are on whole chroma rows, or `end` is the height.
struct RowRange {
    int first = 0;
    int end = 0;
};

// The stored rows of a destination plane that a range covers.
constexpr RowRange plane_rows(const Plane& plane, RowRange rows) {
    return {plane.rows(rows.first), plane.rows(rows.end)};
}

// The stored rows of a source plane that a range needs; empty if the plane is not read.
RowRange source_rows(const Plan& plan, int plane, RowRange rows);

}  // namespace pixmill
