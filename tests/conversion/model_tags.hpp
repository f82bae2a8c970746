// For the model: both ends of a conversion with their defaults filled in, and how their codes stand for R'G'B'.
#pragma once

#include <array>

#include "support/cases.hpp"

namespace pixmill::test {

using Rgb = std::array<double, 3>;
using Matrix3 = std::array<Rgb, 3>;

constexpr Matrix3 kUnit{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

Rgb times(const Matrix3& matrix, const Rgb& column);

// How R'G'B' stands for light.
struct Encoding {
    TransferCurve transfer = TransferCurve::unspecified;
    ColourPrimaries primaries = ColourPrimaries::unspecified;
    double peak = 0;  // In nits, like the next.
    double white = 0;
};

struct End {
    const Format& format;
    Matrix matrix = Matrix::unspecified;
    Range range = Range::unspecified;
    Siting siting = Siting::unspecified;
    Encoding encoding{};
    bool premultiplied = false;

    [[nodiscard]] bool has_alpha() const { return format.components[kAlpha].present(); }
    [[nodiscard]] bool is_chroma(int component) const {
        return format.model == Model::yuv && matrix != Matrix::identity && (component == 1 || component == 2);
    }
};

struct Ends {
    End from;
    End to;
    Encoding converted{};  // What light is converted to: the destination's encoding, or the one that a LUT expects.
};

Ends ends_of(const Case& c);

// code = gain * value + offset
struct Coding {
    double gain = 1;
    double offset = 0;
};

Coding coding(const End& end, int component);

Matrix3 to_rgb(const End& end);
Matrix3 from_rgb(const End& end);

// A value under the clip `nominal`, if that is the case's.
double clip_nominal(const End& end, Clip clip, int component, double value);

// An integer sample's code, clipped but not rounded.
double clipped_code(const End& end, Clip clip, int component, double value);

}  // namespace pixmill::test
