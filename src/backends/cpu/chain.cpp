#include "backends/cpu/chain.hpp"

#include <algorithm>

#include "backends/cpu/kernels.hpp"
#include "frame/packing.hpp"

namespace pixmill::cpu {
namespace {

// Of one strip between two stages: a share of the second-level cache.
constexpr int64_t kStripBytes = 192 << 10;
// Whole chroma rows of both fields, and few enough repeats of the rows that neighbouring strips share.
constexpr int kStripRowMultiple = 8;

// A view in which only `rows` exist.
FrameView strip_view(Side side, RowRange rows, Scratch& scratch) {
    side.height = rows.end - rows.first;
    const Packing packing(side);
    FrameView view = packing.view(reinterpret_cast<std::byte*>(scratch.bytes(packing.bytes())));
    for (int plane = 0; plane < packing.planes(); ++plane)
        view[plane].data = view[plane].row(-side.format->planes[plane].rows(rows.first));
    return view;
}

}  // namespace

Chain::Chain(const Plan& plan, const Target& target) : plan_(plan), runner_(find_runner(target)) {
    int64_t widest = 1;
    for (const Stage& stage : plan.stages) {
        programs_.push_back(make_programs(stage, target));
        if (&stage != &plan.stages.back())
            widest = std::max(widest, Packing(stage.destination).bytes() / stage.destination.height);
    }
    strip_rows_ = round_up(static_cast<int>(divide_up(kStripBytes, widest)), kStripRowMultiple);
}

void Chain::run_stage(size_t index, const FrameView& source, const FrameView& destination, RowRange rows,
                      Stores stores) const {
    for (const Program& program : programs_[index]) runner_(program, source, destination, rows, stores);
}

RowRange Chain::rows_needed(size_t index, RowRange rows) const {
    const Side& side = plan_.stages[index].destination;
    const Regions made = regions_of(*plan_.destination.format, {0, rows.first, plan_.destination.width, rows.end});
    const Regions needed = source_regions(std::span(plan_.stages).subspan(index + 1), made);
    RowRange all{side.height, 0};
    for (int component = 0; component < kComponents; ++component) {
        if (needed[component].empty()) continue;
        const int step = side.format->components[component].step_y;
        all = {std::min(all.first, needed[component].top * step), std::max(all.end, needed[component].bottom * step)};
    }
    const int step = side.format->step_y();
    return all.end == 0 ? RowRange{}
                        : RowRange{all.first / step * step, std::min(round_up(all.end, step), side.height)};
}

void Chain::run(const FrameView& source, const FrameView& destination, RowRange rows, Stores stores,
                Scratch& scratch) const {
    const size_t last = programs_.size() - 1;
    if (last == 0) return run_stage(0, source, destination, rows, stores);
    for (int first = rows.first; first < rows.end; first += strip_rows_) {
        const RowRange strip{first, std::min(first + strip_rows_, rows.end)};
        FrameView read = source;
        scratch.restart();
        for (size_t index = 0; index < last; ++index) {
            const RowRange needed = rows_needed(index, strip);
            const FrameView written = strip_view(plan_.stages[index].destination, needed, scratch);
            run_stage(index, read, written, needed, Stores::direct);
            read = written;
        }
        run_stage(last, read, destination, strip, stores);
    }
}

}  // namespace pixmill::cpu
