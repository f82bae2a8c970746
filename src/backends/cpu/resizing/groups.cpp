#include "backends/cpu/resizing/groups.hpp"

#include <algorithm>

#include "backends/cpu/fusing/patterns.hpp"
#include "backends/cpu/resizing/halver.hpp"
#include "format/planar.hpp"

namespace pixmill::cpu {
namespace {

// The bytes of a lane in the component's plane, or 0 if the kernels cannot filter it where it is.
int filtered_lane_bytes(const Side& source, int index) {
    const Format& format = *source.format;
    const Plane& plane = format.planes[format.components[index].plane];
    const int bytes = format.sample == Sample::float32 && !plane.big_endian ? 4 : lane_bytes_of(format, index);
    // The lanes' zeros must repeat every four.
    const bool mixes_zeros = plane.block_bytes == 3 * bytes && format.model == Model::yuv;
    return plane.block_bytes <= 4 * bytes && !mixes_zeros ? bytes : 0;
}

// Whether the kernels can take the plane's component from the frame.
bool is_readable(const Side& source, const Resampling& resampling, const ResampledPlane& plane) {
    const auto& components = source.format->components;
    const auto has_one_in_a_block = [&](const Component& other) {
        return !other.present() || other.plane != components[plane.component].plane || other.block_samples == 1;
    };
    const auto is_weighted = [&](const ResampledPlane& other) {
        return other.weighted && other.tables == plane.tables;
    };
    return std::ranges::all_of(components, has_one_in_a_block) &&
           (resampling.method == Method::move ||
            (filtered_lane_bytes(source, plane.component) != 0 && !resampling.across_first &&
             std::ranges::none_of(resampling.planes, is_weighted)));
}

PairedTable pair_up(const AxisTable& table, int lanes, const Target& target) {
    const auto [left, right] = table.reach(0, table.size());
    PairedTable paired{.first_column = -(table.firsts[table.size() / 2] & 1),
                       .has_both = table.taps % 2 == 0 && right - left < table.size()};
    paired.vector_stride = (paired.has_both ? 4 : 2) * target.vector_bytes;
    paired.pair_stride = paired.vector_stride * (lanes == 3 ? 4 : lanes);
    const int run = table.taps + 3;
    const auto phases = static_cast<int>(table.fixed.size() / table.taps);
    paired.weights.resize(static_cast<size_t>(phases) * run);
    for (ptrdiff_t phase = 0; phase < phases; ++phase)
        std::copy_n(&table.fixed[phase * table.taps], table.taps, &paired.weights[phase * run + 1]);
    paired.entries.resize(table.size() + 1);
    paired.padded_before.resize(table.size() + 1);
    for (int entry = 0; entry < table.size(); ++entry) {
        const int column = table.firsts[entry] - paired.first_column;
        const int padding = paired.has_both ? 0 : column % 2;
        paired.entries[entry] = {column / 2 * paired.pair_stride + (column % 2 - padding) * 2 * target.vector_bytes,
                                 table.phases[entry] * run + 1 - padding};
        paired.padded_before[entry + 1] = paired.padded_before[entry] + padding;
    }
    paired.entries.back() = paired.entries[table.size() - 1];
    return paired;
}

std::optional<Picks> make_picks(const AxisTable& table, int pixel_bytes, int row_bytes) {
    constexpr int kBlock = sizeof(BlockTable);
    Picks picks{.bytes = table.size() * pixel_bytes};
    std::vector<int> sources;
    sources.reserve(picks.bytes);
    for (const int first : table.firsts) {
        for (int byte = 0; byte < pixel_bytes; ++byte) sources.push_back(first * pixel_bytes + byte);
    }
    const int blocks = picks.bytes < kBlock ? 0 : divide_up(picks.bytes, kBlock);
    const auto sources_of = [&](int block) {
        return std::span(sources).subspan(std::min(block * kBlock, picks.bytes - kBlock), kBlock);
    };
    for (int block = 0; block < blocks; ++block) {
        const auto [lowest, highest] = std::ranges::minmax(sources_of(block));
        picks.windows = std::max(picks.windows, (highest - lowest) / kBlock + 1);
        picks.starts.push_back(lowest);
    }
    if (blocks == 0 || picks.windows > Picks::kMostWindows || picks.windows * kBlock > row_bytes) return std::nullopt;
    BlockTable none{};
    none.fill(kNoByte);
    picks.tables.assign(static_cast<size_t>(blocks) * picks.windows, none);
    for (int block = 0; block < blocks; ++block) {
        const int start = picks.starts[block] = std::min(picks.starts[block], row_bytes - picks.windows * kBlock);
        for (int at = 0; at < kBlock; ++at) {
            const int place = sources_of(block)[at] - start;
            picks.tables[block * picks.windows + place / kBlock][at] = static_cast<uint8_t>(place % kBlock);
        }
    }
    return picks;
}

void add_unpackers(const Format& format, const Resampling& resampling, const Target& target, Group& group) {
    const auto source_plane = [&](int plane) { return format.components[resampling.planes[plane].component].plane; };
    std::ranges::stable_sort(group.planes, {}, source_plane);
    std::vector<ResampledPlane> together;
    for (size_t at = 0; at < group.planes.size(); ++at) {
        together.push_back(resampling.planes[group.planes[at]]);
        if (at + 1 < group.planes.size() && source_plane(group.planes[at + 1]) == source_plane(group.planes[at]))
            continue;
        group.unpackers.emplace_back(format, together, resampling.method, target);
        together.clear();
    }
    const auto is_alpha = [&](int plane) { return resampling.planes[plane].component == kAlpha; };
    group.weighted = std::ranges::any_of(group.planes, [&](int plane) { return resampling.planes[plane].weighted; });
    if (!group.weighted || std::ranges::any_of(group.planes, is_alpha)) return;
    const auto alpha = std::ranges::find(resampling.planes, kAlpha, &ResampledPlane::component);
    group.alpha.emplace(format, std::span(alpha, 1), resampling.method, target);
}

ResultPlace place_of(const Format& format, const Resampling& resampling, const ResampledPlane& plane, bool is_whole,
                     int buffer) {
    const int depth = resampling.format->components[plane.component].depth;
    const int bytes = resampling.method == Method::fixed && !makes_bytes(resampling, plane) ? 2 : planar_bytes(depth);
    ResultPlace place{buffer, {.block_bytes = bytes, .word_bytes = bytes}, {.depth = depth, .block_samples = 1}};
    if (is_whole) {
        place.component = format.components[plane.component];
        place.plane = format.planes[place.component.plane];
    }
    place.plane.block_pixels = place.component.step_x = plane.step_x;
    place.plane.row_pixels = place.component.step_y = plane.step_y;
    return place;
}

}  // namespace

Groups make_groups(const Side& source, const Resampling& resampling, const Target& target) {
    const Format& format = *source.format;
    const auto readable = [&](const ResampledPlane& plane) { return is_readable(source, resampling, plane); };
    Groups all;
    for (int index = 0; index < std::ssize(resampling.planes); ++index) {
        const ResampledPlane& plane = resampling.planes[index];
        const auto takes = [&](const Group& group) {
            const ResampledPlane& first = resampling.planes[group.planes[0]];
            if (first.tables != plane.tables || readable(first) != readable(plane)) return false;
            // Weighted colours share their divisor.
            return format.components[first.component].plane == format.components[plane.component].plane ||
                   first.weighted || plane.weighted;
        };
        const auto found = std::ranges::find_if(all.groups, takes);
        (found == all.groups.end() ? all.groups.emplace_back() : *found).planes.push_back(index);
    }
    all.results.resize(resampling.planes.size());
    for (Group& group : all.groups) {
        const ResampledPlane& first = resampling.planes[group.planes[0]];
        if (!readable(first)) add_unpackers(format, resampling, target, group);
        if (resampling.method != Method::move && readable(first)) {
            group.lane_bytes = filtered_lane_bytes(source, first.component);
            group.lanes = format.planes[format.components[first.component].plane].block_bytes / group.lane_bytes;
        }
        group.halving = find_halving(source, resampling, group, target);
        if (resampling.method == Method::fixed && !group.halving)
            group.paired = pair_up(resampling.table(first, kAcross), group.lanes, target);
        const bool moves_pixels = resampling.method == Method::move && readable(first);
        const bool is_whole = group.keeps_layout = moves_pixels || group.halving;
        if (moves_pixels && !resampling.transposes) {
            const Plane& stored = format.planes[format.components[first.component].plane];
            group.picks =
                make_picks(resampling.table(first, kAcross), stored.block_bytes, stored.row_bytes(source.width));
        }
        for (const int plane : group.planes)
            all.results[plane] = place_of(format, resampling, resampling.planes[plane], is_whole,
                                          is_whole ? all.buffers : all.buffers++);
        if (is_whole) ++all.buffers;
    }
    return all;
}

}  // namespace pixmill::cpu
