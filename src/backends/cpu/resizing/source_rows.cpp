#include "backends/cpu/resizing/source_rows.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace pixmill::cpu {
namespace {

constexpr ptrdiff_t kMostRingBytes = 1 << 20;

float* floats_at(uint8_t* bytes) { return reinterpret_cast<float*>(bytes); }

}  // namespace

SourceRows::SourceRows(const ResizeJob& job, const Group& group, int most_columns, Scratch& scratch)
    : job_(job),
      group_(group),
      first_plane_(job.resampling.planes[group.planes[0]]),
      plane_(job.source[job.format.components[first_plane_.component].plane]),
      row_lanes_(ptrdiff_t{job.format.components[first_plane_.component].columns(job.width)} * group.lanes) {
    const AxisTable& down = job.resampling.table(first_plane_, kDown);
    const auto slots_for = [&](int most_taps) {
        return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min(down.taps, most_taps) * down.pitch)));
    };
    if (group.unpackers.empty()) {
        if (row_lanes_ >= job.vector_bytes && !group.picks) return;
        slots_ = slots_for(kMostTaps);
        std::fill_n(held_.begin(), slots_, -1);
        ring_ = scratch.rows(slots_, row_lanes_ * group.lane_bytes);
        return;
    }
    const AxisTable& across = job.resampling.table(first_plane_, kAcross);
    const auto [left, right] = across.reach(0, across.size());
    const int read_columns = job.resampling.across_first ? right - left : most_columns;
    const auto bytes_of = [](const Unpacker& unpacker, int columns) {
        return ptrdiff_t{4} * (columns + unpacker.block_samples() + unpacker.chunk_samples());
    };
    const ptrdiff_t row_bytes = bytes_of(group.unpackers[0], most_columns);
    streams_ = static_cast<int>(group.planes.size()) + (group.weighted ? 1 : 0);
    most_taps_ = static_cast<int>(std::clamp<ptrdiff_t>(kMostRingBytes / (row_bytes * streams_) / 2 * 2, 2, kMostTaps));
    slots_ = slots_for(most_taps_);
    ring_ = scratch.rows(ptrdiff_t{slots_} * streams_, row_bytes);
    if (job.resampling.across_first) unfiltered_ = scratch.rows(streams_, bytes_of(group.unpackers[0], read_columns));
    const int step = job.format.components[first_plane_.component].step_x;
    if (group.alpha) alpha_ = scratch.rows(2, bytes_of(*group.alpha, (read_columns + 2 * kMaxBlockSamples) * step));
}

void SourceRows::select(int first, int end) {
    if (group_.unpackers.empty() || selected_ == std::pair{first, end}) return;
    selected_ = {first, end};
    first_column_ = job_.resampling.across_first ? first : first - first % group_.unpackers[0].block_samples();
    const Component& component = job_.format.components[first_plane_.component];
    if (!job_.resampling.across_first)
        first_byte_ = first_column_ / component.block_samples * job_.format.planes[component.plane].block_bytes;
    std::fill_n(held_.begin(), slots_, -1);
}

void SourceRows::fetch(int index, int slot) {
    held_[slot] = index;
    const ScratchRows to{ring_.row(ptrdiff_t{slot} * streams_), ring_.stride};
    if (group_.picks) return job_.kernels.pick(*group_.picks, stored(index), stored(index) + next_bytes_, to.data);
    if (group_.unpackers.empty()) {
        std::memcpy(to.data, stored(index), row_lanes_ * group_.lane_bytes);
        return;
    }
    const auto [first, end] = selected_;
    if (!job_.resampling.across_first) return unpack(index, first_column_, end, to);

    // This order is for extreme shapes, where the pass down does nearly all the work.
    const AxisTable& table = job_.resampling.table(first_plane_, kAcross);
    auto [left, right] = table.reach(first, end);
    left -= left % group_.unpackers[0].block_samples();
    unpack(index, left, right, unfiltered_);
    for (int stream = 0; stream < streams_; ++stream) {
        for (int entry = first; entry < end; ++entry) {
            const float* const samples = floats_at(unfiltered_.row(stream)) + (table.firsts[entry] - left);
            float sum = 0;
            for (int tap = 0; tap < table.taps; ++tap) sum += table.weights[table.run_of(entry) + tap] * samples[tap];
            floats_at(to.row(stream))[entry - first] = sum;
        }
    }
}

