// The planes of a resampling in groups that are made together, and the buffers that they are made in.
#pragma once

#include "backends/cpu/resize_kernels.hpp"
#include "backends/cpu/resizing/scratch.hpp"
#include "backends/cpu/resizing/unpacker.hpp"

namespace pixmill::cpu {

// Each of up to three colours on two grids, and alpha.
constexpr int kMostPlanes = 7;

// A table across, for Method::fixed. A pair is an even column and the next, counted from `first_column`.
struct PairedTable {
    int first_column = 0;   // 0 or -1.
    bool has_both = false;  // The pairs that start on odd columns are made too, which pays where the picture grows.
    int vector_stride = 0;  // From a pair of one component to that of the next.
    int pair_stride = 0;
    std::vector<PairedEntry> entries{};
    std::vector<int> padded_before{};  // By entry: how many before it start with a weight of 0.
    std::vector<int16_t> weights{};
};

// Planes with the same tables.
struct Group {
    std::vector<int> planes;  // Of the resampling.

    // Empty where the kernels read the source as it is, and all planes then come from one of its planes.
    std::vector<Unpacker> unpackers{};
    std::optional<Unpacker> alpha{};  // Where colours are weighted, and alpha is not among the planes.
    bool weighted = false;
    int lanes = 1;       // For each column of a row that the kernels read.
    int lane_bytes = 0;  // Where that is the source's.
    PairedTable paired{};
    std::optional<Halving> halving{};
    bool keeps_layout = false;     // Its results are pixels as the source has them, and nothing is written beyond them.
    std::optional<Picks> picks{};  // For pixels that are moved whole along their rows.
};

// Where a plane's results lie. Each has a buffer of its own, unless its group keeps the layout.
struct ResultPlace {
    int buffer;
    Plane plane;  // In the destination's pixels, like the next.
    Component component;
};

struct Groups {
    std::vector<Group> groups;
    std::vector<ResultPlace> results;  // By plane of the resampling.
    int buffers = 0;
};

// Under Method::fixed, where results are otherwise words.
inline bool makes_bytes(const Resampling& resampling, const ResampledPlane& plane) {
    return resampling.format->components[plane.component].depth == 8 && !resampling.transposes;
}

Groups make_groups(const Side& source, const Resampling& resampling, const Target& target);

// One run of a resampling on one source frame.
struct Pass {
    const Resampling& resampling;
    const Format& format;
    const FrameView& source;
    int width;
    const ResizeKernels& kernels;
    int vector_bytes;
};

// By plane of a group: where the first entry of both tables goes.
using Outputs = std::array<ScratchRows, kComponents + 1>;

}  // namespace pixmill::cpu
