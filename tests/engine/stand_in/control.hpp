// How tests control the stand-in for the CUDA driver, which PIXMILL_CUDA_DRIVER selects. It has no GPU behind it: its
// devices are host memory, and a thread of its own runs the streams, interpreting each kernel.
#pragma once

#include <array>
#include <string>

#pragma GCC visibility push(default)
namespace pixmill::stand_in {

constexpr int kDevices = 3;

constexpr int kLaunchOutOfResources = 701;
constexpr int kLaunchFailed = 719;
constexpr int kUnknownError = 999;

enum class Work { start, upload, kernel, download, mark, other };

struct Counts {
    bool starting = false;  // cuInit has been entered.
    int live = 0;           // Allocations, registrations, streams, events, arrays and surfaces.
    int tables = 0;         // Allocations that are not counted there: like modules, they outlive their converters.
    int made = 0;           // All those and modules, ever.
    int pending = 0;        // Work on streams.
    std::array<int, kDevices> kernels{};
    int faults = 0;      // That were injected.
    std::string misuse;  // The first call or access that a real driver or GPU would not forgive.
};

Counts counts();

// Work of this kind stands still until it is resumed.
void hold(Work work);
void resume(Work work);

// Only before the driver is loaded.
void set_version(int version);

// After `skipped` more calls that allocate, compile, enqueue or wait, one fails. With a symbol, only its calls count.
void fail_call(int skipped, int result, const std::string& symbol = {});

// After `skipped` more kernels, one ends half way, and every call to its context fails from then on.
void lose_device(int skipped);

// From now on each kernel leaves out its last row of blocks, and reports no failure.
void miscompute();

// The application begins to capture a graph in the global mode, on a stream that is blocking or not.
void begin_capture(bool on_blocking_stream);

// False if some call has spoiled the capture.
bool end_capture();

// Resumes all work, and ends all faults.
void reset_faults();

}  // namespace pixmill::stand_in
#pragma GCC visibility pop
