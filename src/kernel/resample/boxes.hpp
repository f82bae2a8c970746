// A box's geometry and weights as kernel code. It repeats plan/boxes.cpp step by step.
#pragma once

#include <memory>

#include "kernel/lower/thread.hpp"
#include "kernel/resample/reader.hpp"
#include "kernel/resample/shape.hpp"

namespace pixmill::kernel {

// The shared memory for the entries of a block.
int box_entry_bytes(const Plan& plan, const Tile& tile, const BlockShape& shape);

// The box of block_z. Its entries are worked out once for the block, one by each thread.
class BlockBox {
public:
    // Reads the box, and points the thread to its frames.
    BlockBox(Thread& thread, const BoxLayout& layout, const BlockShape& shape);

    // `corner` is the first pixel that the block resamples. A barrier must follow before the entries are used.
    void make_entries(std::array<Value, 2> corner, Value worker, int threads);

    [[nodiscard]] std::unique_ptr<BlockAxis> axis(int table) const;
    [[nodiscard]] SourceBounds bounds() const;

    // A predicate on a sample of a destination component along a destination axis, counted from the block's first.
    [[nodiscard]] Value is_in_picture(int component, int axis, Value index) const;

    // A predicate, or absent: false if another launch has the box's frame.
    [[nodiscard]] Value is_in_launch() const { return in_launch_; }

    // A block's entries for one pair of grids.
    struct Table {
        int axis;  // Of the source.
        Grid from;
        Grid to;
        int first;  // Among all entries.
        int count;
    };

    // Of the source, in box units.
    struct Side {
        Value start;
        Value length;
        Value frame_pixels;
    };

private:
    Values read_box(const BoxLayout& layout);

    Thread& thread_;
    std::vector<Table> tables_;
    const BlockShape& shape_;
    int offset_;
    std::array<Side, 2> sides_;
    Value mirrors_;  // A predicate, like the next two.
    Value is_valid_;
    Value in_launch_;
};

}  // namespace pixmill::kernel
