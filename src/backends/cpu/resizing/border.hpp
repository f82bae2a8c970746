// Writes the samples that lie outside the picture.
#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace pixmill::cpu {

class Border {
public:
    Border(const Side& destination, const std::array<uint32_t, kComponents>& codes);

    // After the picture's own rows were written, since a block may hold samples of both.
    void write(const Regions& picture, const FrameView& destination, RowRange rows) const;

private:
    void write_plane(int plane, const Regions& picture, const PlaneView& view, RowRange rows) const;

    Side side_;
    std::array<std::vector<std::byte>, kMaxPlanes> rows_;  // All border.
};

}  // namespace pixmill::cpu
