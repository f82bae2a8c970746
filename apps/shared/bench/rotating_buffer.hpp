// Memory to rotate through, so that no timed byte is still in a cache from its last use.
#pragma once

#include <vector>

#include "bench/platform.hpp"

namespace pixmill::bench {

// Twice the size of the caches, and at least 256 MiB in case the system does not tell their size.
size_t default_rotation(const Platform& platform);

// Any bits for integers. Floats are from 0 to 1 and never denormal, which would time a processor's slow path.
std::vector<std::byte> random_samples(Sample sample);

class RotatingBuffer {
public:
    struct Size {
        size_t rotation = 0;       // At least so many bytes are handed out before the first one comes again.
        size_t largest_piece = 0;  // The most that next() will be asked for.
    };

    RotatingBuffer(Platform& platform, Size size, std::span<const std::byte> pattern);

    // Repeats `pattern` through the whole buffer. If it is a padded piece, every piece will start with it.
    void fill(std::span<const std::byte> pattern);

    [[nodiscard]] std::byte* start() const { return buffer_.get(); }

    // Returns the next aligned piece, and wraps around after `rotation` bytes.
    std::byte* next(size_t bytes);

    // The largest piece at start(), where the host can read it. For buffers that are never written to.
    const std::byte* start_on_host();

    // A piece's size with the padding that aligns the next.
    static size_t padded(size_t bytes);

private:
    Platform& platform_;
    Size size_;
    Buffer buffer_;
    size_t position_ = 0;
    size_t period_ = 0;  // Pieces start at its multiples.
    std::vector<std::byte> downloaded_;
};

}  // namespace pixmill::bench
