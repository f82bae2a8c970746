#include "backends/cpu/converter.hpp"

#include <algorithm>
#include <cmath>

#include "backends/cpu/cache.hpp"
#include "common/float_mode.hpp"
#include "common/fork.hpp"
#include "common/text.hpp"
#include "common/thread_limit.hpp"
#include "common/thread_pool.hpp"

namespace pixmill::cpu {
namespace {

// Enough that a thread which starts late or is held up leaves little for the others to wait on.
constexpr int kBandsPerThread = 8;
constexpr int64_t kLeastBandBytes = 32 << 10;

// Denormals are slow, and the stage's flush hides them unless a huge scale brings them close to it.
bool may_flush_denormals(const Stage& stage) {
    return std::none_of(stage.channels.begin(), stage.channels.end(), [](const Channel& channel) {
        const auto huge = [](const Term& term) { return std::abs(term.real) > 0x1p16F; };
        return channel.flushes && std::any_of(channel.terms.begin(), channel.terms.end(), huge);
    });
}

// Only for the life of a StandardFloatMode. Other processors handle denormals at full speed.
void flush_denormals() {
#if defined(__SSE2__) || defined(_M_X64)
    constexpr unsigned kDenormalsAreZero = 0x40;
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | kDenormalsAreZero);
#endif
}

int64_t bytes_in(const Side& side, int rows) {
    int64_t bytes = 0;
    for (int index = 0; side.format != nullptr && index < side.format->plane_count; ++index) {
        const Plane& plane = side.format->planes[index];
        bytes += int64_t{plane.row_bytes(side.width)} * plane.rows(rows);
    }
    return bytes;
}

}  // namespace

Thresholds machine_thresholds() {
    const auto [second_level, last_level] = cache_sizes();
    // Other data takes some of the last level. A server's is larger than the limit, but shared with many other cores.
    Thresholds thresholds{.streaming = std::clamp<int64_t>(last_level * 27 / 32, 4 << 20, 28'000'000)};
    if (second_level >= 1 << 20) thresholds.band = second_level / 4;
    return thresholds;
}

Converter::Converter(const Plan& plan, int threads, std::string_view target, Thresholds thresholds)
    : plan_(plan),
      target_(find_target(target)),
      chain_(plan, target_),
      thresholds_(thresholds),
      threads_(threads > 0 ? threads : available_cores()),
      flushes_denormals_(plan.stages.size() == 1 && may_flush_denormals(plan.stages.front())) {
    // A repack does so little for each byte that moving a small frame between cores costs more.
    if (plan.is_repack()) thresholds_.per_thread *= 2;
    least_shared_bytes_ = plan.is_repack() ? thresholds_.waking : 0;
    if (plan.is_fill()) thresholds_.streaming /= 2;  // Through the cache, each of its bytes is read as well.
    computes_in_one_pass_ = !plan.is_repack() && !plan.is_fill() &&
                            std::ranges::none_of(chain_.programs().back(), &Program::has_intermediates);
}

int64_t Converter::traffic(int rows) const { return bytes_in(plan_.source, rows) + bytes_in(plan_.destination, rows); }

int Converter::threads_for(int rows) const {
    if (traffic(rows) < least_shared_bytes_) return 1;
    const int most = std::min(within_thread_limit(threads_), std::max(rows, 1));
    return static_cast<int>(std::clamp<int64_t>(traffic(rows) / thresholds_.per_thread, 1, most));
}

void Converter::run(const FrameView& source, const FrameView& destination, RowRange rows) const {
    const int count = rows.end - rows.first;
    const int64_t bytes = traffic(count);
    const int threads = threads_for(count);
    // One core cannot fill the memory's bandwidth, and a kernel that stores as it computes hides the wait for each
    // line.
    const bool streams = bytes >= thresholds_.streaming && (threads > 1 || !computes_in_one_pass_);
    Stores stores = streams ? Stores::streamed : Stores::direct;
    if (source[0].data == destination[0].data) stores = Stores::staged;

    // Bands meet where the tallest tiles do, so that few are made twice.
    const Program& tallest = *std::ranges::max_element(chain_.programs().back(), {}, &Program::tile_rows);
    const int origin = tallest.first_row - tallest.tile_rows;
    const int first_tile = (rows.first - origin) / tallest.tile_rows;
    const int tiles = divide_up(rows.end - origin, tallest.tile_rows) - first_tile;
    const auto rounds = static_cast<int>(std::clamp<int64_t>(bytes / threads / kLeastBandBytes, 1, kBandsPerThread));
    const int64_t on_one_thread = streams || bytes / 4 < thresholds_.band ? 1 : bytes / thresholds_.band;
    const auto bands = static_cast<int>(std::clamp<int64_t>(threads == 1 ? on_one_thread : threads * rounds, 1, tiles));
    const auto edge = [&](int band) {
        const auto tile = first_tile + static_cast<int>(int64_t{tiles} * band / bands);
        return std::clamp(origin + tile * tallest.tile_rows, rows.first, rows.end);
    };
    // From the bottom up: whatever wrote the source left its end in the nearest cache, and whatever reads the result
    // wants its start there.
    const auto run_band = [&](int index) {
        const int band = bands - 1 - index;
        const StandardFloatMode mode;
        if (flushes_denormals_) flush_denormals();
        chain_.run(source, destination, {edge(band), edge(band + 1)}, stores);
    };
    parallel_for(bands, threads, run_band, bytes >= thresholds_.waking ? Wake::always : Wake::if_busy);
}

std::string Converter::describe() const {
    std::vector<std::string_view> names;
    std::string steps;
    for (const auto& programs : chain_.programs()) {
        for (const Program& program : programs) {
            for (const Step& step : program.steps) {
                if (std::find(names.begin(), names.end(), step.name) != names.end()) continue;
                steps += concat(names.empty() ? "" : ", ", step.name);
                names.emplace_back(step.name);
            }
        }
    }
    const int threads = threads_for(plan_.destination.height);
    return concat(target_.name, " (", steps, ") on ", threads, threads == 1 ? " thread" : " threads");
}

}  // namespace pixmill::cpu
