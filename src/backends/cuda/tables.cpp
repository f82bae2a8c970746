#include "backends/cuda/tables.hpp"

#include <map>
#include <mutex>

#include "backends/cuda/memory.hpp"

namespace pixmill::cuda {
namespace {

constexpr size_t kMostIdleTables = 256;
constexpr size_t kMostIdleTableBytes = 16 << 20;

using Tables = std::map<std::vector<uint32_t>, std::shared_ptr<const std::byte>>;

// Empty unless there are too many.
Tables take_idle(Tables& tables) {
    const auto is_idle = [](const Tables::value_type& entry) { return entry.second.use_count() == 1; };
    size_t count = 0;
    size_t bytes = 0;
    for (const auto& entry : tables) {
        count += is_idle(entry) ? 1 : 0;
        bytes += is_idle(entry) ? entry.first.size() * sizeof(uint32_t) : 0;
    }
    Tables idle;
    for (auto entry = tables.begin();
         entry != tables.end() && (count > kMostIdleTables || bytes > kMostIdleTableBytes);) {
        const auto current = entry++;
        if (is_idle(*current)) idle.insert(tables.extract(current));
    }
    return idle;
}

// On a stream of its own, so that it neither waits for the caller's work nor joins a capture.
void copy_to_device(const std::byte* to, const std::vector<uint32_t>& words) {
    constexpr std::string_view kDoing = "uploading a converter's tables";
    Stream made = nullptr;
    check(driver().stream_create(&made, kStreamNonBlocking), kDoing);
    const std::unique_ptr<CUstream_st, Result (*)(Stream)> stream(made, driver().stream_destroy);
    check(driver().upload_async(device_pointer(to), words.data(), words.size() * sizeof(uint32_t), made), kDoing);
    check(driver().stream_synchronize(made), kDoing);
}

}  // namespace

std::shared_ptr<const std::byte> upload_tables(ContextId context, std::vector<uint32_t> words) {
    if (words.empty()) return nullptr;
    static auto* const mutex = new std::mutex;
    static auto* const by_context = new std::map<ContextId, Tables>;
    Tables idle;  // Is freed after the lock is released.
    {
        const std::lock_guard lock(*mutex);
        Tables& tables = (*by_context)[context];
        if (const auto found = tables.find(words); found != tables.end()) return found->second;
        idle = take_idle(tables);
    }
    const std::shared_ptr<const std::byte> memory = allocate_device(words.size() * sizeof(uint32_t));
    copy_to_device(memory.get(), words);
    const std::lock_guard lock(*mutex);
    return (*by_context)[context].try_emplace(std::move(words), memory).first->second;
}

}  // namespace pixmill::cuda
