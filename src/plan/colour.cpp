#include "plan/colour.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pixmill {
namespace {

constexpr Mix kUnchanged{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct LumaWeights {
    double red;
    double blue;

    [[nodiscard]] double green() const { return 1 - red - blue; }
};

LumaWeights luma_weights(Matrix matrix) {
    switch (matrix) {
    case Matrix::bt601: return {0.299, 0.114};
    case Matrix::bt2020: return {0.2627, 0.0593};
    case Matrix::smpte240m: return {0.212, 0.087};
    case Matrix::fcc: return {0.30, 0.11};
    default: return {0.2126, 0.0722};
    }
}

Mix to_rgb(const Side& side) {
    if (side.format == nullptr || side.format->model == Model::rgb) return kUnchanged;
    if (side.format->model == Model::gray) return {{{1, 0, 0}, {1, 0, 0}, {1, 0, 0}}};
    if (side.matrix == Matrix::identity) return {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}};
    if (side.matrix == Matrix::ycgco) return {{{1, -1, 1}, {1, 1, 0}, {1, -1, -1}}};
    const LumaWeights k = luma_weights(side.matrix);
    const double red = 2 - 2 * k.red;
    const double blue = 2 - 2 * k.blue;
    return {{{1, 0, red}, {1, -blue * k.blue / k.green(), -red * k.red / k.green()}, {1, blue, 0}}};
}

Mix from_rgb(const Side& side) {
    if (side.format->model == Model::rgb) return kUnchanged;
    if (side.matrix == Matrix::identity) return {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};
    if (side.matrix == Matrix::ycgco) return {{{0.25, 0.5, 0.25}, {-0.25, 0.5, -0.25}, {0.5, 0, -0.5}}};
    const LumaWeights k = luma_weights(side.matrix);
    const double red = 2 - 2 * k.red;
    const double blue = 2 - 2 * k.blue;
    return {
        {{k.red, k.green(), k.blue}, {-k.red / blue, -k.green() / blue, 0.5}, {0.5, -k.green() / red, -k.blue / red}}};
}

bool is_chroma(const Side& side, int component) {
    return side.format->model == Model::yuv && side.matrix != Matrix::identity && (component == 1 || component == 2);
}

}  // namespace

Mix product(const Mix& second, const Mix& first) {
    Mix mix{};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            double sum = 0;
            for (int via = 0; via < 3; ++via) sum += second[row][via] * first[via][column];
            mix[row][column] = std::abs(sum - std::round(sum)) < 1e-12 ? std::round(sum) : sum;
        }
    }
    return mix;
}

std::array<double, 3> product(const Mix& mix, const std::array<double, 3>& values) {
    std::array<double, 3> result{};
    for (int row = 0; row < 3; ++row)
        result[row] = mix[row][0] * values[0] + mix[row][1] * values[1] + mix[row][2] * values[2];
    return result;
}

Mix colour_mix(const Side& source, const Side& destination) { return product(from_rgb(destination), to_rgb(source)); }

Coding coding(const Side& side, int component) {
    const Format& format = *side.format;
    if (format.is_float()) return {};
    const int depth = format.components[component].depth;
    const bool chroma = is_chroma(side, component);
    const double zero = chroma ? std::ldexp(1, depth - 1) : 0;
    const double largest = format.largest_code(component);
    if (format.white_is_zero) return {-largest, largest};
    // Below 4 bits, limited range has no code for black.
    if (side.range != Range::limited || component == kAlpha || depth < 4) return {largest, zero};
    return {std::ldexp(chroma && side.matrix != Matrix::ycgco ? 224 : 219, depth - 8),
            chroma ? zero : std::ldexp(16, depth - 8)};
}

Bounds code_bounds(const Side& side, int component, Clip clip) {
    const Format& format = *side.format;
    const Bounds nominal = is_chroma(side, component) ? Bounds{-0.5, 0.5} : Bounds{0, 1};
    if (format.is_float()) {
        constexpr double kInfinity = std::numeric_limits<double>::infinity();
        return clip == Clip::nominal ? nominal : Bounds{-kInfinity, kInfinity};
    }
    const int depth = format.components[component].depth;
    const double largest = format.largest_code(component);
    if (clip == Clip::nominal) {
        const Coding code = coding(side, component);
        const auto nearest = [&](double value) { return std::floor(code.scale * value + code.zero + 0.5); };
        const auto [low, high] = std::minmax({nearest(nominal.low), nearest(nominal.high)});
        return {low, std::min(high, largest)};
    }
    if (clip == Clip::sdi && component != kAlpha && depth >= 8) {
        return {std::ldexp(1, depth - 8), std::min(std::ldexp(255, depth - 8) - 1, largest)};
    }
    return {0, largest};
}

}  // namespace pixmill
