// Makes a group's planes where bytes are halved with small weights, as area and bilinear have them.
#pragma once

#include "backends/cpu/resizing/groups.hpp"

namespace pixmill::cpu {

// Empty unless the first pass rounds nothing, so that both can be one sum of bytes with the same result.
std::optional<Halving> find_halving(const Side& source, const Resampling& resampling, const Group& group,
                                    const Target& target);

// Pixels keep the source's layout.
class Halver {
public:
    Halver(const ResizeJob& job, const Group& group);

    // `entries` is as in Resampling::entries. Nothing is written outside them.
    void run(Region entries, const Outputs& outputs) const;

private:
    void make_by_passes(int row, int first, int end, uint8_t* to) const;

    const ResizeJob& job_;
    const Group& group_;
    const ResampledPlane& plane_;
    const AxisTable& across_;
    const AxisTable& down_;
    PlaneView source_;
};

}  // namespace pixmill::cpu
