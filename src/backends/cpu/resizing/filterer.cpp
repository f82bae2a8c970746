#include "backends/cpu/resizing/filterer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "backends/cpu/fusing/patterns.hpp"
#include "format/planar.hpp"

namespace pixmill::cpu {
namespace {

constexpr ptrdiff_t kFirstPassBytes = 256 << 10;
constexpr ptrdiff_t kColumnBytes = 8 << 10;

// By the lanes of a pixel: puts each component's samples of two neighbouring pixels side by side.
constexpr auto kPairOrders = [] {
    std::array<BlockTable, 5> orders{};
    for (int lanes = 2; lanes <= 4; ++lanes) {
        const int slots = lanes == 2 ? 2 : 4;
        for (int at = 0; at < 16; ++at) {
            const int pixel = at / 4 / slots * 2 + at / 2 % 2;
            orders[lanes][at] = static_cast<uint8_t>(2 * (pixel * lanes + at / 4 % slots) + at % 2);
        }
    }
    return orders;
}();

const ResampledPlane& first_plane_of(const ResizeJob& job, const Group& group) {
    return job.resampling.planes[group.planes[0]];
}

int streams_of(const Group& group) { return group.unpackers.empty() ? 1 : static_cast<int>(group.planes.size()); }

}  // namespace

Filterer::Filterer(const ResizeJob& job, const Group& group, Scratch& scratch)
    : job_(job),
      group_(group),
      across_(group.picked ? *group.picked : job.resampling.table(first_plane_of(job, group), kAcross)),
      down_(job.resampling.table(first_plane_of(job, group), kDown)),
      is_fixed_(job.resampling.method == Method::fixed),
      lane_bytes_(is_fixed_ ? 2 : 4),
      lanes_(group.lanes),
      rows_(job.vector_bytes / 2),
      tile_(
          extent_within(ptrdiff_t{rows_} * lanes_ * lane_bytes_ * streams_of(group), kFirstPassBytes, across_.size())),
      run_(extent_within(ptrdiff_t{rows_} * lanes_ * lane_bytes_, kColumnBytes,
                         static_cast<int>(kColumnBytes) / (rows_ * lane_bytes_))),
      source_(job, group, tile_.columns, scratch),
      first_pass_(scratch.rows(ptrdiff_t{rows_} * source_.streams(), ptrdiff_t{tile_.columns} * lanes_ * lane_bytes_)),
      columns_(scratch.bytes(ptrdiff_t{run_.columns + 16} *
                             (is_fixed_ ? group.paired.pair_stride / 2 : 2 * job.vector_bytes * lanes_))),
      results_(scratch.bytes(ptrdiff_t{run_.entries} * rows_ * lane_bytes_)) {
    for (int stream = 0; stream < source_.streams(); ++stream) {
        row_sums_[stream].sums = scratch.bytes(ptrdiff_t{4} * (tile_.columns * lanes_ + job.vector_bytes));
        row_sums_[stream].last_iteration = source_.last_iteration();
        is_fixed_ ? prepare_fixed_rows(stream) : prepare_real_rows(stream);
    }
    if (!is_fixed_) prepare_blocks(scratch);
}

void Filterer::prepare_fixed_rows(int stream) {
    const ResampledPlane& plane = job_.resampling.planes[group_.planes[stream]];
    const Component& component = job_.format.components[plane.component];
    RowSum& sum = row_sums_[stream];
    sum.shift = job_.resampling.shift(plane, 0);
    sum.bias = (1 << sum.shift) / 2 - (1 << (component.depth - 1 + down_.bits));
    sum.spare_bits = 16 - component.depth;
    const bool is_high = group_.unpackers.empty() && component.bit_offsets[0] % 16 != 0;
    row_kernels_[stream] = planar_bytes(component.depth) == 1 ? job_.kernels.sum_byte_rows
                           : is_high                          ? job_.kernels.sum_high_word_rows
                                                              : job_.kernels.sum_low_word_rows;
}

void Filterer::prepare_real_rows(int stream) {
    const ResampledPlane& first_plane = first_plane_of(job_, group_);
    const Component& component = job_.format.components[first_plane.component];
    RowSum& sum = row_sums_[stream];
    if (stream == 0 && !job_.resampling.across_first)
        sum.next_advance =
            job_.format.planes[component.plane].block_bytes * job_.vector_bytes / component.block_samples;
    const int bytes = group_.lane_bytes;
    const Lanes lanes = bytes == 0   ? Lanes::finite
                        : bytes == 1 ? Lanes::bytes
                        : bytes == 2 ? Lanes::codes
                                     : Lanes::floats;
    row_kernels_[stream] = job_.kernels.sum_float_rows[static_cast<size_t>(lanes)];
    if (lanes > Lanes::codes) return;

    // Scaling the weights by a power of two rounds as scaling the samples would.
    const int lift = bytes == 1 ? 8 : component.bit_offsets[0] % 16;
    scale_ = std::ldexp(first_plane.scale, -lift);
    sum.mask = static_cast<uint16_t>(((1 << component.depth) - 1) << lift);
    sum.zeros.fill(std::ldexp(first_plane.zero, lift));
    for (const int index : group_.planes) {
        const ResampledPlane& plane = job_.resampling.planes[index];
        for (int lane = lane_of(plane); lane < 4; lane += lanes_) sum.zeros[lane] = std::ldexp(plane.zero, lift);
    }
}

void Filterer::prepare_blocks(Scratch& scratch) {
    const Component& component = job_.format.components[first_plane_of(job_, group_).component];
    const ptrdiff_t row_lanes = ptrdiff_t{component.columns(job_.width)} * lanes_;
    const auto [top, bottom] = down_.reach(0, down_.size());
    // How often a source row is used. Unpacking costs so much more that it pays to make some rows in vain.
    const double uses = static_cast<double>(down_.size()) * down_.taps / (bottom - top);
    if (uses < (group_.weighted ? 0.5 : 1.5) || down_.pitch != 1 || down_.taps > BlockSum::kMostRows / 2 ||
        row_lanes < job_.vector_bytes)
        return;
    // Floats are read quicker along their rows, as memory is their limit.
    if (group_.lane_bytes == 1 || group_.lane_bytes == 2)
        block_kernel_ = job_.kernels.sum_code_blocks[group_.lane_bytes - 1];
    block_sum_.floats = scratch.bytes(ptrdiff_t{BlockSum::kMostRows} * BlockSum::kMostVectors * job_.vector_bytes);
    block_sum_.from_stride = job_.source[component.plane].stride;
    block_sum_.taps = down_.taps;
    block_sum_.weights = down_.weights.data();
    block_sum_.row_lanes = row_lanes;
    block_sum_.to_stride = first_pass_.stride;
    block_sum_.mask = row_sums_[0].mask;
    block_sum_.zeros = row_sums_[0].zeros;
    block_sum_.scale = scale_;
    if (group_.weighted && !job_.resampling.across_first) prepare_weighted_blocks();
}

void Filterer::prepare_weighted_blocks() {
    const Format& format = job_.format;
    const auto is_byte_of_four = [&](const Component& component) {
        return component.present() && component.plane == 0 && component.depth == 8 && component.block_samples == 1 &&
               component.bit_offsets[0] % 8 == 0;
    };
    if (format.sample != Sample::integer || format.planes[0].block_bytes != 4 ||
        !std::ranges::all_of(format.components, is_byte_of_four)) {
        return;
    }
    BlockSum& sum = block_sum_;
    sum.scale = first_plane_of(job_, group_).scale;
    sum.streams.fill(std::ssize(group_.planes) * rows_ * first_pass_.stride);
    sum.zeros = {};
    for (int component = 0; component < kComponents; ++component)
        sum.shifts[component] = 8 * byte_of(format, component);
    for (ptrdiff_t stream = 0; stream < std::ssize(group_.planes); ++stream) {
        const ResampledPlane& plane = job_.resampling.planes[group_.planes[stream]];
        if (plane.limits || plane.weighted != (plane.component != kAlpha)) return;
        sum.zeros[plane.component] = plane.zero;
        sum.streams[plane.component] = stream * rows_ * first_pass_.stride;
    }
    sum.alpha_scale = job_.resampling.alpha_scale * sum.scale;
    sum.alpha_bias = job_.resampling.alpha_bias;
    block_kernel_ = job_.kernels.sum_weighted_block;
}

int Filterer::lane_of(const ResampledPlane& plane) const {
    return group_.unpackers.empty() ? byte_of(job_.format, plane.component) / group_.lane_bytes : 0;
}

// Whole vectors of results, which is what they are transposed in.
Filterer::Extent Filterer::extent_within(ptrdiff_t column_bytes, ptrdiff_t most_bytes, int most_entries) const {
    const auto [left, right] = columns_of(0, across_.size());
    const ptrdiff_t fitting = most_bytes / column_bytes * across_.size() / (right - left);
    const int pieces = divide_up(across_.size(), static_cast<int>(std::clamp<ptrdiff_t>(fitting, 1, most_entries)));
    const int entries = round_up(divide_up(across_.size(), pieces), 2 * rows_);
    int columns = 0;
    for (int first = 0; first < across_.size(); first += entries) {
        // A piece may start anywhere, so it lies within two of these.
        const auto [start, end] = columns_of(first, std::min(first + 2 * entries + 1, across_.size()));
        columns = std::max(columns, end - start);
    }
    return {entries, columns};
}

std::pair<int, int> Filterer::columns_of(int first_entry, int end_entry) const {
    return job_.resampling.across_first ? std::pair{first_entry, end_entry} : across_.reach(first_entry, end_entry);
}

void Filterer::run(Region entries, const Outputs& outputs) {
    for (int left = entries.left; left < entries.right; left += tile_.entries) {
        const int right = std::min(left + tile_.entries, entries.right);
        const auto [first_column, end_column] = columns_of(left, right);
        source_.select(first_column, end_column);
        for (int top = entries.top; top < entries.bottom; top += rows_) {
            const int bottom = std::min(top + rows_, entries.bottom);
            if (block_kernel_ != nullptr) sum_blocks(top, bottom, first_column, end_column);
            for (int row = 0; block_kernel_ == nullptr && row < bottom - top; ++row) {
                // In the order that narrowing two vectors of sums will undo.
                const int slot = is_fixed_ ? row / 4 % 2 * (rows_ / 2) + row / 8 * 4 + row % 4 : row;
                sum_rows(top + row, slot, first_column, end_column);
            }
            for (int stream = 0; stream < source_.streams(); ++stream) {
                for (int first = left; first < right; first += run_.entries)
                    sum_columns(stream, first_column, {first, top, std::min(first + run_.entries, right), bottom},
                                entries, outputs);
            }
        }
    }
    if (group_.weighted) divide(entries, outputs);
}

void Filterer::sum_blocks(int top, int bottom, int first_column, int end_column) {
    const PlaneView& plane = job_.source[job_.format.components[first_plane_of(job_, group_).component].plane];
    BlockSum& sum = block_sum_;
    sum.first = ptrdiff_t{first_column} * lanes_;
    sum.end = ptrdiff_t{end_column} * lanes_;
    for (int entry = top; entry < bottom; entry += sum.count) {
        for (sum.count = bottom - entry;; sum.count = divide_up(sum.count, 2)) {
            const auto [lowest, highest] = std::ranges::minmax(std::span(down_.firsts).subspan(entry, sum.count));
            sum.first_row = lowest;
            sum.rows = highest + down_.taps - lowest;
            if (sum.rows <= BlockSum::kMostRows) break;
        }
        sum.from = reinterpret_cast<const uint8_t*>(plane.row(sum.first_row));
        sum.firsts = &down_.firsts[entry];
        sum.phases = &down_.phases[entry];
        sum.to = first_pass_.row(entry - top);
        block_kernel_(sum);
    }
}

void Filterer::sum_rows(int entry, int slot, int first_column, int end_column) {
    std::array<const uint8_t*, SourceRows::kMostTaps> rows;
    std::array<int16_t, SourceRows::kMostTaps> padded;
    std::array<float, SourceRows::kMostTaps> scaled;
    const int next = std::min(entry + 1, down_.size() - 1);
    source_.expect(down_.firsts[next] - down_.firsts[entry]);
    const int newest = down_.firsts[next] < down_.firsts[entry] ? 0 : std::max(down_.taps - 2, 0);
    const std::array next_rows{source_.stored(down_.source_index(next, newest)),
                               source_.stored(down_.source_index(next, newest + 1))};
    for (int first_tap = 0; first_tap < down_.taps; first_tap += source_.most_taps()) {
        int taps = std::min(source_.most_taps(), down_.taps - first_tap);
        for (int tap = 0; tap < taps; ++tap) rows[tap] = source_.row(down_.source_index(entry, first_tap + tap));
        const size_t run = down_.run_of(entry) + first_tap;
        const void* weights = is_fixed_ ? static_cast<const void*>(&down_.fixed[run]) : scaled.data();
        for (int tap = 0; !is_fixed_ && tap < taps; ++tap) scaled[tap] = down_.weights[run + tap] * scale_;
        if (is_fixed_ && taps % 2 != 0) {
            std::copy_n(&down_.fixed[run], taps, padded.begin());
            padded[taps] = 0;
            rows[taps++] = rows[0];
            weights = padded.data();
        }
        for (int stream = 0; stream < source_.streams(); ++stream) {
            RowSum& sum = row_sums_[stream];
            sum.rows = rows.data();
            sum.weights = weights;
            sum.taps = taps;
            sum.first = ptrdiff_t{first_column - source_.first_column()} * lanes_;
            sum.end = ptrdiff_t{end_column - source_.first_column()} * lanes_;
            sum.to = first_pass_.row(stream * rows_ + slot);
            sum.next_rows = next_rows;
            sum.resumes = first_tap != 0;
            sum.finishes = first_tap + taps >= down_.taps;
            row_kernels_[stream](sum);
            for (int tap = 0; stream + 1 < source_.streams() && tap < taps; ++tap) rows[tap] += source_.stream_stride();
        }
    }
}

void Filterer::sum_columns(int stream, int first_column, Region run, Region all, const Outputs& outputs) {
    const ptrdiff_t vector_bytes = job_.vector_bytes;
    const PairedTable& paired = group_.paired;
    auto [left, right] = columns_of(run.left, run.right);
    ColumnSum sum{};
    sum.columns = columns_;
    sum.count = run.right - run.left;
    TransposeJob columns{nullptr, first_pass_.stride, divide_up((right - left) * lanes_, 4), nullptr, 2 * vector_bytes};
    if (is_fixed_) {
        const int first_pair = (left - paired.first_column) / 2;
        sum.entries = &paired.entries[run.left];
        sum.weights = paired.weights.data();
        sum.column_stride = paired.pair_stride;
        sum.taps = (across_.taps + (paired.padded_before[run.right] > paired.padded_before[run.left] ? 2 : 1)) / 2;
        sum.first_column = first_pair * paired.pair_stride;
        left = 2 * first_pair + paired.first_column;
        columns.windows = divide_up((right - left) / 2 + 1, 4 * paired.vector_stride / paired.pair_stride);
        columns.to_stride = paired.vector_stride;
        columns.order = lanes_ == 1 ? nullptr : &kPairOrders[lanes_];
        columns.advance = lanes_ == 3 ? 12 : 16;
        if (paired.has_both) columns.blend_distance = paired.pair_stride / paired.vector_stride;
    }
    for (ptrdiff_t vector = 0; vector < 2; ++vector) {
        columns.from = first_pass_.row(ptrdiff_t{stream} * rows_ + vector * rows_ / 2) +
                       ptrdiff_t{left - first_column} * lanes_ * lane_bytes_;
        columns.to = columns_ + vector * vector_bytes;
        job_.kernels.transpose[2](columns);
    }
    if (!is_fixed_) {
        sum.first_column = left;
        sum.taps = across_.taps;
        sum.weights = across_.weights.data();
        sum.firsts = &across_.firsts[run.left];
        sum.phases = &across_.phases[run.left];
        sum.column_stride = 2 * vector_bytes * lanes_;
    }
    if (stream == std::ssize(group_.planes)) return store_results(sum, lane_bytes_, outputs[stream], run, all);
    const bool is_direct = group_.unpackers.empty();
    for (size_t at = stream; at < (is_direct ? group_.planes.size() : stream + 1U); ++at) {
        const ResampledPlane& plane = job_.resampling.planes[group_.planes[at]];
        sum.columns = columns_ + columns.to_stride * lane_of(plane);
        sum.shift = job_.resampling.shift(plane, 1);
        sum.depth = job_.resampling.format->components[plane.component].depth;
        store_results(sum, makes_bytes(job_.resampling, plane) ? 1 : lane_bytes_, outputs[at], run, all);
    }
}

// Each sum is one column of the output, or one row if the picture is transposed.
void Filterer::store_results(ColumnSum sum, int bytes, ScratchRows output, Region run, Region all) const {
    const ptrdiff_t across = run.left - all.left;
    const ptrdiff_t down = run.top - all.top;
    const ptrdiff_t column_bytes = ptrdiff_t{rows_} * lane_bytes_;
    const bool transposes = job_.resampling.transposes;
    sum.to = transposes ? output.row(across) + down * lane_bytes_ : results_;
    sum.to_stride = transposes ? output.stride : column_bytes;
    if (job_.resampling.across_first) {
        for (int entry = 0; entry < sum.count; ++entry)
            std::memcpy(sum.to + entry * sum.to_stride, sum.columns + entry * column_bytes, column_bytes);
    } else {
        (bytes == 1   ? job_.kernels.sum_byte_columns
         : bytes == 2 ? job_.kernels.sum_word_columns
                      : job_.kernels.sum_float_columns)(sum);
    }
    const int windows = divide_up((run.bottom - run.top) * lane_bytes_, 16);
    for (ptrdiff_t byte = 0; !transposes && byte < ptrdiff_t{sum.count} * bytes; byte += job_.vector_bytes) {
        job_.kernels.transpose[lane_bytes_ / 2](
            {results_ + byte * rows_, column_bytes, windows, output.row(down) + across * bytes + byte, output.stride});
    }
}

void Filterer::divide(Region entries, const Outputs& outputs) const {
    int width = entries.right - entries.left;
    int height = entries.bottom - entries.top;
    if (job_.resampling.transposes) std::swap(width, height);
    for (int row = 0; row < height; ++row) {
        uint8_t* const divisors = outputs[group_.planes.size()].row(row);
        job_.kernels.invert(divisors, width);
        for (size_t at = 0; at < group_.planes.size(); ++at) {
            if (job_.resampling.planes[group_.planes[at]].weighted)
                job_.kernels.multiply(divisors, width, outputs[at].row(row));
        }
    }
}

}  // namespace pixmill::cpu
