#include "backends/cpu/chain.hpp"

#include <algorithm>
#include <cstring>

#include "backends/cpu/kernels.hpp"
#include "frame/packing.hpp"

namespace pixmill::cpu {
namespace {

// Of one strip between two stages: a share of the second-level cache.
constexpr int64_t kStripBytes = 160 << 10;
// Whole chroma rows of both fields, and few enough repeats of the rows that neighbouring strips share.
constexpr int kStripRowMultiple = 8;

// Planes that lie a multiple of 4 KiB apart would make loads from one wait for stores to another.
constexpr int64_t kPlaneGap = 17 * int64_t{kLineBytes};

// Its rows are whole vectors, with no gaps between them.
FrameView strip_view(const Side& side, RowRange rows, Scratch& scratch) {
    const Packing packing(side, rows, kMaxVectorBytes);
    FrameView view =
        packing.view(reinterpret_cast<std::byte*>(scratch.bytes(packing.bytes() + kMaxPlanes * kPlaneGap)));
    for (int plane = 0; plane < packing.planes(); ++plane) view[plane].data += plane * kPlaneGap;
    return view;
}

// Through the padding of the rows too.
void repeat_edges(const PlaneView& floats, RowRange rows, Region picture) {
    const auto floats_of = [&](int row) { return reinterpret_cast<float*>(floats.row(row)); };
    for (int row = std::max(rows.first, picture.top); row < std::min(rows.end, picture.bottom); ++row) {
        float* const values = floats_of(row);
        std::fill(values, values + picture.left, values[picture.left]);
        std::fill(values + picture.right, floats_of(row + 1), values[picture.right - 1]);
    }
    for (int row = rows.first; row < rows.end; ++row) {
        const int nearest = std::clamp(row, picture.top, picture.bottom - 1);
        if (nearest != row) std::memcpy(floats.row(row), floats.row(nearest), floats.stride);
    }
}

}  // namespace

Stage stage_within(Stage stage, Region cells) {
    stage.source.width = stage.destination.width = cells.right - cells.left;
    stage.source.height = stage.destination.height = cells.bottom - cells.top;
    stage.dither_origin = {stage.dither_origin[0] + cells.left, stage.dither_origin[1] + cells.top};
    return stage;
}

Chain::Chain(const Plan& plan, Region cells, const Target& target)
    : plan_(plan),
      stages_(plan.stages),
      runner_(find_runner(target)),
      step_runner_(find_step_runner(target)),
      passes_(make_passes(plan.pixel_steps)) {
    int64_t widest = 1;
    for (Stage& stage : stages_) {
        if (plan.resampling) stage = stage_within(stage, cells);
        const bool is_the_callers = plan.resampling && programs_.empty();
        programs_.push_back(is_the_callers ? std::vector<Program>{} : make_programs(stage, target));
        if (&stage != &stages_.back())
            widest = std::max(widest, Packing(stage.destination).bytes() / stage.destination.height);
    }
    strip_rows_ = round_up(static_cast<int>(divide_up(kStripBytes, widest)), kStripRowMultiple);
}

void Chain::run_stage(size_t index, const FrameView& source, const FrameView& destination, RowRange rows,
                      Stores stores) const {
    for (const Program& program : programs_[index]) runner_(program, source, destination, rows, stores);
}

void Chain::run_steps(const FrameView& strip, RowRange rows, Region picture, Lookahead& ahead) const {
    if (plan_.pixel_steps.empty() && !plan_.resampling) return;
    FloatPlanes planes{};
    for (int plane = 0; plane < stages_.front().destination.format->plane_count; ++plane) {
        repeat_edges(strip[plane], rows, picture);
        planes[plane] = reinterpret_cast<float*>(strip[plane].row(rows.first));
    }
    step_runner_(passes_, planes, (rows.end - rows.first) * strip[0].stride / ptrdiff_t{sizeof(float)}, ahead);
}

void Chain::run(const FrameView& source, const FrameView& destination, RowRange rows, Stores stores,
                Scratch& scratch) const {
    if (stages_.size() == 1) return run_stage(0, source, destination, rows, stores);
    const auto first = [&](const FrameView& to, RowRange made) { run_stage(0, source, to, made, Stores::direct); };
    run(std::cref(first), {0, 0, plan_.destination.width, plan_.destination.height}, destination, rows, stores, scratch,
        &source);
}

void Chain::run(const FirstStage& first, Region picture, const FrameView& destination, RowRange rows, Stores stores,
                Scratch& scratch, const FrameView* source) const {
    const size_t last = stages_.size() - 1;
    const size_t taken = scratch.taken();
    for (int top = rows.first; top < rows.end; top += strip_rows_) {
        const RowRange strip{top, std::min(top + strip_rows_, rows.end)};
        FrameView read{};
        for (size_t index = 0; index < last; ++index) {
            const RowRange needed = rows_needed(stages_, index, strip);
            const FrameView written = strip_view(stages_[index].destination, needed, scratch);
            if (index == 0) {
                first(written, needed);
                Lookahead ahead;
                if (stores != Stores::streamed) ahead.add(stages_.back().destination, destination, strip);
                if (source != nullptr && !plan_.is_fill())
                    ahead.add(plan_.source, *source, {strip.end, strip.end + strip_rows_});
                run_steps(written, needed, picture, ahead);
            } else {
                run_stage(index, read, written, needed, Stores::direct);
            }
            read = written;
        }
        run_stage(last, read, destination, strip, stores);
        scratch.release(taken);
    }
}

}  // namespace pixmill::cpu
