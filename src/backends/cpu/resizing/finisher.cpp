#include "backends/cpu/resizing/finisher.hpp"

#include <algorithm>

#include "backends/cpu/builder.hpp"
#include "backends/cpu/chain.hpp"
#include "format/planar.hpp"

namespace pixmill::cpu {
namespace {

constexpr unsigned kAllChannels = (1U << kComponents) - 1;

unsigned subsampled_channels(const Format& format) { return format.subsampled() ? 0b0110 : 0; }

unsigned planes_of(const Format& format, unsigned channels) {
    unsigned planes = 0;
    for (int index = 0; index < kComponents; ++index) {
        if (format.components[index].present() && (channels >> index & 1) != 0)
            planes |= 1U << format.components[index].plane;
    }
    return planes;
}

bool repeats_a_component(const Stage& stage) {
    return std::ranges::any_of(stage.inputs, [&](const Input& input) {
        return std::ranges::count(stage.inputs, input.component, &Input::component) > 1;
    });
}

// So that its row `top` is the first that exists.
PlaneView view_of(ScratchRows rows, int top) { return {reinterpret_cast<std::byte*>(rows.row(-top)), rows.stride}; }

}  // namespace

Finisher::Finisher(const Stage& stage, Region cells, const Groups& groups, const Target& target)
    : runner_(find_runner(target)) {
    Stage whole = stage_within(stage, cells);
    if (!repeats_a_component(stage)) {
        Part& only = parts_.emplace_back();
        only.programs = make_programs(stage_for(whole, kAllChannels, groups, only), target);
        return;
    }
    const Format& to = *stage.destination.format;
    const std::array by_grid{kAllChannels & ~subsampled_channels(to), subsampled_channels(to)};
    if ((planes_of(to, by_grid[0]) & planes_of(to, by_grid[1])) != 0) {
        Format& planar = formats_.emplace_back(empty_format(to.model, to.sample));
        Stage packing{whole.destination, whole.destination, {}, {}};
        for (int index = 0; index < kComponents; ++index) {
            const Component& component = to.components[index];
            if (!component.present()) continue;
            add_plane(planar, index, component.depth, component.step_x, component.step_y);
            packing.channels[index] = {.arithmetic = Arithmetic::move,
                                       .terms = {{static_cast<int>(packing.inputs.size())}}};
            packing.inputs.push_back({.component = index, .across = {}, .down = {}});
        }
        whole.destination.format = packing.source.format = &planar;
        between_ = whole.destination;
        packing_ = make_programs(packing, target);
    }
    for (const unsigned channels : by_grid) {
        Part& part = parts_.emplace_back();
        part.programs = {make_program(stage_for(whole, channels, groups, part),
                                      planes_of(*whole.destination.format, channels), target)};
    }
}

Stage Finisher::stage_for(const Stage& whole, unsigned channels, const Groups& groups, Part& part) {
    Stage stage = whole;
    Format& format = formats_.emplace_back(empty_format(whole.source.format->model, whole.source.format->sample));
    part.source = stage.source.format = &format;
    for (int index = 0; index < kComponents; ++index) {
        if ((channels >> index & 1) == 0) stage.channels[index] = {};
    }
    // In the order of the components, as the fused kernels expect of planes.
    for (int component = 0; component < kComponents; ++component) {
        for (const Channel& channel : stage.channels) {
            for (const Term& term : channel.terms) {
                if (stage.inputs[term.input].component != component) continue;
                const ResultPlace& place = groups.results[term.input];
                format.components[component] = place.component;
                format.components[component].plane = find_or_add(part.buffers, place.buffer);
                format.planes[format.components[component].plane] = place.plane;
            }
        }
    }
    format.plane_count = static_cast<int>(part.buffers.size());
    if (format.plane_count == 0) stage.source.format = nullptr;
    return stage;
}

std::optional<int> Finisher::bypass(int buffer) {
    if (parts_.size() != 1) return std::nullopt;
    Part& part = parts_.front();
    const auto reads = [&](const Program& program) {
        return std::ranges::any_of(program.sources,
                                   [&](const SourceRow& row) { return part.buffers[row.plane] == buffer; });
    };
    const auto found = std::ranges::find_if(part.programs, reads);
    if (found == part.programs.end() || found->steps.size() != 1 || std::string_view(found->steps[0].name) != "copy")
        return std::nullopt;
    const int plane = found->destinations[0].plane;
    part.programs.erase(found);
    return plane;
}

FrameView Finisher::take_scratch(int rows, Scratch& scratch) const {
    FrameView view{};
    for (int plane = 0; between_.format != nullptr && plane < between_.format->plane_count; ++plane)
        view[plane] = view_of(scratch.rows(rows, between_.format->planes[plane].row_bytes(between_.width)), 0);
    return view;
}

void Finisher::run(std::span<const ScratchRows> buffers, int top, const FrameView& scratch,
                   const FrameView& destination, RowRange rows, Stores stores) const {
    FrameView between = scratch;
    for (int plane = 0; between_.format != nullptr && plane < between_.format->plane_count; ++plane)
        between[plane].data = between[plane].row(-between_.format->planes[plane].rows(rows.first));
    for (const Part& part : parts_) {
        FrameView source{};
        for (size_t plane = 0; plane < part.buffers.size(); ++plane)
            source[plane] = view_of(buffers[part.buffers[plane]], part.source->planes[plane].rows(top));
        for (const Program& program : part.programs)
            runner_(program, source, packing_.empty() ? destination : between, rows,
                    packing_.empty() ? stores : Stores::direct);
    }
    for (const Program& program : packing_) runner_(program, between, destination, rows, stores);
}

std::vector<const Program*> Finisher::programs() const {
    std::vector<const Program*> all;
    for (const Part& part : parts_) {
        for (const Program& program : part.programs) all.push_back(&program);
    }
    for (const Program& program : packing_) all.push_back(&program);
    return all;
}

}  // namespace pixmill::cpu
