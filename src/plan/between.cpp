#include "plan/between.hpp"

#include <algorithm>
#include <cmath>

#include "common/half.hpp"
#include "format/planar.hpp"
#include "plan/channels.hpp"
#include "plan/light_steps.hpp"

namespace pixmill {
namespace {

constexpr Format float_planes(int count) {
    Format format{.name_text = {"float32 R'G'B'"}, .model = Model::rgb, .sample = Sample::float32};
    for (int index = 0; index < count; ++index) add_plane(format, index, 32);
    return format;
}

constexpr Format kOpaquePlanes = float_planes(3);
constexpr Format kAlphaPlanes = float_planes(4);

// No R', G' or B' of the first stage has a larger magnitude. The curves' tables end there.
double largest_signal(const Plan& plan, const Options& options) {
    constexpr double kLargestFromYuv = 2.5;
    constexpr double kLargestFromRgb = 1.125;
    constexpr double kOvershoot = 4;
    const Format& from = *plan.source.format;
    const bool resizes = plan.boxes || plan.geometry.resizes(kAcross) || plan.geometry.resizes(kDown);
    // Dividing by a sum of alphas can give anything.
    if (from.is_float() || (resizes && from.components[kAlpha].present())) return kLargestHalf;
    double value = from.model == Model::yuv ? kLargestFromYuv : kLargestFromRgb;
    if (resizes || options.chroma_filter.kind != ResizeFilter::unspecified) value *= kOvershoot;
    double largest = 1;
    for (int index = 0; index < 3; ++index)
        largest = std::max(largest, value * std::abs(options.in_scale[index]) + std::abs(options.in_bias[index]));
    // Clipping may raise values that the scale leaves small, and resizing then overshoots those.
    if (options.in_clip) largest = kOvershoot;
    return std::min<double>(largest, kLargestHalf);
}

bool needs_alpha(const PixelStep& step) {
    return std::holds_alternative<UnpremultiplyStep>(step) || std::holds_alternative<PremultiplyStep>(step) ||
           std::holds_alternative<BackgroundStep>(step);
}

}  // namespace

std::optional<Between> find_between(const Plan& plan, const Light& light, const Options& options) {
    const Format& from = *plan.source.format;
    const Format& to = *plan.destination.format;
    double largest = largest_signal(plan, options);
    Between between{.side = {}, .steps = make_pixel_steps(light, from, to, options, largest)};
    if (between.steps.empty() && !light.converts && !maps_source(options)) return std::nullopt;
    const bool has_alpha = from.components[kAlpha].present() &&
                           (to.components[kAlpha].present() || std::ranges::any_of(between.steps, needs_alpha));
    between.side = {has_alpha ? &kAlphaPlanes : &kOpaquePlanes, plan.destination.width, plan.destination.height};
    between.stays_finite = between.steps.empty() || largest < kLargestHalf / 2;
    return between;
}

bool is_between(const Side& side) { return side.format == &kOpaquePlanes || side.format == &kAlphaPlanes; }

}  // namespace pixmill
