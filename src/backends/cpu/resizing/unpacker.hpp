// Brings any run of a source row into planes that the resizing kernels can read.
#pragma once

#include <span>

#include "backends/cpu/program.hpp"

namespace pixmill::cpu {

// Its program converts a chunk of fixed width, and takes a run's chunks for rows. So it serves frames of every size.
class Unpacker {
public:
    // For components that share a plane and a grid. Under Method::real they become what ResampledPlane says, and
    // otherwise they keep their bits, in the low end of planar_bytes.
    Unpacker(const Format& format, std::span<const ResampledPlane> planes, Method method, const Target& target);

    // A run starts on a multiple of this many samples,
    [[nodiscard]] int block_samples() const { return block_samples_; }
    // and may be followed by up to so many that mean nothing.
    [[nodiscard]] int chunk_samples() const { return chunk_blocks_ * block_samples_; }

    [[nodiscard]] int components() const { return formats_->to.plane_count; }

    // Writes the samples from `first` to `end` of a row, one component to each of `to`.
    void run(const FrameView& source, int width, int row, int first, int end, uint8_t* const* to) const;

private:
    struct Formats {
        Format from;
        Format to;
    };

    int plane_index_;
    Plane plane_;
    int block_samples_;
    int chunk_blocks_;
    std::shared_ptr<const Formats> formats_;  // The program points to them.
    Program program_;
    Runner runner_;
};

}  // namespace pixmill::cpu
