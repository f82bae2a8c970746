#include "pictures.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "pixmill/pixmill.hpp"

namespace pixmill::bench {
namespace {

constexpr int kMiddleStart = 14;
constexpr int kMiddleSide = 4;

// Squares of random colours, with R, G and B at least `margin` away from black and from white.
Bytes random_squares(const Image& image, int side, double margin) {
    using Pixel = std::array<uint16_t, 3>;
    std::mt19937 random;
    const auto level = [&] {
        const double share = static_cast<double>(random()) / std::mt19937::max();
        return static_cast<uint16_t>(UINT16_MAX * (margin + share * (1 - 2 * margin)));
    };
    std::vector<Pixel> pixels(static_cast<size_t>(image.width) * image.height);
    for (int y = 0; y < image.height; ++y) {
        Pixel* row = &pixels[static_cast<size_t>(y) * image.width];
        if (y % side != 0) {
            std::copy_n(row - image.width, image.width, row);
            continue;
        }
        for (int x = 0; x < image.width; x += side) {
            std::fill_n(row + x, std::min(side, image.width - x), Pixel{level(), level(), level()});
        }
    }
    Bytes frame(frame_bytes(image));
    Converter({"rgb48le", image.width, image.height}, image)(std::as_bytes(std::span(pixels)), frame);
    return frame;
}

// A frame's patch middles as floats in the components of `like`, a plane for each.
std::array<std::vector<float>, 3> patch_middles(const Image& image, std::span<const std::byte> frame,
                                                const Image& like) {
    const bool rgb = format_info(like.format).model == PIXMILL_MODEL_RGB;
    const Converter to_floats(image, {.format = rgb ? "rgbpf32le" : "yuv444pf32le", .matrix = like.matrix});
    const size_t plane_samples = static_cast<size_t>(image.width) * image.height;
    const auto floats = std::make_unique_for_overwrite<float[]>(3 * plane_samples);
    const Frame source = wrap(image, frame.data());
    const Frame destination = wrap(to_floats.destination(), floats.get());

    std::array<std::vector<float>, 3> middles;
    for (int top = kMiddleStart; top - kMiddleStart + kPatchSide <= image.height; top += kPatchSide) {
        to_floats.convert_rows(source, destination, top, kMiddleSide);
        for (size_t component = 0; component < middles.size(); ++component) {
            const float* rows = &floats[component * plane_samples + static_cast<size_t>(top) * image.width];
            for (int at = kMiddleStart; at < kMiddleSide * image.width; at += kPatchSide) {
                middles[component].insert(middles[component].end(), rows + at, rows + at + kMiddleSide);
            }
        }
    }
    return middles;
}

// From black to white, or across the whole of chroma. A half float's code is its step just below 1.
double code_span(const Image& image, size_t component) {
    const FormatInfo format = format_info(image.format);
    const int depth = format.depths[component];
    if (format.sample == PIXMILL_SAMPLE_HALF) return 2048;
    if (image.range != Range::limited) return std::exp2(depth) - 1;
    const bool chroma = format.model == PIXMILL_MODEL_YUV && component > 0;
    return (chroma ? 224 : 219) * std::exp2(depth - 8);
}

}  // namespace

Bytes mild_noise(const std::string& format) { return random_squares({format, 768, 432}, 1, 0.375); }

Bytes colour_patches(const Image& image) { return random_squares(image, kPatchSide, 0.02); }

double largest_error(const Case& job, std::span<const std::byte> patches, std::span<const std::byte> output) {
    const Image destination = Converter(job.source, job.destination).destination();
    const auto exact = patch_middles(job.source, patches, destination);
    const auto found = patch_middles(destination, output, destination);
    double largest = 0;
    for (size_t component = 0; component < exact.size(); ++component) {
        const double span = code_span(destination, component);
        for (size_t index = 0; index < exact[component].size(); ++index) {
            largest = std::max(largest, span * std::abs(exact[component][index] - found[component][index]));
        }
    }
    return largest;
}

}  // namespace pixmill::bench
