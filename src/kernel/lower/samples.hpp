// What a stage reads: the source frame for the first stage, and the results of the stage before for any other.
#pragma once

#include "kernel/lower/bits.hpp"
#include "plan/stage.hpp"

namespace pixmill::kernel {

class Samples {
public:
    virtual ~Samples() = default;

    // The sample of the input's component at a column and row of its grid, counted from the tile's corner.
    // Above and below the frame it repeats the edge. To the left and right of the frame it is arbitrary.
    virtual Bits sample(const Input& input, int x, int y) = 0;

    // True only of float32 samples that are known to lie within the range of a half.
    [[nodiscard]] virtual bool are_finite() const { return false; }
};

}  // namespace pixmill::kernel
