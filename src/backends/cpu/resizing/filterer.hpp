// Makes a group's planes under Method::fixed or Method::real.
#pragma once

#include "backends/cpu/resizing/source_rows.hpp"

namespace pixmill::cpu {

// It works on tiles, which are as many rows high as a vector has words. The pass down fills a tile that fits the
// second-level cache, and the pass across takes that in runs that fit the first.
class Filterer {
public:
    Filterer(const ResizeJob& job, const Group& group, Scratch& scratch);

    // `entries` is as in Resampling::entries. Outputs have room for a tile's height in further rows. A weighted group
    // needs one more output, for its divisors.
    void run(Region entries, const Outputs& outputs);

private:
    // How many entries across make a piece, and the most source columns that one reads.
    struct Extent {
        int entries;
        int columns;
    };

    [[nodiscard]] Extent extent_within(ptrdiff_t column_bytes, ptrdiff_t most_bytes, int most_entries) const;
    [[nodiscard]] std::pair<int, int> columns_of(int first_entry, int end_entry) const;
    [[nodiscard]] int lane_of(const ResampledPlane& plane) const;
    void prepare_fixed_rows(int stream);
    void prepare_real_rows(int stream);
    void prepare_blocks(Scratch& scratch);
    void prepare_weighted_blocks();
    void sum_blocks(int top, int bottom, int first_column, int end_column);
    void sum_rows(int entry, int slot, int first_column, int end_column);
    void sum_columns(int stream, int first_column, Region run, Region all, const Outputs& outputs);
    void store_results(ColumnSum sum, int bytes, ScratchRows output, Region run, Region all) const;
    void divide(Region entries, const Outputs& outputs) const;

    const ResizeJob& job_;
    const Group& group_;
    const AxisTable& across_;
    const AxisTable& down_;
    bool is_fixed_;
    int lane_bytes_;  // Between the passes, and of the results.
    int lanes_;       // For each column of a stream.
    int rows_;
    Extent tile_;
    Extent run_;
    SourceRows source_;
    ScratchRows first_pass_;
    uint8_t* columns_;
    uint8_t* results_;
    float scale_ = 1;                                 // Of real weights, where codes are read as they are.
    std::array<RowSum, kComponents + 1> row_sums_{};  // By stream: all that does not change.
    std::array<ResizeKernels::RowKernel, kComponents + 1> row_kernels_{};
    BlockSum block_sum_{};
    ResizeKernels::BlockKernel block_kernel_ = nullptr;  // Where it takes the place of those.
};

}  // namespace pixmill::cpu
