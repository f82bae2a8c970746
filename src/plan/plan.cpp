#include "plan/plan.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace pixmill {
namespace {

// The first and the end of the source samples, of `count`, that destination samples `first` to `end` read.
std::pair<int, int> reach(const Filter& filter, int first, int end, int count) {
    std::pair needed{std::numeric_limits<int>::max(), 0};
    const auto add = [&](int index) {
        for (const Tap& tap : filter.taps(index)) {
            const int source = filter.source_index(index, tap, count);
            needed = {std::min(needed.first, source), std::max(needed.second, source + 1)};
        }
    };
    // Taps advance from one period to the next, so the first period and the last hold both extremes.
    for (int phase = 0; phase < std::min(filter.period(), end - first); ++phase) {
        add(first + phase);
        add(end - 1 - phase);
    }
    return needed;
}

Region joined(Region a, Region b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

Regions stage_source_regions(const Stage& stage, const Regions& made) {
    Regions needed{};
    for (int index = 0; index < kComponents; ++index) {
        const Region& region = made[index];
        if (region.empty()) continue;
        for (const Term& term : stage.channels[index].terms) {
            const Input& input = stage.inputs[term.input];
            const Component& read = stage.source.format->components[input.component];
            const auto [left, right] = reach(input.across, region.left, region.right, read.columns(stage.source.width));
            const auto [top, bottom] = reach(input.down, region.top, region.bottom, read.rows(stage.source.height));
            needed[input.component] = joined(needed[input.component], {left, top, right, bottom});
        }
    }
    return needed;
}

}  // namespace

bool Stage::is_repack() const {
    return !is_fill() && std::ranges::all_of(channels, [](const Channel& channel) {
        return channel.arithmetic == Arithmetic::constant ||
               (channel.arithmetic == Arithmetic::move && !channel.clamps);
    });
}

bool Plan::is_repack() const { return std::ranges::all_of(stages, &Stage::is_repack); }

bool have_same_blocks(const Format& a, const Format& b) {
    return std::ranges::equal(a.planes, b.planes, [](const Plane& x, const Plane& y) {
        return x.block_pixels == y.block_pixels && x.block_bytes == y.block_bytes && x.row_pixels == y.row_pixels;
    });
}

std::string Plan::why_not_in_place() const {
    if (is_fill()) return "a fill has no source";
    const Format& from = *source.format;
    const Format& to = *destination.format;
    if (!have_same_blocks(from, to)) return "the formats' planes or block sizes differ";
    if (flips != (from.bottom_up != to.bottom_up)) return "the rows change places";
    for (const Stage& stage : stages) {
        if (std::ranges::any_of(stage.inputs, &Input::resamples)) return "chroma is resampled";
    }
    return {};
}

Regions regions_of(const Format& format, Region pixels) {
    Regions regions{};
    for (int index = 0; index < kComponents && !pixels.empty(); ++index) {
        const Component& component = format.components[index];
        if (!component.present()) continue;
        regions[index] = {pixels.left / component.step_x, pixels.top / component.step_y,
                          component.columns(pixels.right), component.rows(pixels.bottom)};
    }
    return regions;
}

Regions source_regions(std::span<const Stage> stages, Regions made) {
    for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) made = stage_source_regions(*stage, made);
    return made;
}

RowRange source_rows(const Plan& plan, int plane, RowRange rows) {
    const Region pixels{0, rows.first, plan.destination.width, rows.end};
    const Regions needed = source_regions(plan.stages, regions_of(*plan.destination.format, pixels));
    Region in_plane;
    for (int index = 0; index < kComponents; ++index) {
        if (needed[index].empty() || plan.source.format->components[index].plane != plane) continue;
        in_plane = joined(in_plane, needed[index]);
    }
    return in_plane.rows();
}

}  // namespace pixmill
