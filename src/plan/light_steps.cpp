#include "plan/light_steps.hpp"

#include <cmath>
#include <limits>

#include "common/half.hpp"
#include "common/text.hpp"
#include "plan/primaries.hpp"
#include "plan/real_math.hpp"

namespace pixmill {
namespace {

// How far the curves may stray. Each leaves part of the promised bound to float32's own rounding.
struct Accuracy {
    double light;   // Relative, in the light that goes into the primaries' matrix.
    double signal;  // In the result, where white is 1.
};

Accuracy accuracy_for(const Format& destination, const Options& options) {
    const int depth = std::max(destination.components[0].depth, destination.components[1].depth);
    Accuracy accuracy{depth <= 10 ? 0.9 * 0x1p-14 : 0.7 * 0x1p-17,
                      destination.is_float() ? 0.75 * 0x1p-18 : std::ldexp(depth <= 12 ? 0.12 : 0.09, -depth)};
    constexpr double kFinest = 0x1p-21;
    if (options.lut)
        accuracy.signal = std::max(accuracy.signal / std::max(options.lut->tables->steepness, 1.0), kFinest);
    return accuracy;
}

// Light is counted in the target's peak, so that the last curve's input is 0..1, or else in a linear target's unit.
class LightLowering {
public:
    LightLowering(const Light& light, Accuracy accuracy, std::vector<PixelStep>& steps, double& largest)
        : from_(light.source),
          to_(light.target),
          accuracy_(accuracy),
          mix_(primaries_mix(from_.primaries, to_.primaries)),
          unit_(to_.is_linear() ? to_.unit() : to_.peak),
          steps_(steps),
          largest_(largest) {}

    void run(ToneMapping tone_map) {
        const bool maps_tones = tone_map != ToneMapping::none && from_.peak > to_.peak;
        if (!from_.is_linear()) add_decoding((maps_tones ? 1 : 0) + (to_.is_hlg() ? 1 : 0));
        add_mix(from_.is_linear() ? from_.unit() / unit_ : 1);
        if (maps_tones) add_tone_map();
        if (!to_.is_linear()) add_encoding();
    }

private:
    // The last curve has its own share of the signal's error. The rest is for errors at black and for gains, which
    // only matter far from it.
    static constexpr double kEncodingShare = 0.6;
    static constexpr double kOtherShare = 1 - kEncodingShare;

    // A relative error in light that no matrix can magnify. Chords lie above the curves that decode, tone-map and undo
    // hlg's gamma, and below the others, so each side has the whole of the signal's error.
    [[nodiscard]] double gain_error() const {
        // The most that the signal grows with the logarithm of light.
        const double slope = to_.is_linear() ? 1 : to_.transfer == TransferCurve::pq ? 0.11 : 0.46;
        return kOtherShare * accuracy_.signal / slope;
    }

    [[nodiscard]] double mix_gain() const {
        double gain = 1;
        for (const auto& row : mix_) gain = std::max(gain, std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2]));
        return gain;
    }

    // Too little to show in the result, even at black. pq's signal leaps from 0 to 7.3e-7.
    [[nodiscard]] double negligible_light() const {
        const double least = to_.transfer == TransferCurve::pq ? 1e-6 : 0;
        return to_.light_of_grey(std::max(kOtherShare * accuracy_.signal, least)) / unit_;
    }

    static Rgb hlg_weights() {
        return {static_cast<float>(kHlgLuma[0]), static_cast<float>(kHlgLuma[1]), static_cast<float>(kHlgLuma[2])};
    }

    [[nodiscard]] bool mix_subtracts() const {
        return std::ranges::any_of(mix_, [](const auto& row) { return std::ranges::min(row) < -1e-9; });
    }

    // `gains` are the later ones whose errors have the same sign as this curve's.
    void add_decoding(int gains) {
        const double scale = from_.unit() / unit_;
        const double top = std::min(largest_, from_.highest_signal());
        const double negligible = negligible_light() / mix_gain();
        CurveRequest request{
            [&](double signal) { return scale * from_.decode(signal); }, 0, top, accuracy_.light, negligible,
            from_.transfer == TransferCurve::srgb ? kSrgbToe : 0};
        if (!mix_subtracts()) request.relative_error += (2 - gains) * gain_error();
        if (from_.is_hlg()) request.relative_error *= 0.6;  // The system gamma magnifies it.
        steps_.emplace_back(CurveStep{fit_curve(request), concat("from ", from_.transfer)});
        largest_ = request.function(top);
        if (!from_.is_hlg()) return;

        // Below `low`, the gain is wrong by less than itself, on light that is at most luminance over blue's weight.
        const double gamma = from_.system_gamma();
        const double low = scale * real::pow(negligible * kHlgLuma[2] / scale, 1 / gamma);
        request = {[&](double luminance) { return real::pow(luminance / scale, gamma - 1); }, low, largest_,
                   0.8 * gain_error()};
        steps_.emplace_back(GainStep{fit_curve(request), hlg_weights(), "hlg's system gamma"});
        largest_ *= std::max(request.function(largest_), 1.0);
    }

