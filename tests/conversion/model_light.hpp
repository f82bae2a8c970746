// The steps of docs/light.md from unpremultiplying to flattening, for one pixel, in float64.
#pragma once

#include "conversion/model_tags.hpp"
#include "support/light_cases.hpp"

namespace pixmill::test {

// R, G, B, A or Y, Cb, Cr, A.
using Pixel = std::array<double, kComponents>;

// Light is in nits.
Rgb to_light(const Encoding& encoding, Rgb signal);
Rgb from_light(const Encoding& encoding, Rgb light);
Matrix3 primaries_matrix(ColourPrimaries from, ColourPrimaries to);

// It keeps references to all its arguments.
class LightModel {
public:
    // `lut` holds the numbers of the options' LUT, if pixels are to go through that.
    LightModel(const Ends& ends, const Options& options, const LutRows* lut = nullptr);

    [[nodiscard]] bool converts_light() const { return converts_light_; }

    // Whether all the steps vanish, which leaves the rules of docs/colour.md.
    [[nodiscard]] bool vanishes() const;

    // From the source's R'G'B' and alpha to the destination's components. Each term of the sum that gives a primary
    // moves by its entry of `term_moves`, times the term's own magnitude.
    [[nodiscard]] Pixel apply(Rgb rgb, double alpha, const Rgb& term_moves) const;

    // As the destination's components.
    [[nodiscard]] Pixel border() const;

private:
    [[nodiscard]] Rgb convert(const Encoding& from, const Encoding& to, const Matrix3& matrix, const Rgb& signal,
                              const Rgb& term_moves) const;
    [[nodiscard]] Rgb in_destination(const Colour& colour) const;
    [[nodiscard]] Pixel components(const Rgb& rgb, double alpha) const;

    const Ends& ends_;
    const Options& options_;
    const LutRows* lut_;
    bool converts_light_;
    Matrix3 primaries_;
    Matrix3 from_rgb_;
    Rgb background_{};
};

}  // namespace pixmill::test
