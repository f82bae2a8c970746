#include "conversion/light_pixels.hpp"

#include <algorithm>
#include <cmath>

#include "conversion/model_light.hpp"

namespace pixmill::test {
namespace {

// Of the pixels that share a chroma sample, the last one sets it.
void set_pixel(TestFrame& frame, const End& end, int x, int y, const Rgb& rgb, double alpha) {
    const Rgb colour = end.format.model == Model::yuv ? times(from_rgb(end), rgb) : rgb;
    for (int component = 0; component < kComponents; ++component) {
        const Component& grid = end.format.components[component];
        if (!grid.present()) continue;
        double number = component == kAlpha ? alpha : colour[component];
        if (!end.format.is_float()) number = std::round(clipped_code(end, Clip::none, component, number));
        frame.set_number(component, x / grid.step_x, y / grid.step_y, number);
    }
}

double in_octaves(Random& random, double lowest, double highest) { return std::exp2(random.real(lowest, highest)); }

// `back` takes the destination's primaries to the source's.
Rgb on_gamut_edge(Random& random, const Encoding& source, const Matrix3& back) {
    const double nits = source.peak * in_octaves(random, -10, 0);
    Rgb light{random.real(0, nits), random.real(0, nits), random.real(0, nits)};
    for (int round = 0; round < 2; ++round) light[random.below(3)] = nits * in_octaves(random, -20, -8);
    light = times(back, light);
    for (double& value : light) value = std::max(value, 0.0);
    return from_light(source, light);
}

Rgb pick_colour(Random& random, const Ends& ends, const Matrix3& back) {
    const double darkest = ends.from.format.is_float() ? -50 : -ends.from.format.components[0].depth;
    const auto three = [](auto pick) { return Rgb{pick(), pick(), pick()}; };
    const double grey = random.one_in(2) ? random.real(0, 1.1) : in_octaves(random, darkest, 0);
    switch (random.below(10)) {
    case 0: return {grey, grey, grey};
    case 1: return three([&] { return grey * random.real(0.9, 1.1); });
    case 2: return three([&] { return in_octaves(random, darkest, 0); });
    case 3: return three([&] { return random.pick({0.0, 0.0, 1.0, grey}); });
    case 4: return three([&] { return random.real(-0.3, 1.4); });
    case 5:
        return three([&] { return random.one_in(2) ? grey : random.pick({-1, 1, 1}) * in_octaves(random, -4, 17); });
    case 6:
    case 7: return on_gamut_edge(random, ends.from.encoding, back);
    default: return three([&] { return random.real(0, 1); });
    }
}

double pick_alpha(Random& random) {
    switch (random.below(6)) {
    case 0: return 1;
    case 1: return in_octaves(random, -18, 0);
    case 2: return random.pick({0.0, 0x1p-16, 0x1p-17, 0x1.8p-16, 1.0 / 255, -0.5, 1.5});
    default: return random.real(0, 1);
    }
}

}  // namespace

TestFrame hostile_pixels(const Case& c) {
    const Ends ends = ends_of(c);
    const Matrix3 back = primaries_matrix(ends.converted.primaries, ends.from.encoding.primaries);
    TestFrame frame(c.source, c.source_placement);
    frame.randomise(c.content_seed, Content::special);
    Random random(c.content_seed);
    // Runs of one colour come through the upsampling of chroma unchanged.
    const int run = ends.from.format.subsampled() ? 2 * ends.from.format.step_x() : 1;
    for (int y = 0; y < c.source.height; ++y) {
        for (int start = 0; start < c.source.width; start += run) {
            if (random.one_in(16)) continue;
            Rgb rgb = pick_colour(random, ends, back);
            const double alpha = pick_alpha(random);
            if (ends.from.premultiplied && !random.one_in(8)) {
                for (double& value : rgb) value *= alpha;
            }
            for (int x = start; x < std::min(start + run, c.source.width); ++x)
                set_pixel(frame, ends.from, x, y, rgb, alpha);
        }
    }
    return frame;
}

TestFrame ramps(const Case& c) {
    const End from = ends_of(c).from;
    TestFrame frame(c.source, c.source_placement);
    Random random(c.content_seed);
    const int half = c.source.width / 2;
    for (int y = 0; y < c.source.height; ++y) {
        const Rgb colour = y == 0 ? Rgb{1, 1, 1} : Rgb{random.real(0, 1), random.real(0, 1), random.real(0, 1)};
        for (int x = 0; x < c.source.width; ++x) {
            const double place = (x % half + random.real(0, 1)) / half;
            const double level = x < half ? 1.3 * place : std::exp2(64 * place - 48);
            set_pixel(frame, from, x, y, {level * colour[0], level * colour[1], level * colour[2]}, 1);
        }
    }
    return frame;
}

}  // namespace pixmill::test
