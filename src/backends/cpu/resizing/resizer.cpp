#include "backends/cpu/resizing/resizer.hpp"

#include <algorithm>
#include <tuple>
#include <variant>

#include "backends/cpu/resizing/filterer.hpp"
#include "backends/cpu/resizing/halver.hpp"
#include "backends/cpu/resizing/mover.hpp"

namespace pixmill::cpu {
namespace {

const Resampling& resampling_of(const Plan& plan) { return *plan.resampling; }

Region cells_of(const Plan& plan) {
    const Side& side = plan.destination;
    const Region all{0, 0, side.width, side.height};
    const int across = side.format->cell_pixels();
    const int down = side.format->step_y();
    const Region cells = samples_of(plan.boxes ? all : resampling_of(plan).picture[0], across, down);
    return intersection({cells.left * across, cells.top * down, cells.right * across, cells.bottom * down}, all);
}

int strip_rows_of(const Plan& plan, const Target& target) {
    const Resampling& resampling = resampling_of(plan);
    const int step = plan.stages.front().destination.format->step_y();
    if (!resampling.transposes) return target.vector_bytes / 2 * step;

    // A strip is then a run of the source's columns, and should be whole cache lines there. Each strip repeats the pass
    // down, so where that reads far more rows than it makes, and columns are enlarged, strips are higher still.
    int64_t factor = 1;
    if (const auto& [window, picture] = std::tie(plan.geometry.window, plan.geometry.picture); !plan.boxes) {
        factor = std::min(picture[kDown].length * kWindowUnit / window[kAcross].length,
                          window[kDown].length / kWindowUnit / picture[kAcross].length);
    }
    return kLineBytes * step *
           static_cast<int>(std::clamp<int64_t>(factor, 1, divide_up(plan.destination.height, kLineBytes * step)));
}

}  // namespace

Resizer::Resizer(const Plan& plan, const Target& target)
    : plan_(plan),
      target_(target),
      kernels_(find_resize_kernels(target)),
      cells_(cells_of(plan)),
      resampled_rows_(strip_rows_of(plan, target)),
      strip_rows_(resampled_rows_),
      groups_(make_groups(plan.source, resampling_of(plan), target)),
      finisher_(plan.stages.front(), cells_, groups_, target) {
    if (plan.has_border()) border_.emplace(plan.destination, resampling_of(plan).border);
    if (plan.stages.size() > 1) {
        chain_.emplace(plan, cells_, target);
        const auto [above, below] = margins_of(plan.stages.back(), kDown);
        const int shared = round_up(above + below, plan.destination.format->step_y());
        while (resampled_rows_ < 4 * shared) resampled_rows_ *= 2;
        strip_rows_ = resampled_rows_ - shared;
        return;
    }
    for (const Group& group : groups_.groups) {
        const int buffer = groups_.results[group.planes[0]].buffer;
        if (group.keeps_layout) own_planes_[buffer] = finisher_.bypass(buffer);
    }
}

void Resizer::run(const Resampling& resampling, const FrameView& source, int source_width, const FrameView& destination,
                  RowRange rows, Stores stores, Scratch& scratch) const {
    const ResizeJob job{resampling, *plan_.source.format, source, source_width, kernels_, target_.vector_bytes};
    const Format& to = *plan_.destination.format;
    Region picture;
    for (int index = 0; index < kComponents; ++index) {
        const Region& samples = resampling.picture[index];
        const int step = to.components[index].step_y;
        picture = joined(picture, {samples.left, samples.top * step, samples.right, samples.bottom * step});
    }
    const RowRange made{std::max(rows.first, picture.top / to.step_y() * to.step_y()),
                        std::min(rows.end, round_up(picture.bottom, to.step_y()))};
    if (!picture.empty() && made.first < made.end) run_strips(job, destination, made, stores, scratch);
    if (border_) border_->write(resampling.picture, destination, rows);
}

void Resizer::run_strips(const ResizeJob& job, const FrameView& destination, RowRange rows, Stores stores,
                         Scratch& scratch) const {
    const Resampling& resampling = job.resampling;
    const int width = cells_.right - cells_.left;
    const auto take_buffer = [&](const Plane& plane) {
        return scratch.rows(plane.rows(resampled_rows_) + target_.vector_bytes / 2, plane.row_bytes(width));
    };
    std::array<ScratchRows, kMostPlanes> buffers{};
    for (const ResultPlace& place : groups_.results) {
        if (buffers[place.buffer].data == nullptr) buffers[place.buffer] = take_buffer(place.plane);
    }
    const ScratchRows divisors =
        std::ranges::any_of(groups_.groups, &Group::weighted) ? take_buffer({1, sizeof(float)}) : ScratchRows{};
    const FrameView between = finisher_.take_scratch(resampled_rows_, scratch);
    std::array<std::optional<std::variant<Filterer, Halver, Mover>>, kMostPlanes> makers;
    for (size_t index = 0; index < groups_.groups.size(); ++index) {
        const Group& group = groups_.groups[index];
        const ResampledPlane& plane = resampling.planes[group.planes[0]];
        // A box may have no sample on one of the grids.
        if (resampling.table(plane, kAcross).size() == 0 || resampling.table(plane, kDown).size() == 0) continue;
        if (resampling.method == Method::move) {
            makers[index].emplace(std::in_place_type<Mover>, job, group, scratch);
        } else if (group.halving) {
            makers[index].emplace(std::in_place_type<Halver>, job, group);
        } else {
            makers[index].emplace(std::in_place_type<Filterer>, job, group, scratch);
        }
    }

    const FrameView cells = view_from(*plan_.destination.format, destination, cells_.left, cells_.top);
    const auto [left, picture_top, right, bottom] = resampling.picture[0];
    const Region picture{left - cells_.left, picture_top - cells_.top, right - cells_.left, bottom - cells_.top};
    for (int top = rows.first; top < rows.end; top += strip_rows_) {
        const RowRange written{top - cells_.top, std::min(top + strip_rows_, rows.end) - cells_.top};
        const RowRange read = chain_ ? chain_->first_rows(written) : written;
        const Region strip{cells_.left, cells_.top + read.first, cells_.right, cells_.top + read.end};
        for (size_t index = 0; index < groups_.groups.size(); ++index) {
            const Group& group = groups_.groups[index];
            const ResampledPlane& plane = resampling.planes[group.planes[0]];
            const Region wanted = samples_of(strip, plane.step_x, plane.step_y);
            const Region entries = resampling.entries(plane, wanted);
            if (entries.empty() || !makers[index]) continue;
            const Region made = resampling.samples(plane, entries);
            Outputs outputs{};
            for (size_t at = 0; at < group.planes.size(); ++at) {
                const ResultPlace& place = groups_.results[group.planes[at]];
                ScratchRows buffer = buffers[place.buffer];
                if (const std::optional<int>& own = own_planes_[place.buffer]) {
                    const int row = (top - cells_.top) / plane.step_y;
                    buffer = {reinterpret_cast<uint8_t*>(cells[*own].row(row)), cells[*own].stride};
                }
                outputs[at] = {
                    buffer.row(made.top - wanted.top) + ptrdiff_t{made.left - wanted.left} * place.plane.block_bytes,
                    buffer.stride};
            }
            outputs[group.planes.size()] = divisors;
            std::visit([&](auto& maker) { maker.run(entries, outputs); }, *makers[index]);
        }
        const auto finish = [&](const FrameView& to, RowRange made) {
            finisher_.run(buffers, read.first, between, to, made, chain_ ? Stores::direct : stores);
        };
        chain_ ? chain_->run(std::cref(finish), picture, cells, written, stores, scratch) : finish(cells, written);
    }
}

}  // namespace pixmill::cpu