    void add_mix(double scale) {
        MixStep step;
        for (int row = 0; row < 3; ++row) {
            double sum = mix_[row][0] + mix_[row][1] + mix_[row][2];
            if (std::abs(sum - 1) < 1e-9) sum = 1;
            step.factors[row] = {static_cast<float>(mix_[row][(row + 1) % 3] / sum),
                                 static_cast<float>(-mix_[row][(row + 2) % 3] / sum)};
            step.scales[row] = static_cast<float>(sum * scale);
        }
        if (step.mixes() || step.is_scaled()) steps_.emplace_back(step);
        largest_ *= scale * mix_gain();
    }

    // Slightly more than the true gain, so that light beyond the source's peak still reaches the target's.
    void add_tone_map() {
        const ToneCurve curve(from_.peak, to_.peak);
        const auto gain = [&](double light) { return std::min(curve(light * unit_) / (light * unit_) * kExcess, 1.0); };
        double low = std::max(curve.knee() / unit_, negligible_light());
        // A linear target keeps negative colours, which show the gain however little light the largest has.
        while (to_.is_linear() && gain(low) < 1 - gain_error() && gain(low / 2) > gain(low)) low /= 2;
        if (largest_ <= low) return;
        const CurveRequest request{gain, low, largest_, gain_error(), 0, curve.end() / unit_};
        steps_.emplace_back(GainStep{fit_curve(request), std::nullopt,
                                     concat("the tone map from ", from_.peak, " to ", to_.peak, " nits")});
    }
    static constexpr double kExcess = 1 + 0x1p-21;

    void add_encoding() {
        double scale = unit_ / to_.unit();
        double top = 1;
        if (to_.is_hlg()) {
            const double power = 1 / to_.system_gamma();
            const CurveRequest request{[&](double luminance) { return real::pow(luminance, power - 1); },
                                       negligible_light() * real::pow(kHlgLuma[2], 1 / power), 1, gain_error()};
            steps_.emplace_back(GainStep{fit_curve(request), hlg_weights(), "the inverse of hlg's system gamma", true});
            top = 1.001 * request.function(kHlgLuma[2]);
        }
        const double error = kEncodingShare * accuracy_.signal;
        const CurveRequest request{[&](double light) { return to_.encode(light * scale); },
                                   0,
                                   top,
                                   error,
                                   error,
                                   to_.transfer == TransferCurve::srgb ? to_.decode(kSrgbToe) / scale : 0};
        steps_.emplace_back(CurveStep{fit_curve(request), concat("to ", to_.transfer)});
        largest_ = request.function(top);
    }

    const Encoding& from_;
    const Encoding& to_;
    Accuracy accuracy_;
    Mix mix_;
    double unit_;
    std::vector<PixelStep>& steps_;
    double& largest_;
};

void add_lut(const std::shared_ptr<const Lut>& lut, std::vector<PixelStep>& steps) {
    if (lut->axes_1d.size != 0) steps.emplace_back(Lut1dStep{lut});
    if (lut->axes_3d.size != 0) steps.emplace_back(Lut3dStep{lut});
}

}  // namespace

std::vector<PixelStep> make_pixel_steps(const Light& light, const Format& source, const Format& destination,
                                        const Options& options, double& largest) {
    const bool has_alpha = source.components[kAlpha].present();
    const bool flattens = has_alpha && options.background;
    const bool comes_premultiplied = has_alpha && light.source_alpha == AlphaMode::premultiplied;
    const bool goes_premultiplied = flattens || (has_alpha && light.destination_alpha == AlphaMode::premultiplied);
    const bool stays_premultiplied = comes_premultiplied && goes_premultiplied && !light.converts && !options.lut;

    std::vector<PixelStep> steps;
    if (comes_premultiplied && !stays_premultiplied) {
        steps.emplace_back(UnpremultiplyStep{});
        largest = kLargestHalf;
    }
    if (light.converts) LightLowering(light, accuracy_for(destination, options), steps, largest).run(options.tone_map);
    if (options.lut) {
        add_lut(options.lut->tables, steps);
        largest = options.lut->tables->largest;
    }
    if (goes_premultiplied && !stays_premultiplied) steps.emplace_back(PremultiplyStep{});
    if (flattens) {
        const Colour colour = destination_colour(light, *options.background);
        steps.emplace_back(BackgroundStep{{colour.red, colour.green, colour.blue}});
        largest += std::max({std::abs(colour.red), std::abs(colour.green), std::abs(colour.blue)});
    }
    return steps;
}

}  // namespace pixmill
