// The part of the CUDA driver API that pixmill calls, loaded at run time so that no toolkit or driver is needed to
// build or start. It stands alone, so the benchmark and the tests use it too, in the role of a caller's own CUDA code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

struct CUarray_st;
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace pixmill::cuda {

using Result = int;
using DevicePointer = unsigned long long;  // NOLINT(google-runtime-int): CUdeviceptr
using ContextId = unsigned long long;      // NOLINT(google-runtime-int): unlike an address, never used again
using BufferId = unsigned long long;       // NOLINT(google-runtime-int): likewise
using Surface = unsigned long long;        // NOLINT(google-runtime-int): CUsurfObject
using Array = CUarray_st*;
using Context = CUctx_st*;
using Event = CUevent_st*;
using Function = CUfunc_st*;
using Module = CUmod_st*;
using Stream = CUstream_st*;

constexpr Result kSuccess = 0;
constexpr Result kInvalidValue = 1;
constexpr Result kOutOfMemory = 2;
constexpr Result kNoDevice = 100;
constexpr Result kNotReady = 600;
constexpr Result kCaptureImplicit = 906;  // The legacy default stream would depend on a stream that is being captured.

// Like null, these handles stand for a stream of whichever context is current.
constexpr uintptr_t kLegacyStream = 1;
constexpr uintptr_t kPerThreadStream = 2;

constexpr unsigned kStreamBlocking = 0;
constexpr unsigned kStreamNonBlocking = 1;
constexpr unsigned kEventDisableTiming = 2;
constexpr unsigned kHostPortable = 1;  // Both for allocating and for registering.
constexpr unsigned kHostMapped = 2;

enum class DeviceAttribute : int { multiprocessors = 16, major = 75, minor = 76 };
enum class PointerAttribute : int {
    context = 1,
    memory_type = 2,
    device_pointer = 3,
    buffer_id = 7,
    is_managed = 8,
    device = 9,
    range_start = 11,
    range_bytes = 12,
};
enum class CaptureMode : int { global = 0, relaxed = 2 };
enum class MemoryType : unsigned { none = 0, host = 1, device = 2, array = 3 };
enum class JitOption : int { error_log = 5, error_log_bytes = 6 };

// CUDA_MEMCPY2D
struct Copy2D {
    struct End {
        size_t x_bytes = 0;
        size_t y = 0;
        MemoryType memory = MemoryType::none;
        const void* host = nullptr;
        DevicePointer device = 0;
        Array array = nullptr;
        size_t pitch = 0;
    };
    End source;
    End destination;
    size_t row_bytes = 0;
    size_t rows = 0;
};

// CUDA_ARRAY3D_DESCRIPTOR
struct ArrayShape {
    enum class Format : int { uint8 = 0x01, uint16 = 0x02, uint32 = 0x03, p010 = 0x9F, nv12 = 0xB0 };
    static constexpr unsigned kSurface = 0x02;
    static constexpr unsigned kColourAttachment = 0x20;
    static constexpr unsigned kVideo = 0x100;

    size_t width = 0;
    size_t height = 0;
    size_t depth = 0;
    Format format{};
    unsigned channels = 0;
    unsigned flags = 0;
};

// CUDA_RESOURCE_DESC, of an array.
struct ArrayResource {
    int type = 0;
    Array array = nullptr;
    std::array<int, 31> unused{};
};

// CUlaunchAttribute
struct LaunchAttribute {
    static constexpr int kStartEarly = 6;  // Programmatic stream serialization.

    int id = 0;
    alignas(8) std::array<int, 16> value{};
};

// CUlaunchConfig
struct LaunchConfig {
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    unsigned shared_bytes = 0;
    Stream stream = nullptr;
    const LaunchAttribute* attributes = nullptr;
    unsigned attribute_count = 0;
};

// X(member, exported symbol, parameters)
#define PIXMILL_CUDA_CALLS(X)                                                                           \
    X(init, cuInit, (unsigned))                                                                         \
    X(driver_version, cuDriverGetVersion, (int*))                                                       \
    X(error_name, cuGetErrorName, (Result, const char**))                                               \
    X(error_text, cuGetErrorString, (Result, const char**))                                             \
    X(device_count, cuDeviceGetCount, (int*))                                                           \
    X(device_get, cuDeviceGet, (int*, int))                                                             \
    X(device_name, cuDeviceGetName, (char*, int, int))                                                  \
    X(device_memory, cuDeviceTotalMem_v2, (size_t*, int))                                               \
    X(device_attribute, cuDeviceGetAttribute, (int*, DeviceAttribute, int))                             \
    X(primary_context_retain, cuDevicePrimaryCtxRetain, (Context*, int))                                \
    X(primary_context_state, cuDevicePrimaryCtxGetState, (int, unsigned*, int*))                        \
    X(context_create, cuCtxCreate_v2, (Context*, unsigned, int))                                        \
    X(context_destroy, cuCtxDestroy_v2, (Context))                                                      \
    X(context_current, cuCtxGetCurrent, (Context*))                                                     \
    X(context_push, cuCtxPushCurrent_v2, (Context))                                                     \
    X(context_pop, cuCtxPopCurrent_v2, (Context*))                                                      \
    X(context_device, cuCtxGetDevice, (int*))                                                           \
    X(module_load, cuModuleLoadDataEx, (Module*, const void*, unsigned, JitOption*, void**))            \
    X(module_unload, cuModuleUnload, (Module))                                                          \
    X(module_function, cuModuleGetFunction, (Function*, Module, const char*))                           \
    X(launch, cuLaunchKernelEx, (const LaunchConfig*, Function, void**, void**))                        \
    X(context_id, cuCtxGetId, (Context, ContextId*))                                                    \
    X(pointer_attributes, cuPointerGetAttributes, (unsigned, PointerAttribute*, void**, DevicePointer)) \
    X(allocate, cuMemAlloc_v2, (DevicePointer*, size_t))                                                \
    X(free, cuMemFree_v2, (DevicePointer))                                                              \
    X(allocate_host, cuMemHostAlloc, (void**, size_t, unsigned))                                        \
    X(free_host, cuMemFreeHost, (void*))                                                                \
    X(register_host, cuMemHostRegister_v2, (void*, size_t, unsigned))                                   \
    X(unregister_host, cuMemHostUnregister, (void*))                                                    \
    X(copy_async, cuMemcpyAsync, (DevicePointer, DevicePointer, size_t, Stream))                        \
    X(upload_async, cuMemcpyHtoDAsync_v2, (DevicePointer, const void*, size_t, Stream))                 \
    X(copy_2d_async, cuMemcpy2DAsync_v2, (const Copy2D*, Stream))                                       \
    X(set_bytes_async, cuMemsetD8Async, (DevicePointer, unsigned char, size_t, Stream))                 \
    X(array_create, cuArray3DCreate_v2, (Array*, const ArrayShape*))                                    \
    X(array_destroy, cuArrayDestroy, (Array))                                                           \
    X(array_shape, cuArray3DGetDescriptor_v2, (ArrayShape*, Array))                                     \
    X(array_plane, cuArrayGetPlane, (Array*, Array, unsigned))                                          \
    X(surface_create, cuSurfObjectCreate, (Surface*, const ArrayResource*))                             \
    X(surface_destroy, cuSurfObjectDestroy, (Surface))                                                  \
    X(stream_create, cuStreamCreate, (Stream*, unsigned))                                               \
    X(stream_destroy, cuStreamDestroy_v2, (Stream))                                                     \
    X(stream_context, cuStreamGetCtx, (Stream, Context*))                                               \
    X(stream_synchronize, cuStreamSynchronize, (Stream))                                                \
    X(stream_wait_event, cuStreamWaitEvent, (Stream, Event, unsigned))                                  \
    X(stream_is_capturing, cuStreamIsCapturing, (Stream, int*))                                         \
    X(exchange_capture_mode, cuThreadExchangeStreamCaptureMode, (CaptureMode*))                         \
    X(launch_host_function, cuLaunchHostFunc, (Stream, void (*)(void*), void*))                         \
    X(event_create, cuEventCreate, (Event*, unsigned))                                                  \
    X(event_destroy, cuEventDestroy_v2, (Event))                                                        \
    X(event_record, cuEventRecord, (Event, Stream))                                                     \
    X(event_synchronize, cuEventSynchronize, (Event))                                                   \
    X(event_elapsed_ms, cuEventElapsedTime, (float*, Event, Event))

struct Driver {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a name and a parameter list
#define PIXMILL_CUDA_MEMBER(member, symbol, parameters) Result(*member) parameters = nullptr;
    PIXMILL_CUDA_CALLS(PIXMILL_CUDA_MEMBER)
#undef PIXMILL_CUDA_MEMBER

    int version = 0;  // 1000 * major + 10 * minor
};

// Loads and starts the driver on first use. Throws Status::unavailable with the reason, each time, if there is none.
// The environment variable PIXMILL_CUDA_DRIVER names another library in place of the system's.
const Driver& driver();

// Whether driver() has succeeded before in this process. Starts nothing and never waits.
bool driver_is_running();

// Whether a parent process had begun to start the driver. driver() then throws.
bool driver_is_inherited();

// Begins to use a driver that other code in the process has started, and starts none. True if this call did so.
bool attach_to_running_driver();

// Throws Status::unavailable if the driver cannot be loaded. Does not start it.
void require_installed_driver();

// Null if the driver lacks the symbol. For calls that only one caller needs.
void* driver_symbol(const char* symbol);

// Throws Status::out_of_memory or Status::device, with `doing` and the driver's own words, unless the call succeeded.
void check(Result result, std::string_view doing);

// While any thread captures a graph in the default mode, a call that allocates, frees or waits, on any other thread,
// fails and spoils the capture. This exempts the calling thread for its lifetime.
class RelaxedCaptureMode {
public:
    RelaxedCaptureMode() { driver().exchange_capture_mode(&mode_); }
    ~RelaxedCaptureMode() { driver().exchange_capture_mode(&mode_); }
    RelaxedCaptureMode(const RelaxedCaptureMode&) = delete;
    RelaxedCaptureMode& operator=(const RelaxedCaptureMode&) = delete;

private:
    CaptureMode mode_ = CaptureMode::relaxed;
};

// Makes a context current, in the relaxed capture mode, for its lifetime. It then restores the thread's own.
class ContextScope {
public:
    explicit ContextScope(Context context);
    ~ContextScope();
    ContextScope(const ContextScope&) = delete;
    ContextScope& operator=(const ContextScope&) = delete;

private:
    RelaxedCaptureMode relaxed_;
    bool pushed_ = false;
};

// Runs an action in a context, or not at all if that cannot be entered. For destructors, which can report no failure.
template <class Action>
void clean_up_in(Context context, const Action& action) noexcept {
    if (!driver_is_running() || driver().context_push(context) != kSuccess) return;
    const RelaxedCaptureMode relaxed;
    action();
    driver().context_pop(&context);
}

// Retained on first use and never released: starting it again would take a third of a second.
Context primary_context(int device);

inline DevicePointer device_pointer(const void* address) { return reinterpret_cast<uintptr_t>(address); }

inline std::byte* address_of(DevicePointer pointer) {
    return reinterpret_cast<std::byte*>(static_cast<uintptr_t>(pointer));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace pixmill::cuda
