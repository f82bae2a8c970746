// A plan lowered to one fused kernel, with all that it takes to launch it on any GPU interface.
#pragma once

#include <array>
#include <cstddef>

#include "kernel/ir/kernel.hpp"
#include "kernel/lower/arguments.hpp"
#include "kernel/lower/tile.hpp"

namespace pixmill::kernel {

// The limit on a kernel's arguments before Volta.
constexpr int kMostArgumentBytes = 4096;

// What every CUDA device gives a block without being asked.
constexpr int kUsualSharedBytes = 48 * 1024;

struct alignas(16) Arguments : std::array<std::byte, kMostArgumentBytes> {};

// In blocks. The third dimension is the number of frames.
struct GridSize {
    int x = 0;
    int y = 0;
};

class Program {
public:
    // A batched kernel looks its frame up by block_z. The plan outlives the program.
    Program(const Plan& plan, const Tile& tile, bool batched, int shared_bytes = kUsualSharedBytes);

    [[nodiscard]] const Kernel& kernel() const { return kernel_; }
    [[nodiscard]] int most_frames() const { return kernel_.frames; }
    [[nodiscard]] const std::vector<uint32_t>& constants() const { return constants_; }
    [[nodiscard]] RowArguments row_arguments(RowRange rows) const;
    [[nodiscard]] GridSize grid(RowRange rows) const;

    // Writes the arguments that the frames of a launch share.
    GridSize set_rows(Arguments& arguments, RowRange rows) const;
    void set_frame(Arguments& arguments, int index, const FrameView& source, const FrameView& destination) const;

private:
    const Plan& plan_;
    Tile tile_;
    Kernel kernel_;
    std::vector<uint32_t> constants_;
};

}  // namespace pixmill::kernel
