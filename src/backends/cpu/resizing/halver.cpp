#include "backends/cpu/resizing/halver.hpp"

#include <algorithm>
#include <bit>

namespace pixmill::cpu {
namespace {

// With more, a sum of bytes could leave int16.
constexpr int kMostHalvingBits = 7;

std::span<const int16_t> weights_of(const AxisTable& table, int entry) {
    return std::span(table.fixed).subspan(table.run_of(entry), table.taps);
}

// The entries around the middle one that have its weights, and for which `fits` holds.
template <class Fits>
std::pair<int, int> uniform_entries(const AxisTable& table, const Fits& fits) {
    const int middle = table.size() / 2;
    const auto is_alike = [&](int entry) {
        return fits(entry) && std::ranges::equal(weights_of(table, entry), weights_of(table, middle));
    };
    int first = middle;
    int end = middle;
    while (end < table.size() && is_alike(end)) ++end;
    while (first > 0 && end > middle && is_alike(first - 1)) --first;
    return {first, end};
}

// The low bits that are 0 in every weight of the middle entry.
int idle_bits(const AxisTable& table) {
    unsigned all = 0;
    for (const int16_t weight : weights_of(table, table.size() / 2)) all |= static_cast<unsigned>(weight);
    return std::countr_zero(all);
}

}  // namespace

std::optional<Halving> find_halving(const Side& source, const Resampling& resampling, const Group& group,
                                    const Target& target) {
    const ResampledPlane& plane = resampling.planes[group.planes[0]];
    const AxisTable& across = resampling.table(plane, kAcross);
    const AxisTable& down = resampling.table(plane, kDown);
    if (resampling.method != Method::fixed || group.lane_bytes != 1 || group.lanes == 3 ||
        !makes_bytes(resampling, plane) || across.taps > Halving::kMostTaps || down.taps > Halving::kMostTaps) {
        return std::nullopt;
    }
    const int down_bits = down.bits - idle_bits(down);
    Halving halving{.rows = round_up(down.taps, 2),
                    .pairs = divide_up(across.taps, 2),
                    .lanes = group.lanes,
                    .bits = down_bits + across.bits - idle_bits(across)};
    if (halving.bits > kMostHalvingBits || down_bits > plane.fraction_bits[0]) return std::nullopt;
    for (int row = 0; row < down.taps; ++row) {
        for (int column = 0; column < across.taps; ++column) {
            const int weight = (weights_of(down, down.size() / 2)[row] >> idle_bits(down)) *
                               (weights_of(across, across.size() / 2)[column] >> idle_bits(across));
            if (weight < 0 || weight > INT8_MAX) return std::nullopt;
            halving.weights[row][column] = static_cast<uint8_t>(weight);
        }
    }
    const int columns = source.format->components[plane.component].columns(source.width);
    const auto [left, right] = uniform_entries(across, [&](int entry) {
        const int middle = across.size() / 2;
        return across.firsts[entry] == across.firsts[middle] + 2 * (entry - middle) &&
               across.firsts[entry] + 2 * halving.pairs <= columns;
    });
    const auto [top, bottom] = uniform_entries(down, [](int /*entry*/) { return true; });
    halving.entries = {left, top, right, bottom};
    // The rest is made one sample at a time, so it must be only the edges.
    const bool is_nearly_all =
        across.size() - (right - left) <= Halving::kMostTaps && down.size() - (bottom - top) <= Halving::kMostTaps;
    if (!is_nearly_all || (right - left) * group.lanes < target.vector_bytes || halving.bits == 0) return std::nullopt;
    for (int at = 0; at < 16; ++at) {
        const int within = at % (2 * group.lanes);
        halving.order[at] = static_cast<uint8_t>(at - within + within % 2 * group.lanes + within / 2);
    }
    return halving;
}

Halver::Halver(const ResizeJob& job, const Group& group)
    : job_(job),
      group_(group),
      plane_(job.resampling.planes[group.planes[0]]),
      across_(job.resampling.table(plane_, kAcross)),
      down_(job.resampling.table(plane_, kDown)),
      source_(job.source[job.format.components[plane_.component].plane]) {}

// Strips are always the picture's whole width, as it is not transposed.
void Halver::run(Region entries, const Outputs& outputs) const {
    const Halving& halving = *group_.halving;
    const auto [left, top, right, bottom] = halving.entries;
    const ptrdiff_t lanes = group_.lanes;
    for (int row = entries.top; row < entries.bottom; ++row) {
        uint8_t* const to = outputs[0].row(row - entries.top);
        if (row < top || row >= bottom) {
            make_by_passes(row, 0, across_.size(), to);
            continue;
        }
        std::array<const uint8_t*, Halving::kMostTaps> rows{};
        for (int tap = 0; tap < Halving::kMostTaps; ++tap) {
            const int index = down_.source_index(row, std::min(tap, down_.taps - 1));
            rows[tap] = reinterpret_cast<const uint8_t*>(source_.row(index)) + across_.firsts[left] * lanes;
        }
        make_by_passes(row, 0, left, to);
        job_.kernels.halve(halving, rows, to + left * lanes);
        make_by_passes(row, right, across_.size(), to);
    }
}

void Halver::make_by_passes(int row, int first, int end, uint8_t* to) const {
    if (first == end) return;
    constexpr int kMiddle = 128;
    const std::array shifts{job_.resampling.shift(plane_, 0), job_.resampling.shift(plane_, 1)};
    const int lanes = group_.lanes;
    std::array<const uint8_t*, Halving::kMostTaps> rows{};
    std::array<int, Halving::kMostTaps> weights{};
    for (int tap = 0; tap < Halving::kMostTaps; ++tap) {
        rows[tap] =
            reinterpret_cast<const uint8_t*>(source_.row(down_.source_index(row, std::min(tap, down_.taps - 1))));
        if (tap < down_.taps) weights[tap] = weights_of(down_, row)[tap];
    }
    const int bias = (1 << shifts[0]) / 2 - (kMiddle << down_.bits);
    for (int entry = first; entry < end; ++entry) {
        for (int lane = 0; lane < lanes; ++lane) {
            int at = across_.firsts[entry] * lanes + lane;
            int sum = (1 << shifts[1]) / 2;
            for (const int weight : weights_of(across_, entry)) {
                const int column = bias + weights[0] * rows[0][at] + weights[1] * rows[1][at] +
                                   weights[2] * rows[2][at] + weights[3] * rows[3][at];
                sum += weight * (column >> shifts[0]);
                at += lanes;
            }
            to[entry * lanes + lane] = static_cast<uint8_t>(std::clamp((sum >> shifts[1]) + kMiddle, 0, UINT8_MAX));
        }
    }
}

}  // namespace pixmill::cpu
