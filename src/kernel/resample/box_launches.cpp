#include "kernel/resample/box_launches.hpp"

#include <algorithm>
#include <cstring>

namespace pixmill::kernel {
namespace {

// The least that a GPU allows along a grid's third dimension.
constexpr size_t kMostLaunchedBoxes = 65535;

template <class Item>
void put(Arguments& arguments, size_t position, const Item& item) {
    std::memcpy(arguments.data() + position, &item, sizeof(item));
}

}  // namespace

bool fits(const Plan& plan, const Tile& tile, const BoxJob& job) {
    if (!fits(tile, {}, job.destination(0)) || (job.box_count > 1 && !fits(tile, {}, job.destination(1)))) return false;
    const Format& format = *plan.source.format;
    for (size_t index = 0; index < job.source_count; ++index) {
        const BoxSource source = job.source(index);
        if (!fits(tile, source.view, {})) return false;
        for (int plane = 0; plane < format.plane_count; ++plane) {
            if (format.planes[plane].row_bytes(source.width) % tile.source[plane].unit != 0) return false;
        }
    }
    return true;
}

std::optional<GridSize> BoxLaunches::next(Arguments& arguments) {
    if (first_box_ == job_.box_count) return std::nullopt;
    const BoxLayout& layout = program_.box_layout();
    program_.set_constants(arguments);
    program_.set_planes(arguments, 0, source_planes(plan_), job_.destination(first_box_), *plan_.destination.format);
    if (layout.has_list()) {
        const auto list = layout.on_device ? reinterpret_cast<uintptr_t>(job_.boxes + first_box_) : 0;
        program_.set_binding(arguments, 0, extra_binding(plan_),
                             {list, job_.box_count > 1 ? job_.destination_step : 0});
    }
    const size_t boxes = layout.on_device ? add_device_boxes(arguments) : add_host_boxes(arguments);
    if (first_frame_ == 0) first_box_ += boxes;
    GridSize grid = program_.grid({0, plan_.destination.height});
    grid.z = static_cast<int>(boxes);
    return grid;
}

void BoxLaunches::set_source(Arguments& arguments, int slot, size_t frame) const {
    const BoxSource source = job_.source(frame);
    program_.set_planes(arguments, slot, 0, source.view, *plan_.source.format);
    put(arguments, program_.box_layout().sizes() + slot * kWordBytes,
        static_cast<uint32_t>(source.width) | static_cast<uint32_t>(source.height) << 16);
}

// Each box gets its frame's place among the arguments instead of its index.
size_t BoxLaunches::add_host_boxes(Arguments& arguments) const {
    const BoxLayout& layout = program_.box_layout();
    std::array<int32_t, kMostArgumentBytes / kBindingBytes> frames{};
    int used = 0;
    size_t count = 0;
    for (; count < std::min<size_t>(layout.boxes, job_.box_count - first_box_); ++count) {
        pixmill_box box = job_.boxes[first_box_ + count];
        if (box.frame >= 0 && static_cast<size_t>(box.frame) < job_.source_count) {
            const auto slot =
                static_cast<int>(std::find(frames.data(), frames.data() + used, box.frame) - frames.data());
            if (slot == layout.frames) break;
            if (slot == used) set_source(arguments, slot, frames[used++] = box.frame);
            box.frame = slot;
        } else {
            box.frame = -1;
        }
        put(arguments, count * sizeof(box), box);
    }
    return count;
}

size_t BoxLaunches::add_device_boxes(Arguments& arguments) {
    const size_t frames = std::min<size_t>(job_.source_count, INT32_MAX);
    const size_t end = std::min(first_frame_ + program_.box_layout().frames, frames);
    for (size_t frame = first_frame_; frame < end; ++frame)
        set_source(arguments, static_cast<int>(frame - first_frame_), frame);
    put(arguments, 0, DeviceBoxArguments{static_cast<int32_t>(first_frame_), static_cast<int32_t>(frames)});
    first_frame_ = end == frames ? 0 : end;
    return std::min(job_.box_count - first_box_, kMostLaunchedBoxes);
}

}  // namespace pixmill::kernel
