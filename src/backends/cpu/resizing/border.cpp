#include "backends/cpu/resizing/border.hpp"

#include <algorithm>
#include <cstring>

#include "backends/cpu/packing.hpp"

namespace pixmill::cpu {
namespace {

using Block = std::array<uint8_t, kMaxBlockBytes>;

// Sets value(component, sample) in each slot of a block.
template <class Value>
Block make_block(const Format& format, int plane_index, int block, Block bytes, const Value& value) {
    for (int index = 0; index < kComponents; ++index) {
        const Component& component = format.components[index];
        for (int slot = 0; component.plane == plane_index && slot < component.block_samples; ++slot) {
            set_sample(format, index, slot, value(index, block * component.block_samples + slot), bytes);
        }
    }
    return bytes;
}

}  // namespace

Border::Border(const Side& destination, const std::array<uint32_t, kComponents>& codes) : side_(destination) {
    const Format& format = *destination.format;
    const auto code = [&](int component, int sample) {
        return sample < format.components[component].columns(side_.width) ? codes[component] : 0;
    };
    for (int index = 0; index < format.plane_count; ++index) {
        const Plane& plane = format.planes[index];
        const int last = plane.blocks(side_.width) - 1;
        const Block usual = make_block(format, index, 0, plane.filler, code);
        const Block at_end = make_block(format, index, last, plane.filler, code);
        rows_[index].resize(plane.row_bytes(side_.width));
        for (int block = 0; block <= last; ++block)
            std::memcpy(&rows_[index][static_cast<size_t>(block) * plane.block_bytes],
                        (block == last ? at_end : usual).data(), plane.block_bytes);
    }
}

void Border::write(const Regions& picture, const FrameView& destination, RowRange rows) const {
    for (int plane = 0; plane < side_.format->plane_count; ++plane)
        write_plane(plane, picture, destination[plane], plane_rows(side_.format->planes[plane], rows));
}

void Border::write_plane(int plane, const Regions& picture, const PlaneView& view, RowRange rows) const {
    const Format& format = *side_.format;
    const ptrdiff_t block_bytes = format.planes[plane].block_bytes;
    const std::vector<std::byte>& border = rows_[plane];
    // In blocks: those with any sample of the picture, and those with no other.
    Region outer;
    Region inner{0, 0, INT32_MAX, INT32_MAX};
    for (int index = 0; index < kComponents; ++index) {
        const Component& component = format.components[index];
        if (!component.present() || component.plane != plane) continue;
        const auto [left, top, right, bottom] = picture[index];
        outer = joined(outer, samples_of(picture[index], component.block_samples, 1));
        inner = intersection(inner,
                             {divide_up(left, component.block_samples), top, right / component.block_samples, bottom});
    }
    const ptrdiff_t start = outer.left * block_bytes;
    const ptrdiff_t end = outer.right * block_bytes;
    for (int row = rows.first; row < rows.end; ++row) {
        const bool has_picture = row >= outer.top && row < outer.bottom;
        if (start != 0 || !has_picture) std::memcpy(view.row(row), border.data(), has_picture ? start : border.size());
        if (has_picture && end != std::ssize(border))
            std::memcpy(view.row(row) + end, &border[end], border.size() - end);
    }
    for (int block = outer.left; block < outer.right; ++block) {
        if (block == inner.left && !inner.empty()) block = inner.right;
        if (block == outer.right) break;
        const Block mask = make_block(format, plane, block, {}, [&](int component, int sample) {
            return picture[component].holds(sample, outer.top) ? 0 : UINT32_MAX;
        });
        for (int row = std::max(rows.first, outer.top); row < std::min(rows.end, outer.bottom); ++row) {
            for (ptrdiff_t at = 0; at < block_bytes; ++at) {
                std::byte& byte = view.row(row)[block * block_bytes + at];
                byte = (byte & ~std::byte{mask[at]}) | (border[block * block_bytes + at] & std::byte{mask[at]});
            }
        }
    }
}

}  // namespace pixmill::cpu
