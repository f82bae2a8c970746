#include "streams.hpp"

#include <map>
#include <mutex>
#include <string>

#include "pixmill/pixmill.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace pixmill::python {
namespace {

constexpr uintptr_t kLastDefaultStream = 2;
constexpr int kNotReady = 600;
constexpr int kPointerContext = 1;
constexpr int kCaptureRelaxed = 2;
constexpr unsigned kEventWithoutTiming = 2;

void* find_symbol(const char* name) {
#ifdef _WIN32
    return reinterpret_cast<void*>(GetProcAddress(LoadLibraryA("nvcuda.dll"), name));
#else
    return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
#endif
}

template <class... Arguments>
struct Function {
    explicit Function(const char* name) : call(reinterpret_cast<int (*)(Arguments...)>(find_symbol(name))) {
        if (call == nullptr) throw Error(Status::unavailable, std::string("the CUDA driver lacks ") + name);
    }

    // Throws on failure.
    void operator()(Arguments... arguments) const {
        const int status = call(arguments...);
        if (status == 0) return;
        const char* text = nullptr;
        Function<int, const char**>("cuGetErrorString").call(status, &text);
        throw Error(Status::device, "CUDA failed: " + (text == nullptr ? std::to_string(status) : text));
    }

    int (*call)(Arguments...);
};

struct Driver {
    Function<int*, int> device{"cuDeviceGet"};
    Function<uintptr_t*, int> retain_primary{"cuDevicePrimaryCtxRetain"};
    Function<uintptr_t*> current_context{"cuCtxGetCurrent"};
    Function<int*> current_device{"cuCtxGetDevice"};
    Function<uintptr_t> push{"cuCtxPushCurrent_v2"};
    Function<uintptr_t*> pop{"cuCtxPopCurrent_v2"};
    Function<void*, int, uint64_t> pointer_attribute{"cuPointerGetAttribute"};
    Function<uintptr_t, uintptr_t*> stream_context{"cuStreamGetCtx"};
    Function<uintptr_t, int*> is_capturing{"cuStreamIsCapturing"};
    Function<uintptr_t> wait_for_stream{"cuStreamSynchronize"};
    Function<uintptr_t, void*, unsigned> follow{"cuStreamWaitEvent"};
    Function<void**, unsigned> create_event{"cuEventCreate"};
    Function<void*, uintptr_t> record{"cuEventRecord"};
    Function<void*> query{"cuEventQuery"};
    Function<void*> wait_for_event{"cuEventSynchronize"};
    Function<void*> destroy_event{"cuEventDestroy_v2"};
    Function<int*> exchange_capture_mode{"cuThreadExchangeStreamCaptureMode"};
};

const Driver& driver() {
    static const Driver loaded = [] {
        devices(Backend::cuda);  // Starts the driver, or says why it cannot.
        return Driver{};
    }();
    return loaded;
}

// The current context if it is on that GPU, and otherwise the GPU's primary one.
uintptr_t context_on(int gpu) {
    int device = 0;
    int current_device = -1;
    uintptr_t current = 0;
    driver().device(&device, gpu);
    driver().current_context(&current);
    if (current != 0) driver().current_device(&current_device);
    if (current_device == device) return current;

    static std::mutex mutex;
    static std::map<int, uintptr_t> retained;
    const std::scoped_lock lock(mutex);
    if (retained[device] == 0) driver().retain_primary(&retained[device], device);
    return retained[device];
}

class ContextScope {
public:
    explicit ContextScope(uintptr_t context) { driver().push(context); }
    ~ContextScope() { driver().pop.call(&popped_); }

private:
    uintptr_t popped_ = 0;
};

}  // namespace

Event::Event(void* handle) : handle_(handle, [](void* event) { driver().destroy_event.call(event); }) {}

bool Event::done() const { return driver().query.call(handle_.get()) != kNotReady; }

void Event::wait() const { driver().wait_for_event(handle_.get()); }

Stream::Stream(uintptr_t handle, int gpu, uintptr_t address) : handle_(handle) {
    if (handle > kLastDefaultStream) {
        driver().stream_context(handle, &context_);
    } else {
        driver().pointer_attribute.call(&context_, kPointerContext, address);
    }
    if (context_ == 0) context_ = context_on(gpu);  // Memory from a pool has none.
}

void Stream::wait() const {
    const ContextScope scope(context_);
    driver().wait_for_stream(handle_);
}

std::unique_ptr<Event> Stream::record(const std::vector<uintptr_t>& followers) const {
    const ContextScope scope(context_);
    int capturing = 0;
    driver().is_capturing(handle_, &capturing);
    if (capturing != 0) return nullptr;
    void* handle = nullptr;
    driver().create_event(&handle, kEventWithoutTiming);
    auto event = std::make_unique<Event>(handle);
    driver().record(handle, handle_);
    for (const uintptr_t follower : followers) driver().follow(follower, handle, 0);
    return event;
}

void ignore_captures() {
    int mode = kCaptureRelaxed;
    driver().exchange_capture_mode(&mode);
}

}  // namespace pixmill::python
