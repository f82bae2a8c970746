#include "plan/plan.hpp"

#include <algorithm>
#include <limits>

namespace pixmill {

bool Plan::is_repack() const {
    return !is_fill() && std::all_of(channels.begin(), channels.end(), [](const Channel& channel) {
        return channel.arithmetic == Arithmetic::constant ||
               (channel.arithmetic == Arithmetic::move && !channel.clamps);
    });
}

std::string Plan::why_not_in_place() const {
    if (is_fill()) return "a fill has no source";
    const Format& from = *source.format;
    const Format& to = *destination.format;
    const auto same_blocks = [](const Plane& a, const Plane& b) {
        return a.block_pixels == b.block_pixels && a.block_bytes == b.block_bytes && a.row_pixels == b.row_pixels;
    };
    if (!std::equal(from.planes.begin(), from.planes.end(), to.planes.begin(), same_blocks)) {
        return "the formats' planes or block sizes differ";
    }
    if (flips != (from.bottom_up != to.bottom_up)) return "the rows change places";
    if (std::any_of(inputs.begin(), inputs.end(), [](const Input& input) { return input.resamples(); })) {
        return "chroma is resampled";
    }
    return {};
}

RowRange source_rows(const Plan& plan, int plane, RowRange rows) {
    RowRange needed{std::numeric_limits<int>::max(), 0};
    for (int index = 0; index < kComponents; ++index) {
        const Component& made = plan.destination.format->components[index];
        for (const Term& term : plan.channels[index].terms) {
            const Input& input = plan.inputs[term.input];
            const Component& read = plan.source.format->components[input.component];
            if (read.plane != plane) continue;
            for (int row = made.rows(rows.first); row < made.rows(rows.end); ++row) {
                for (const Tap& tap : input.down.taps(row)) {
                    const int source_row = input.down.source_index(row, tap, read.rows(plan.source.height));
                    needed = {std::min(needed.first, source_row), std::max(needed.end, source_row + 1)};
                }
            }
        }
    }
    return needed.end == 0 ? RowRange{} : needed;
}

}  // namespace pixmill
