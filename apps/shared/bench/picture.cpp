#include "bench/picture.hpp"

#include <cmath>
#include <random>

#include "bench/batch_layout.hpp"
#include "bench/rotating_buffer.hpp"

namespace pixmill::bench {
namespace {

constexpr int kCoarsestShift = 8;

struct FloatPicture {
    Image image;
    std::vector<float> values;
};

// Enlarges the picture of a quarter the size, and adds noise that is weaker at each finer scale.
FloatPicture fractal_picture(const Image& like) {
    std::minstd_rand random;
    const auto noise = [&] {
        return 2 * static_cast<float>(random()) / static_cast<float>(std::minstd_rand::max()) - 1;
    };
    FloatPicture coarse{{"rgbf32le", 1, 1}, {0.45F, 0.45F, 0.45F}};
    for (int shift = kCoarsestShift; shift >= 0; shift -= 2) {
        FloatPicture fine{{"rgbf32le", ((like.width - 1) >> shift) + 1, ((like.height - 1) >> shift) + 1}, {}};
        fine.values.resize(size_t{3} * fine.image.width * fine.image.height);
        Converter(coarse.image, fine.image, {.backend = Backend::cpu})(coarse.values, fine.values);
        const float strength = 0.01F * std::pow(1.45F, static_cast<float>(shift));
        for (size_t at = 0; at < fine.values.size(); at += 3) {
            const float brightness = strength * noise();
            for (size_t colour = 0; colour < 3; ++colour)
                fine.values[at + colour] += brightness + 0.3F * strength * noise();
        }
        coarse = std::move(fine);
    }
    return coarse;
}

}  // namespace

std::vector<std::byte> picture_piece(const Case& job) {
    FloatPicture picture = fractal_picture(job.source);
    picture.image.transfer =
        job.source.transfer == TransferCurve::unspecified ? TransferCurve::srgb : job.source.transfer;
    picture.image.primaries = job.source.primaries;
    picture.image.peak = job.source.peak;
    const Converter converter(picture.image, job.source, {.backend = Backend::cpu});
    const BatchLayout layout(job, job.source);
    std::vector<std::byte> piece(RotatingBuffer::padded(layout.piece_bytes()));
    for (size_t frame = 0; frame < layout.frames(); ++frame)
        converter(wrap(picture.image, picture.values.data()), layout.frame(piece.data(), Memory::host, frame));
    return piece;
}

const std::vector<float>& camera_lut_rows() {
    static const std::vector<float> kRows = [] {
        std::vector<float> rows;
        for (int point = 0; point < kCameraLutSize * kCameraLutSize * kCameraLutSize; ++point) {
            const std::array places{point % kCameraLutSize, point / kCameraLutSize % kCameraLutSize,
                                    point / kCameraLutSize / kCameraLutSize};
            const float grey = static_cast<float>(places[0] + places[1] + places[2]) / 3;
            for (const int place : places) {
                const float value = (grey + 1.2F * (static_cast<float>(place) - grey)) / (kCameraLutSize - 1);
                rows.push_back(value * value * (3 - 2 * value));
            }
        }
        return rows;
    }();
    return kRows;
}

}  // namespace pixmill::bench
