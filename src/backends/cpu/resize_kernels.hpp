// The kernels of a Resampling. Both of its passes are sums of whole vectors: the pass across runs on columns that have
// been turned into vectors, so it takes any ratio and needs no table of shuffles.
#pragma once

#include "backends/cpu/fused_kernels.hpp"

namespace pixmill::cpu {

// One row of the pass down, or one batch of its taps. An iteration is as many lanes as a vector has bytes.
struct RowSum {
    const uint8_t* const* rows;
    const void* weights;  // Floats, or int16 with an even count.
    int taps;
    ptrdiff_t first;  // In lanes, like the next two.
    ptrdiff_t end;
    ptrdiff_t last_iteration;                 // No iteration starts later, so as to stay within the rows.
    uint8_t* to;                              // For the lane `first`. There is room for an iteration on either side.
    std::array<const uint8_t*, 2> next_rows;  // That the next call will be the first to read.
    int next_advance;                         // The bytes of those to prefetch in each iteration, in the float kernels.
    bool resumes;                             // From the batch before.
    bool finishes;
    uint8_t* sums;  // Four bytes for each lane, between batches.

    // Method::real, from codes. They are read unshifted as 16-bit words, and a byte as the high byte of one.
    uint16_t mask;
    LanePattern zeros;

    // Method::fixed.
    int32_t bias;
    int shift;
    int spare_bits;  // Of a word.
};

// Several rows of the pass down under Method::real. For one iteration at a time, each source row is made into floats
// once, where a RowSum would do that for every tap.
struct BlockSum {
    static constexpr int kMostRows = 72;
    static constexpr int kMostVectors = 5;  // Of floats, from one row in an iteration.

    const uint8_t* from;  // The source row `first_row`.
    ptrdiff_t from_stride;
    int first_row;
    int rows;
    uint8_t* floats;  // Room for the most rows and vectors.

    int count;  // Of entries, up to as many as a vector has words. The next four are as in AxisTable.
    int taps;
    const int32_t* firsts;
    const int32_t* phases;
    const float* weights;

    ptrdiff_t first;  // In lanes, like the next two.
    ptrdiff_t end;
    ptrdiff_t row_lanes;  // At least an iteration.
    uint8_t* to;          // As in RowSum.
    ptrdiff_t to_stride;

    // From codes, as in RowSum.
    uint16_t mask;
    LanePattern zeros;
    float scale;

    // From pixels of four bytes whose colours are weighted by alpha. A pixel is a lane, and `zeros` is by component.
    std::array<int, 4> shifts;         // By component: its lowest bit.
    std::array<ptrdiff_t, 5> streams;  // From `to`, for each component and then q. One that is not wanted has q's.
    float alpha_scale;                 // Of a code.
    float alpha_bias;
};

// Where the taps of one output of Method::fixed lie. They start on a pair of columns, perhaps with a weight of 0.
struct PairedEntry {
    int32_t offset;   // In bytes.
    int32_t weights;  // An index.
};

// The pass across, for as many rows as a vector has words. Each column, or pair of columns, is two vectors.
struct ColumnSum {
    const uint8_t* columns;
    ptrdiff_t column_stride;
    int first_column;  // The source column at `columns` or, for Method::fixed, its PairedEntry::offset.
    int count;
    int taps;  // Or pairs.
    const void* weights;
    uint8_t* to;
    ptrdiff_t to_stride;

    // Method::real.
    const int32_t* firsts;
    const int32_t* phases;

    // Method::fixed. Each block of a result has four rows of the first vector, then four of the second.
    const PairedEntry* entries;
    int shift;
    int depth;
};

// Turns windows of 16 bytes, from as many rows as a vector has elements, into one vector for each element.
struct TransposeJob {
    const uint8_t* from;
    ptrdiff_t from_stride;
    int windows;
    uint8_t* to;
    ptrdiff_t to_stride;

    // Only for elements of four bytes.
    const BlockTable* order = nullptr;  // Of each window's bytes.
    int advance = 16;                   // From one window to the next.

    // For pairs of words: if not 0, two vectors after each result goes a blend of its low words with the high words of
    // the result that is so many before it. That is 1, 2 or 4.
    int blend_distance = 0;
};

// Any choice of a row's bytes, as long as each window of them comes from a few windows side by side.
struct Picks {
    int window_bytes = 0;  // The target's, or 16.
    int windows = 0;
    int bytes = 0;                  // At least a window. The last one may overlap those before.
    std::vector<int32_t> starts{};  // For each window of the result.
    std::vector<uint8_t> tables{};  // A window of indices for each that it comes from.
};

// Both passes at once, where each output's taps start two pixels after the last one's.
struct Halving {
    static constexpr int kMostTaps = 4;

    int rows = 0;   // 2 or 4.
    int pairs = 0;  // Of columns.
    int lanes = 0;
    int bits = 0;  // The weights add up to 1 << bits.
    std::array<std::array<uint8_t, kMostTaps>, kMostTaps> weights{};
    BlockTable order{};  // Puts each lane of two pixels side by side.
    Region entries{};    // That have these weights. They are at least a vector wide.
};

struct ResizeKernels {
    using RowKernel = void (*)(const RowSum&);
    using BlockKernel = void (*)(const BlockSum&);
    using ColumnKernel = void (*)(const ColumnSum&);

    RowKernel sum_byte_rows;
    RowKernel sum_low_word_rows;
    RowKernel sum_high_word_rows;
    std::array<RowKernel, 5> sum_float_rows;     // By Lanes, but for halves.
    std::array<BlockKernel, 2> sum_code_blocks;  // From bytes and from words.
    BlockKernel sum_weighted_block;
    ColumnKernel sum_byte_columns;  // Each word of a result holds two entries, and one past the last is read.
    ColumnKernel sum_word_columns;
    ColumnKernel sum_float_columns;

    // For elements of 1, 2, 4 and 8 bytes.
    std::array<void (*)(const TransposeJob&), 4> transpose;
    void (*halve)(const Halving& halving, const std::array<const uint8_t*, Halving::kMostTaps>& rows, uint8_t* to);
    void (*pick)(const Picks& picks, const uint8_t* from, const uint8_t* next_row, uint8_t* to);

    // These go on to the end of a vector. The first makes q from alpha.
    void (*to_opacity)(const uint8_t* alpha, float scale, float bias, ptrdiff_t count, uint8_t* to);
    void (*limit)(float low, float high, ptrdiff_t count, uint8_t* values);
    void (*invert)(uint8_t* divisors, ptrdiff_t count);
    void (*multiply)(const uint8_t* factors, ptrdiff_t count, uint8_t* values);
};

ResizeKernels find_resize_kernels(const Target& target);

}  // namespace pixmill::cpu
