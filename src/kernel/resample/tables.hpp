// A resampling's tables in a GPU's memory, and the code that reads them.
#pragma once

#include <memory>
#include <vector>

#include "kernel/lower/thread.hpp"
#include "kernel/resample/axis.hpp"

namespace pixmill::kernel {

// What Thread::tables points to, aligned to kChunkBytes: the pixel steps' tables, and then the resampling's.
std::vector<uint32_t> pack_tables(const Plan& plan);

// Destination samples along one axis.
struct SampleRange {
    Value first;
    Value end;
};

// `block` holds the block's samples, and `wanted` those that the launch writes.
std::unique_ptr<BlockAxis> table_axis(Thread& thread, int table, SampleRange block, SampleRange wanted);

}  // namespace pixmill::kernel
