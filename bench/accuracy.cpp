#include "accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "jobs.hpp"
#include "messages/text.hpp"

namespace pixmill::bench {
namespace {

using Bytes = std::vector<std::byte>;

constexpr int kPatchSide = 16;
constexpr int kPatchBorder = 6;

// Squares of random colours, with every component at least `margin` away from 0 and from 1.
Bytes random_squares(const Image& image, int side, double margin) {
    using Pixel = std::array<uint16_t, 4>;
    std::minstd_rand random;
    const auto level = [&] {
        const double share = static_cast<double>(random()) / std::minstd_rand::max();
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
            std::fill_n(row + x, std::min(side, image.width - x), Pixel{level(), level(), level(), level()});
        }
    }
    Bytes frame(frame_bytes(image));
    Converter({"rgba64le", image.width, image.height}, image, {.threads = 1})(std::as_bytes(std::span(pixels)), frame);
    return frame;
}

// Four planes of floats, in the colour model of `like`. Chroma is repeated, not filtered.
std::vector<float> to_floats(const Image& image, const Bytes& frame, const Image& like) {
    const Image planes{
        .format = is_rgb(like) ? "rgbapf32le" : "yuva444pf32le", .matrix = like.matrix, .transfer = image.transfer};
    std::vector<float> floats(size_t{4} * image.width * image.height);
    Converter(image, planes, {.threads = 1, .chroma_up = ChromaUp::nearest})(frame,
                                                                             std::as_writable_bytes(std::span(floats)));
    return floats;
}

// The codes from black to white, or across the whole of chroma. A float's code is a half's step just below 1.
double code_span(const Image& image, int component) {
    const FormatInfo format = format_info(image.format);
    const int depth = format.depths[component];
    if (format.sample == PIXMILL_SAMPLE_HALF || format.sample == PIXMILL_SAMPLE_FLOAT) return 2048;
    if (image.range != Range::limited || component == 3) return std::exp2(depth) - 1;
    const bool chroma = format.model == PIXMILL_MODEL_YUV && component > 0;
    return (chroma ? 224 : 219) * std::exp2(depth - 8);
}

bool is_patch_middle(int at) { return at % kPatchSide >= kPatchBorder && at % kPatchSide < kPatchSide - kPatchBorder; }

// In codes. Throws if it is beyond the tolerance.
double largest_distance(const Implementation& implementation, const std::vector<float>& expected,
                        const std::vector<float>& found, bool patches) {
    const Image& image = implementation.job.destination;
    const int plane_samples = image.width * image.height;
    double largest = 0;
    for (int component = 0; component < 4; ++component) {
        if (format_info(image.format).depths[component] == 0) continue;
        const double span = code_span(image, component);
        const double bound = 1 + implementation.tolerance * span;
        for (int at = 0; at < plane_samples; ++at) {
            if (patches && !(is_patch_middle(at % image.width) && is_patch_middle(at / image.width))) continue;
            const size_t index = component * plane_samples + at;
            const double codes = span * std::abs(expected[index] - found[index]);
            largest = std::max(largest, codes);
            if (codes <= bound) continue;
            throw std::runtime_error(
                apps::text("{} {} does not convert {} {}: on {}, component {} at {},{} is {:.1f} codes off, and {:.1f} "
                           "are allowed",
                           implementation.program, implementation.settings, pair_name(implementation.job),
                           tag_names(implementation.job), patches ? "flat patches" : "noise", component,
                           at % image.width, at / image.width, codes, bound));
        }
    }
    return largest;
}

Bytes output_of(Platform& platform, const Implementation& implementation, const Bytes& input) {
    const Case& job = implementation.job;
    Bytes output(frame_bytes(job.destination));
    const Buffer source = platform.allocate(input.size() + kOverrunBytes);
    const Buffer destination = platform.allocate(output.size() + kOverrunBytes);
    platform.transfer(source.get(), input.data(), input.size());
    platform.set(destination.get(), std::byte{0}, output.size());
    implementation.convert(wrap(job.source, source.get(), {}, platform.memory()),
                           wrap(job.destination, destination.get(), {}, platform.memory()));
    platform.transfer(output.data(), destination.get(), output.size());
    return output;
}

}  // namespace

Bytes timing_noise(const std::string& format) { return random_squares({format, 384, 216}, 1, 0.375); }

double checked_error(Platform& platform, const Implementation& implementation) {
    const Case& job = implementation.job;
    const auto floats = [&](const Bytes& output) { return to_floats(job.destination, output, job.destination); };
    const Bytes patches = random_squares(job.source, kPatchSide, 0.02);
    const double error = largest_distance(implementation, to_floats(job.source, patches, job.destination),
                                          floats(output_of(platform, implementation, patches)), true);
    if (implementation.same_filter) {
        const Bytes noise = random_squares(job.source, 1, 0.15);
        Bytes expected(frame_bytes(job.destination));
        Converter(job.source, job.destination, {.threads = 1, .chroma_up = job.options.chroma_up})(noise, expected);
        largest_distance(implementation, floats(expected), floats(output_of(platform, implementation, noise)), false);
    }
    return error;
}

void check_on_smooth_picture(Platform& platform, const Implementation& implementation) {
    const Case& job = implementation.job;
    const Image coarse{.format = "rgba64le", .width = 3, .height = 2, .transfer = job.source.transfer};
    Bytes smooth(frame_bytes(job.source));
    Converter(coarse, job.source, {.filter = ResizeFilter::bilinear})(random_squares(coarse, 1, 0.35), smooth);
    Bytes expected(frame_bytes(job.destination));
    Converter(job.source, job.destination, job.options)(smooth, expected);
    const auto floats = [&](const Bytes& output) { return to_floats(job.destination, output, job.destination); };
    largest_distance(implementation, floats(expected), floats(output_of(platform, implementation, smooth)), false);
}

}  // namespace pixmill::bench
