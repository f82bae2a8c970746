// The fused step that treats a whole plane as a run of bytes or words.
#include <numeric>

#include "backends/cpu/fusing/fuser.hpp"

namespace pixmill::cpu {
namespace {

// For each lane of a block of the destination's plane, the lane of the source's block that it is made from. Empty
// unless the two blocks have the same shape and every lane has one.
std::vector<int> source_lanes(const Stage& stage, int from_plane, int to_plane, const Resample& settings) {
    const Format& from = *stage.source.format;
    const Format& to = *stage.destination.format;
    const int count = from.planes[from_plane].block_bytes / settings.from_bytes;
    if (to.planes[to_plane].block_bytes != count * settings.to_bytes) return {};
    std::vector<int> lanes(count, kSpareLane);
    for (int index = 0; index < kComponents; ++index) {
        const Component& made = to.components[index];
        const std::vector<Term>& terms = stage.channels[index].terms;
        if (made.plane != to_plane || terms.size() != 1) continue;
        const Component& read = from.components[stage.inputs[terms[0].input].component];
        if (read.plane != from_plane || read.block_samples != made.block_samples) return {};
        for (int slot = 0; slot < made.block_samples; ++slot) {
            lanes[made.bit_offsets[slot] / 8 / settings.to_bytes] = read.bit_offsets[slot] / 8 / settings.from_bytes;
        }
    }
    return index_of(lanes, kSpareLane) == count ? lanes : std::vector<int>{};
}

}  // namespace

std::optional<Samples> Fuser::resample(int channel, int row) {
    if (!quantizers_[channel]) return std::nullopt;
    const Format& from = *stage_.source.format;
    const Format& to = *stage_.destination.format;
    const Input& input = input_of(channel);
    const Component& read = from.components[input.component];
    const Component& made = to.components[channel];
    const Plane& plane = from.planes[read.plane];
    const auto across = across_of(input.across);
    const auto rows = rows_of(input.down, row);
    const int from_bytes = lane_bytes_of(from, input.component);
    if (from_bytes == 0 || made.depth < 8 || !across || across == Across::repeat || !rows) return std::nullopt;
    const int lanes = plane.block_bytes / from_bytes;
    const bool halves = *across >= Across::down_cosited;
    const bool doubles = !halves && across != Across::same;
    if (lanes > (halves ? 1 : doubles ? 2 : kMaxBlockBytes) || (across != Across::same && read.block_samples != 1))
        return std::nullopt;

    Resample settings{from_bytes,
                      made.depth == 8 ? 1 : 2,
                      doubles ? lanes : 1,
                      alignment_of(from, input.component),
                      rows->down,
                      *across,
                      *quantizers_[channel],
                      made.depth > 8 && made.bit_offsets[0] % 16 + made.depth == 16};
    // Bytes are shuffled anyway, so they can leave in the destination's order.
    std::vector<int> order =
        lane_bytes_of(to, channel) == 0 ? std::vector<int>{} : source_lanes(stage_, read.plane, made.plane, settings);
    const bool keeps_order = std::ranges::is_sorted(order);
    const bool is_final = !order.empty() && (keeps_order || (settings.to_bytes == 1 && 16 % lanes == 0));
    if (is_moved(stage_.channels[channel]) && (!is_final || made.depth == 8 || read.depth == 16)) return std::nullopt;
    for (int at = 0; at < 16; ++at) {
        const int byte = is_final && !keeps_order ? at - at % lanes + order[at % lanes] : at;
        const int sample = byte / settings.width;
        settings.order[at] =
            static_cast<uint8_t>(doubles ? sample % 2 * 8 + sample / 2 * settings.width + byte % settings.width : byte);
    }

    const int bytes = (halves ? 2 * iteration_ : doubles ? iteration_ / 2 : iteration_) * from_bytes;
    const auto operand = [&](int source_row) {
        return fused_operand(source_place(input.component, source_row), bytes, *across, plane.block_bytes);
    };
    const Operand near = operand(rows->near);
    const Operand far = operand(rows->far);
    // Bytes that stay bytes need no room for fractions, as a rounding average of bytes filters them exactly.
    const Regroup in_bytes{Storage::byte_pairs, Storage::byte_pairs, rows->down, true, settings.order};
    Step step = keeps_bytes(channel) ? builder_.start("regroup", in_bytes, {near, near, far, far})
                                     : builder_.start("resample", settings, {near, far});
    const int common = std::gcd(bytes, plane.block_bytes);
    step.iteration_pixels = bytes / common * plane.block_pixels;
    step.pixel_iterations = plane.block_bytes / common;
    step.outputs = {fused_operand(0, iteration_ * settings.to_bytes)};
    const Operand stream{.place = builder_.add(std::move(step))};
    if (is_final)
        return Samples{stream, layout_of(to, channel), made.depth, 0, to.planes[made.plane].filler == Plane{}.filler};

    SampleLayout layout{.block_bytes = lanes * settings.to_bytes, .block_samples = read.block_samples};
    for (int slot = 0; slot < read.block_samples; ++slot) {
        layout.bit_offsets[slot] = read.bit_offsets[slot] / 8 / from_bytes * 8 * settings.to_bytes +
                                   (settings.stays_aligned ? 16 - made.depth : 0);
    }
    return Samples{stream, layout, made.depth};
}

}  // namespace pixmill::cpu