void SourceRows::unpack(int index, int first, int end, ScratchRows to) {
    std::array<uint8_t*, kComponents> rows{};
    for (size_t at = 0; at < group_.planes.size(); ++at) rows[at] = to.row(static_cast<ptrdiff_t>(at));
    uint8_t* const* next = rows.data();
    for (const Unpacker& unpacker : group_.unpackers) {
        unpacker.run(job_.source, job_.width, index, first, end, next);
        next += unpacker.components();
    }
    uint8_t* const opacity = to.row(streams_ - 1);
    if (group_.weighted) make_opacity(index, first, end, to);
    for (size_t at = 0; at < group_.planes.size(); ++at) {
        const ResampledPlane& plane = job_.resampling.planes[group_.planes[at]];
        if (plane.limits) job_.kernels.limit((*plane.limits)[0], (*plane.limits)[1], end - first, rows[at]);
        if (plane.weighted) job_.kernels.multiply(opacity, end - first, rows[at]);
    }
}

void SourceRows::make_opacity(int index, int first, int end, ScratchRows unpacked) const {
    const float scale = job_.resampling.alpha_scale;
    const float bias = job_.resampling.alpha_bias;
    uint8_t* const opacity = unpacked.row(streams_ - 1);
    if (!group_.alpha) {
        int at = 0;
        while (job_.resampling.planes[group_.planes[at]].component != kAlpha) ++at;
        job_.kernels.to_opacity(unpacked.row(at), scale, bias, end - first, opacity);
    } else if (first_plane_.alpha_filters[kAcross].is_identity() && first_plane_.alpha_filters[kDown].is_identity()) {
        group_.alpha->run(job_.source, job_.width, index, first, end, &alpha_.data);
        job_.kernels.to_opacity(alpha_.data, scale, bias, end - first, opacity);
    } else {
        filter_alpha(index, first, end, opacity);
    }
}

// q for subsampled chroma.
void SourceRows::filter_alpha(int index, int first, int end, uint8_t* to) const {
    const Unpacker& unpacker = *group_.alpha;
    const Region& existing = job_.resampling.existing[kAlpha];
    const auto& [across, down] = first_plane_.alpha_filters;
    const auto weight_of = [](const Filter& filter, const Tap& tap) {
        return static_cast<float>(tap.weight) / static_cast<float>(1 << filter.weight_bits);
    };
    auto [left, right] = across.reach(first, end, existing.left, existing.right);
    left -= left % unpacker.block_samples();
    const float* const stored = floats_at(alpha_.data);
    float* const sums = floats_at(alpha_.row(1));
    std::fill_n(sums, right - left, 0.0F);
    for (const Tap& tap : down.taps(index)) {
        unpacker.run(job_.source, job_.width, down.source_index(index, tap, existing.top, existing.bottom), left, right,
                     &alpha_.data);
        const float weight = weight_of(down, tap);
        const float scale = job_.resampling.alpha_scale;
        for (int at = 0; at < right - left; ++at) sums[at] += weight * std::clamp(stored[at] * scale, 0.0F, 1.0F);
    }
    std::fill(floats_at(to), floats_at(to) + (end - first), 0.0F);
    for (const Tap& tap : across.taps(0)) {
        const float weight = weight_of(across, tap);
        for (int column = first; column < end; ++column) {
            const int source = std::clamp(column * across.advance + tap.offset, existing.left, existing.right - 1);
            floats_at(to)[column - first] += weight * sums[source - left];
        }
    }
    job_.kernels.to_opacity(to, 1, 0, end - first, to);
}

}  // namespace pixmill::cpu
