// Memory to rotate through, so that no timed byte is still in a cache from its last use.
#pragma once

#include <vector>

#include "bench/rig.hpp"

namespace pixmill::bench {

struct RingSize {
    size_t rotation = 0;       // At least so many bytes are handed out before the first one comes again.
    size_t largest_piece = 0;  // That will be asked for.
};

// Twice the caches, and enough for a system that does not tell their size.
size_t default_rotation(const Rig& rig);

// Any bits for integers. Floats are from 0 to 1 and never denormal, which would time a processor's slow path.
std::vector<std::byte> random_samples(Sample sample);

class Ring {
public:
    Ring(Rig& rig, RingSize size, std::span<const std::byte> pattern);

    // With `pattern`, over and over.
    void fill(std::span<const std::byte> pattern);

    [[nodiscard]] std::byte* start() const { return buffer_.get(); }

    // The aligned piece after the last one.
    std::byte* next(size_t bytes);

    // The largest piece at start(), where the host can read it. For rings that are never written to.
    const std::byte* start_on_host();

    // What a piece takes up.
    static size_t padded(size_t bytes);

private:
    Rig& rig_;
    RingSize size_;
    Buffer buffer_;
    size_t position_ = 0;
    std::vector<std::byte> downloaded_;
};

}  // namespace pixmill::bench
