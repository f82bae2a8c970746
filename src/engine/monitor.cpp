#include "engine/monitor.hpp"

#include <algorithm>
#include <cmath>

#include "common/text.hpp"

namespace pixmill::engine {

std::string in_ms(double ms) { return concat(std::round(1000 * ms) / 1000, " ms"); }

void Monitor::record(const backends::Provider& provider, const backends::StageTimes& times, double total_ms) {
    const bool on_gpu = provider.gpu() != nullptr;
    if (options_.timings) {
        const std::lock_guard lock(mutex_);
        ++totals_.frames;
        totals_.gpu_frames += on_gpu ? 1 : 0;
        totals_.upload_ms += times.upload;
        totals_.convert_ms += on_gpu ? times.convert : total_ms;
        totals_.download_ms += times.download;
        totals_.staging_ms += times.staging;
        totals_.waiting_ms += times.waiting;
        totals_.total_ms += total_ms;
        totals_.slowest_ms = std::max(totals_.slowest_ms, total_ms);
    }
    if (options_.budget_ms == 0 || total_ms <= options_.budget_ms) return;
    std::string message = concat("a conversion took ", in_ms(total_ms), " on the ", provider.id(),
                                 " back end, over the budget of ", in_ms(options_.budget_ms));
    if (on_gpu && options_.timings) {
        message += concat(" (staging ", in_ms(times.staging), ", upload ", in_ms(times.upload), ", convert ",
                          in_ms(times.convert), ", download ", in_ms(times.download), ")");
    }
    warn(message.c_str());
}

void Monitor::warn(const char* message) const {
    if (options_.log != nullptr) options_.log(options_.log_context, message);
}

pixmill_stats Monitor::totals() const {
    const std::lock_guard lock(mutex_);
    return totals_;
}

}  // namespace pixmill::engine
