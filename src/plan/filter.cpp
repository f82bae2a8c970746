#include "plan/filter.hpp"

#include <bit>

namespace pixmill {
namespace {

// Positions and widths are in quarters of a pixel, which makes every overlap a whole number.
constexpr int kQuarters = 4;

struct Axis {
    int step;
    int origin;  // Of sample 0, in quarters.

    [[nodiscard]] int position(int index) const { return origin + index * step * kQuarters; }
};

// Each weight is the overlap of a source sample's box with the destination sample's.
std::vector<Tap> overlap_taps(Axis from, Axis to, int index) {
    const int reach = std::max(from.step, to.step) * kQuarters / 2;
    const int own = from.step * kQuarters / 2;
    const int farthest = 2 * std::max(from.step, to.step);
    std::vector<Tap> taps;
    for (int offset = -farthest; offset <= farthest; ++offset) {
        const int overlap = std::min(from.position(offset) + own, to.position(index) + reach) -
                            std::max(from.position(offset) - own, to.position(index) - reach);
        if (overlap > 0) taps.push_back({offset, overlap});
    }
    return taps;
}

Filter unreduced_filter(Axis from, Axis to, bool nearest) {
    const int span = std::max(from.step, to.step);
    const bool repeats = nearest && from.step > to.step;
    Filter filter{.phases = {}, .advance = span / from.step};
    filter.weight_bits = std::countr_zero(static_cast<unsigned>(span * kQuarters));
    for (int index = 0; index < span / to.step; ++index) {
        filter.phases.push_back(repeats ? std::vector<Tap>{{0, span * kQuarters}} : overlap_taps(from, to, index));
    }
    return filter;
}

Filter in_lowest_terms(Filter filter) {
    unsigned all_weights = 0;
    for (const auto& taps : filter.phases) {
        for (const Tap& tap : taps) all_weights |= static_cast<unsigned>(tap.weight);
    }
    const int spare_bits = std::countr_zero(all_weights);
    for (auto& taps : filter.phases) {
        for (Tap& tap : taps) tap.weight >>= spare_bits;
    }
    filter.weight_bits -= spare_bits;
    return filter;
}

}  // namespace

Filter make_filter(Grid from, Grid to, bool nearest) {
    const auto axis = [](Grid grid) { return Axis{grid.step, grid.centred ? (grid.step - 1) * kQuarters / 2 : 0}; };
    return in_lowest_terms(unreduced_filter(axis(from), axis(to), nearest));
}

Filter make_field_filter(int from_step, int to_step, bool nearest) {
    if (from_step == to_step) return {};
    Filter woven{.phases = {}, .by_field = true};
    for (int field = 0; field < 2; ++field) {
        const auto axis = [&](int step) { return Axis{step, step == 1 ? 0 : 1 + 2 * field}; };
        const Filter alone = unreduced_filter(axis(from_step), axis(to_step), nearest);
        woven.phases.resize(2 * alone.phases.size());
        woven.advance = 2 * alone.advance;
        woven.weight_bits = alone.weight_bits;
        for (int phase = 0; phase < alone.period(); ++phase) {
            for (const Tap& tap : alone.phases[phase]) {
                woven.phases[2 * phase + field].push_back({2 * tap.offset + field, tap.weight});
            }
        }
    }
    return in_lowest_terms(woven);
}

}  // namespace pixmill
