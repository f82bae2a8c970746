#include "drivers/cuda/driver.hpp"

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>

#include "common/exit.hpp"
#include "common/fork.hpp"
#include "common/shared_library.hpp"
#include "common/text.hpp"

namespace pixmill::cuda {
namespace {

constexpr int kOldestDriver = 12000;

#ifdef _WIN32
constexpr const char* kSystemLibrary = "nvcuda.dll";
#else
constexpr const char* kSystemLibrary = "libcuda.so.1";
#endif

struct Loaded {
    void* library = nullptr;
    Driver calls;
    std::string why_not;
};

std::string describe_result(const Driver& calls, Result result) {
    const char* label = nullptr;
    const char* text = nullptr;
    if (calls.error_name(result, &label) != kSuccess || calls.error_text(result, &text) != kSuccess) {
        return concat("CUDA error ", result);
    }
    return concat(text, " (", label, ")");
}

std::atomic<bool> running{false};
DriverMark started_in;

const char* library_path() {
    const char* chosen = std::getenv("PIXMILL_CUDA_DRIVER");  // NOLINT(concurrency-mt-unsafe): pixmill never sets it
    return chosen != nullptr && *chosen != '\0' ? chosen : kSystemLibrary;
}

void* open_driver() {
    const char* path = library_path();
    return path == kSystemLibrary ? open_system_library(path) : open_library(path);
}

std::string why_not_opened() {
    return concat("the NVIDIA CUDA driver could not be loaded (", open_error(library_path()), ")");
}

// Returns the reason for a failure.
std::string load(Loaded& loaded) {
    loaded.library = open_driver();
    if (loaded.library == nullptr) return why_not_opened();

    Driver& calls = loaded.calls;
    std::string missing;
    const auto bind = [&]<class Call>(Call& call, const char* symbol) {
        call = reinterpret_cast<Call>(find_symbol(loaded.library, symbol));
        if (call == nullptr && missing.empty()) missing = symbol;
    };
#define PIXMILL_CUDA_BIND(member, symbol, parameters) bind(calls.member, #symbol);
    PIXMILL_CUDA_CALLS(PIXMILL_CUDA_BIND)
#undef PIXMILL_CUDA_BIND
    if (calls.driver_version != nullptr && calls.driver_version(&calls.version) == kSuccess &&
        calls.version < kOldestDriver) {
        return concat("the NVIDIA driver is too old: it has CUDA ", calls.version / 1000, ".",
                      calls.version % 1000 / 10, ", and pixmill needs ", kOldestDriver / 1000, ".0 or later");
    }
    if (!missing.empty()) return concat(library_path(), " lacks ", missing, ": the CUDA driver is too old or damaged");

    const Result started = calls.init(0);
    register_exit_wait();
    if (started != kSuccess) return concat("the CUDA driver did not start: ", describe_result(calls, started));
    return {};
}

const Loaded& loaded_driver() {
    started_in.claim("CUDA");
    // Never unloaded: the driver's own threads run until the process ends.
    static const Loaded* const loaded = [] {
        const DriverScope scope;
        auto* result = new Loaded;
        result->why_not = load(*result);
        return result;
    }();
    if (!loaded->why_not.empty()) {
        started_in.release();
        fail(Status::unavailable, loaded->why_not);
    }
    if (!running) running = true;  // Not sooner, or a caller who saw it could have to wait for the loading.
    return *loaded;
}

}  // namespace

const Driver& driver() { return loaded_driver().calls; }

bool driver_is_running() { return running && !driver_is_inherited(); }

bool driver_is_inherited() { return started_in.is_inherited(); }

bool attach_to_running_driver() {
    void* library = running || driver_is_inherited() ? nullptr : open_if_loaded(library_path());
    if (library == nullptr) return false;
    // Until the driver has been started, this fails and starts nothing.
    const auto count_devices =
        reinterpret_cast<decltype(Driver::device_count)>(find_symbol(library, "cuDeviceGetCount"));
    int count = 0;
    if (count_devices == nullptr || count_devices(&count) != kSuccess) return false;
    driver();
    return true;
}

void require_installed_driver() {
    if (open_driver() == nullptr) fail(Status::unavailable, why_not_opened());
}

void* driver_symbol(const char* symbol) { return find_symbol(loaded_driver().library, symbol); }

void check(Result result, std::string_view doing) {
    if (result == kSuccess) return;
    fail(result == kOutOfMemory ? Status::out_of_memory : Status::device, "the CUDA driver failed while ", doing, ": ",
         describe_result(driver(), result));
}

ContextScope::ContextScope(Context context) {
    Context current = nullptr;
    check(driver().context_current(&current), "asking for the current context");
    if (current == context) return;
    check(driver().context_push(context), "entering a context");
    pushed_ = true;
}

ContextScope::~ContextScope() {
    Context left = nullptr;
    if (pushed_) driver().context_pop(&left);
}

Context primary_context(int device) {
    const RelaxedCaptureMode relaxed;  // In a forked child this throws, before any lock is taken.
    static auto* const mutex = new std::mutex;
    static auto* const retained = new std::map<int, Context>;
    const std::lock_guard lock(*mutex);
    Context& context = (*retained)[device];
    if (context == nullptr) {
        int handle = 0;
        Context started = nullptr;
        check(driver().device_get(&handle, device), concat("looking for device ", device));
        check(driver().primary_context_retain(&started, handle), concat("starting device ", device));
        register_exit_wait();
        context = started;
    }
    return context;
}

}  // namespace pixmill::cuda
