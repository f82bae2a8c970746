#include "kernel/lower/tile.hpp"

#include <algorithm>
#include <numeric>

#include "kernel/light/tables.hpp"
#include "kernel/resample/shape.hpp"

namespace pixmill::kernel {
namespace {

// A tile grows until it moves enough bytes to repay starting a thread and addressing each row; one that is larger
// still only costs registers. On an H200, 8 bytes lost half the speed on some pairs, and 64 a sixth.
constexpr int kBytesPerThread = 20;
constexpr int kBytesPerRow = 4;

// With less, a GPU cannot start blocks as fast as they finish.
constexpr int kFewestBytes = 40;

// Keeps a warp's staging within the 16 KiB of shared memory that every device has.
constexpr int kEnoughBytes = 160;

// Bounds the kernel's length, and so the time that the driver takes to compile it.
constexpr int kMostComputedSamples = 96;

constexpr int kMostDirectLoads = 3;

int tile_rows(const Plan& plan) {
    int rows = plan.destination.format->step_y();
    for (const Stage& stage : plan.stages) {
        for (int index = 0; index < kComponents; ++index) {
            const int step = stage.destination.format->components[index].step_y;
            for (const Term& term : stage.channels[index].terms) {
                rows = std::lcm(rows, stage.inputs[term.input].down.period() * step);
            }
        }
    }
    return rows;
}

Pieces cut_pieces(const Side& side, int pixels, bool written, bool aligned) {
    Pieces pieces{};
    for (int index = 0; side.format != nullptr && index < side.format->plane_count; ++index) {
        const Plane& plane = side.format->planes[index];
        Piece& piece = pieces[index];
        piece.bytes = plane.row_bytes(pixels);
        piece.unit = std::gcd(piece.bytes, kChunkBytes);
        // The cache serves loads that lie apart, up to a point. Stores that do are written to it piecemeal.
        const int accesses = piece.bytes / piece.unit;
        piece.route = accesses <= (written ? 1 : kMostDirectLoads) ? Route::direct : Route::staged;
        if (!aligned || plane.row_bytes(side.width) % piece.alignment() != 0) piece.route = Route::unaligned;
    }
    return pieces;
}

Tile cut_tile(const Plan& plan, int pixels, bool aligned) {
    return {pixels, tile_rows(plan), cut_pieces(plan.source, pixels, false, aligned),
            cut_pieces(plan.destination, pixels, true, aligned)};
}

// A resampling loads runs of its own length from the source, so a piece there only tells of the widest access.
// Boxes come from rows of any length, and words are what most of those are whole in.
Tile cut_resampled_tile(const Plan& plan, bool aligned) {
    Tile tile = resampled_tile(plan);
    tile.destination = cut_pieces(plan.destination, tile.pixels, true, aligned);
    for (int plane = 0; plane < plan.source.format->plane_count; ++plane) {
        const int row_bytes = plan.boxes ? kWordBytes : plan.source.format->planes[plane].row_bytes(plan.source.width);
        const int unit = aligned ? std::gcd(row_bytes, kChunkBytes) : 1;
        tile.source[plane] = {unit, unit, Route::direct};
    }
    return tile;
}

struct Load {
    int bytes = 0;
    int bytes_wanted = kBytesPerThread;
    int samples = 0;
};

Load weigh(const Plan& plan, const Tile& tile) {
    Load load;
    for (const auto& [side, pieces] : {std::pair{&plan.source, &tile.source}, {&plan.destination, &tile.destination}}) {
        if (side->format == nullptr) continue;
        for (int index = 0; index < side->format->plane_count; ++index) {
            const int rows = side->format->planes[index].rows(tile.rows);
            load.bytes += rows * (*pieces)[index].bytes;
            load.bytes_wanted += rows * ((*pieces)[index].route == Route::unaligned ? 2 : 1) * kBytesPerRow;
        }
    }
    for (const Stage& stage : plan.stages) {
        for (int index = 0; index < kComponents; ++index) {
            const Component& component = stage.destination.format->components[index];
            const Arithmetic arithmetic = stage.channels[index].arithmetic;
            if (arithmetic == Arithmetic::constant || arithmetic == Arithmetic::move) continue;
            load.samples += component.columns(tile.pixels) * component.rows(tile.rows);
        }
    }
    return load;
}

}  // namespace

Tile choose_tile(const Plan& plan, bool aligned, int most_pixels) {
    if (plan.resampling) return cut_resampled_tile(plan, aligned);
    const int cell =
        std::lcm(plan.is_fill() ? 1 : plan.source.format->cell_pixels(), plan.destination.format->cell_pixels());
    Tile tile = cut_tile(plan, cell, aligned);
    for (;;) {
        const Load load = weigh(plan, tile);
        // A tile also takes the pixels beside it through the curves, which a wide one repays.
        const bool is_enough = load.bytes >= std::clamp(load.bytes_wanted, kFewestBytes, kEnoughBytes) &&
                               (!has_curves(plan.pixel_steps) || tile.source[0].bytes > kChunkBytes);
        if (is_enough || 2 * load.samples > kMostComputedSamples || 2 * tile.pixels > most_pixels) return tile;
        tile = cut_tile(plan, 2 * tile.pixels, aligned);
    }
}

bool fits(const Tile& tile, const FrameView& source, const FrameView& destination) {
    const auto suits = [](const Piece& piece, const PlaneView& view) {
        const auto bits = reinterpret_cast<uintptr_t>(view.data) | static_cast<uintptr_t>(view.stride);
        return piece.bytes == 0 || bits % piece.alignment() == 0;
    };
    return std::equal(tile.source.begin(), tile.source.end(), source.begin(), suits) &&
           std::equal(tile.destination.begin(), tile.destination.end(), destination.begin(), suits);
}

}  // namespace pixmill::kernel
