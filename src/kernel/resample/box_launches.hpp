// Shares a batch of boxes out among as few launches as a kernel's arguments allow.
#pragma once

#include "kernel/lower/program.hpp"

namespace pixmill::kernel {

// Whether every frame's addresses, strides and row lengths allow the tile's routes.
bool fits(const Plan& plan, const Tile& tile, const BoxJob& job);

class BoxLaunches {
public:
    // The program is for boxes in the job's kind of memory.
    BoxLaunches(const Plan& plan, const Program& program, const BoxJob& job)
        : plan_(plan), program_(program), job_(job) {}

    // Writes all the arguments of the next launch, and gives its grid. Nothing once every box is done.
    std::optional<GridSize> next(Arguments& arguments);

private:
    size_t add_host_boxes(Arguments& arguments) const;
    size_t add_device_boxes(Arguments& arguments);
    void set_source(Arguments& arguments, int slot, size_t frame) const;

    const Plan& plan_;
    const Program& program_;
    const BoxJob& job_;
    size_t first_box_ = 0;
    size_t first_frame_ = 0;  // Boxes in device memory are launched once for each run of frames.
};

}  // namespace pixmill::kernel
