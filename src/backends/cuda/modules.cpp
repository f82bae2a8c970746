#include "backends/cuda/modules.hpp"

#include <array>
#include <map>
#include <mutex>

#include "common/text.hpp"
#include "kernel/emit/ptx.hpp"

namespace pixmill::cuda {
namespace {

Function compile(const std::string& ptx) {
    std::array<char, 512> log{};
    std::array options{JitOption::error_log, JitOption::error_log_bytes};
    std::array<void*, 2> values{log.data(), address_of(log.size() - 1)};
    Module module = nullptr;
    const Result loaded = driver().module_load(&module, ptx.c_str(), options.size(), options.data(), values.data());
    check(loaded, log[0] == '\0' ? "compiling a kernel" : concat("compiling a kernel (", log.data(), ")"));
    Function function = nullptr;
    const Result found = driver().module_function(&function, module, kernel::kEntryName);
    if (found != kSuccess) driver().module_unload(module);
    check(found, "loading a kernel");
    return function;
}

// Each has its own lock, so that different kernels compile side by side.
struct Entry {
    std::mutex mutex;
    Function function = nullptr;
};

Entry& find_entry(ContextId context, const std::string& ptx) {
    static auto* const mutex = new std::mutex;
    static auto* const entries = new std::map<std::pair<ContextId, std::string>, Entry>;
    const std::lock_guard lock(*mutex);
    return (*entries)[{context, ptx}];
}

}  // namespace

Function load_kernel(ContextId context, const std::string& ptx) {
    Entry& entry = find_entry(context, ptx);
    const std::lock_guard lock(entry.mutex);
    if (entry.function == nullptr) entry.function = compile(ptx);
    return entry.function;
}

}  // namespace pixmill::cuda
