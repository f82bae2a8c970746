// Resizing and turning by tables, before a plan's first stage. The reference back end defines every field.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "frame/view.hpp"
#include "plan/filter.hpp"
#include "plan/geometry.hpp"

namespace pixmill {

// Along one source axis, the weights for each destination sample of the picture. Edges are already folded in.
struct AxisTable {
    int axis = kAcross;  // Of the source.
    Grid from{};
    Grid to{};  // Along the destination's axis that it becomes.

    int start = 0;  // The destination sample of the first entry.
    int taps = 1;
    int pitch = 1;  // From one tap's source sample to the next: 2 within a field.
    int last = 0;   // A tap beyond this source sample has no weight, and is not to be read. That needs a pitch of 2.
    std::vector<int32_t> firsts{};  // By entry. They rise, or fall on a reversed axis, within each field.
    std::vector<int32_t> phases{};  // By entry: its run of `taps` weights, which entries share where they can.
    std::vector<float> weights{};
    std::vector<int16_t> fixed{};  // The same for Method::fixed. Each run adds up to 1 << bits.
    int bits = 0;

    [[nodiscard]] int size() const { return static_cast<int>(firsts.size()); }
    [[nodiscard]] int source_index(int entry, int tap) const { return std::min(firsts[entry] + tap * pitch, last); }
    [[nodiscard]] size_t run_of(int entry) const { return static_cast<size_t>(phases[entry]) * taps; }

    // The first and the end of the source samples that these entries read. There is at least one.
    [[nodiscard]] std::pair<int, int> reach(int first_entry, int end_entry) const;
};

// One source component on the grid of one destination component. It is the stage's input of the same number.
struct ResampledPlane {
    int component = 0;
    int step_x = 1;  // Of the grid, in the destination's pixels.
    int step_y = 1;
    std::array<int, 2> tables{};  // By source axis.

    // Method::fixed: the bits of a code's fraction that are kept after each pass. The second may be negative.
    std::array<int, 2> fraction_bits{};

    // Method::real: a source sample is first made finite, and becomes (sample - zero) * scale, which is exact.
    float zero = 0;
    float scale = 1;
    std::optional<std::array<float, 2>> limits{};  // It is then held between these.
    bool weighted = false;
    std::array<Filter, 2> alpha_filters{};  // From alpha's grid to the component's, by axis.
};

// Where a colour is weighted by alpha, its result is resample(q * sample) * reciprocal(resample(q)). A divisor within
// kLeastDivisor of 0 counts as that. q is kLeastAlpha + alpha, which is multiplied by Resampling::alpha_scale, given
// alpha_bias, limited to 0..1, and then filtered down and across with weights that add up to 1, among the samples that
// exist.
constexpr float kLeastAlpha = 0x1p-16F;
constexpr float kLeastDivisor = 0x1p-17F;

enum class Method {
    move,   // Every table has one tap, and samples keep their bits.
    fixed,  // Down the source, then across. A pass gives (the sum of weight * input + half) >> shift, within int32.
            // Codes go in less half their range. The first result fits int16; the second gets half its own range back,
            // and is clamped to its depth.
    real,   // float32, each step rounded apart. Products are added in the source's order; the sign of a zero is free.
};

struct Resampling {
    Method method = Method::move;
    bool transposes = false;
    bool across_first = false;  // Only with Method::real, where the usual order would take far longer.
    std::vector<AxisTable> tables{};
    std::vector<ResampledPlane> planes{};
    Regions existing{};  // By source component: the samples that the window has.
    float alpha_scale = 1;
    float alpha_bias = 0;

    // The depth and kind of the results, by source component. The stage's source points to it.
    std::shared_ptr<const Format> format{};

    // By destination component. A sample outside the picture is the border's, whatever the stages make of it.
    Regions picture{};
    std::array<uint32_t, kComponents> border{};

    [[nodiscard]] const AxisTable& table(const ResampledPlane& plane, int axis) const {
        return tables[plane.tables[axis]];
    }

    // The shift that ends pass 0 or 1 of Method::fixed.
    [[nodiscard]] int shift(const ResampledPlane& plane, int pass) const {
        return pass == 0 ? table(plane, kDown).bits - plane.fraction_bits[0]
                         : table(plane, kAcross).bits + plane.fraction_bits[0] - plane.fraction_bits[1];
    }

    // The entries of a plane's tables that make these samples of its grid: columns are those of the table across.
    [[nodiscard]] Region entries(const ResampledPlane& plane, Region samples) const;

    // The other way.
    [[nodiscard]] Region samples(const ResampledPlane& plane, Region entries) const;

    // The source samples that are needed to make these pixels of the destination.
    [[nodiscard]] Regions source_regions(Region pixels) const;
};

}  // namespace pixmill
