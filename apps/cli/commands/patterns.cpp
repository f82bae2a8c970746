#include "commands/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "commands/random.hpp"

namespace pixmill::apps {
namespace {

constexpr double kPi = std::numbers::pi;

Pixel gray(float level) { return {level, level, level}; }

// White, yellow, cyan, green, magenta, red, blue and black. White is always full.
RowPainter bars(float level) {
    const float on = level;
    const std::array<Pixel, 8> colours{
        {gray(1), {on, on, 0}, {0, on, on}, {0, on, 0}, {on, 0, on}, {on, 0, 0}, {0, 0, on}, gray(0)}};
    return [colours](int, std::span<Pixel> row) {
        for (size_t x = 0; x < row.size(); ++x) row[x] = colours[x * colours.size() / row.size()];
    };
}

RowPainter ramp(const Scene& scene) {
    return [last = static_cast<float>(std::max(scene.size.width - 1, 1))](int, std::span<Pixel> row) {
        for (size_t x = 0; x < row.size(); ++x) row[x] = gray(static_cast<float>(x) / last);
    };
}

// Rings whose frequency grows from the centre to one cycle in two pixels at the ends of the longer side.
RowPainter zone_plate(const Scene& scene) {
    constexpr int kFramesPerCycle = 25;
    const Size size = scene.size;
    const auto angle = [longer = std::max(size.width, size.height)](int position, int side) {
        const int from_centre = position - side / 2;
        return kPi * from_centre * from_centre / longer;
    };
    const double phase = 2 * kPi * static_cast<double>(scene.frame % kFramesPerCycle) / kFramesPerCycle;

    // cos(a + b) from the sines and cosines of a and b saves a cosine for every pixel.
    std::vector<std::pair<double, double>> across(size.width);
    for (int x = 0; x < size.width; ++x) across[x] = {std::cos(angle(x, size.width)), std::sin(angle(x, size.width))};
    return [=](int y, std::span<Pixel> row) {
        const double cosine = std::cos(angle(y, size.height) - phase);
        const double sine = std::sin(angle(y, size.height) - phase);
        for (size_t x = 0; x < row.size(); ++x) {
            row[x] = gray(static_cast<float>(0.5 + 0.5 * (across[x].first * cosine - across[x].second * sine)));
        }
    };
}

RowPainter noise(const Scene& scene) {
    return [scene](int y, std::span<Pixel> row) {
        Random random(scene.seed, static_cast<uint64_t>(scene.frame) * scene.size.height + y);
        for (Pixel& pixel : row) pixel = {random.unit(), random.unit(), random.unit()};
    };
}

Pixel mandelbrot_colour(double real, double imaginary) {
    constexpr int kMostSteps = 160;
    constexpr double kEscaped = 256;
    const double squared = (real - 0.25) * (real - 0.25) + imaginary * imaginary;
    const bool in_cardioid = squared * (squared + real - 0.25) <= 0.25 * imaginary * imaginary;
    if (in_cardioid || (real + 1) * (real + 1) + imaginary * imaginary <= 1.0 / 16) return gray(0);

    double x = 0;
    double y = 0;
    for (int step = 0; step < kMostSteps; ++step) {
        const double next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
        if (x * x + y * y < kEscaped) continue;
        // The fraction of a step makes the bands into gradients.
        const float steps = static_cast<float>(step + 4) - std::log2(std::log2(static_cast<float>(x * x + y * y)));
        const float turn = std::sqrt(std::max(steps, 0.0F));
        const auto wave = [turn](float lead) { return 0.5F + 0.5F * std::cos(turn + lead); };
        return {wave(1.2F), wave(1.9F), wave(2.7F)};
    }
    return gray(0);
}

// Zooms towards a spiral on the set's edge, and starts again before the detail runs out.
RowPainter mandelbrot(const Scene& scene) {
    constexpr int kFramesPerZoom = 250;
    const double zoom = std::pow(0.98, static_cast<double>(scene.frame % kFramesPerZoom));
    const double pitch = zoom * std::max(3.2 / scene.size.width, 2.4 / scene.size.height);
    const double left = std::lerp(-0.7453, -0.7, zoom) - pitch * (scene.size.width - 1) / 2;
    const double top = std::lerp(0.1127, 0.0, zoom) + pitch * (scene.size.height - 1) / 2;
    return [=](int y, std::span<Pixel> row) {
        for (size_t x = 0; x < row.size(); ++x) {
            row[x] = mandelbrot_colour(left + pitch * static_cast<double>(x), top - pitch * y);
        }
    };
}

constexpr auto kPatterns = std::to_array<Pattern>({
    {"bars", false, [](const Scene&) { return bars(0.75F); }},
    {"bars100", false, [](const Scene&) { return bars(1); }},
    {"ramp", false, ramp},
    {"zoneplate", true, zone_plate},
    {"noise", true, noise},
    {"mandelbrot", true, mandelbrot},
});

}  // namespace

std::span<const Pattern> patterns() { return kPatterns; }

}  // namespace pixmill::apps
