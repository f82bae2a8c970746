#include "kernel/lower/tile.hpp"

#include <algorithm>
#include <numeric>

#include "kernel/light/tables.hpp"
#include "kernel/lower/source.hpp"
#include "kernel/lower/transfer.hpp"
#include "kernel/resample/shape.hpp"

namespace pixmill::kernel {
namespace {

// A tile grows until it moves enough bytes to repay starting a thread and addressing each row; one that is larger
// still only costs registers. On an H200, 8 bytes lost half the speed on some pairs, and 64 a sixth.
constexpr int kBytesPerThread = 20;
constexpr int kBytesPerRow = 4;

// With less, a GPU cannot start blocks as fast as they finish.
constexpr int kFewestBytes = 40;

// What every device has.
constexpr int kLeastSharedBytes = 16 * 1024;

// Keeps a warp's staging within that.
constexpr int kEnoughBytes = 160;

// Bounds the kernel's length, and so the time that the driver takes to compile it.
constexpr int kMostComputedSamples = 96;

constexpr int kMostDirectLoads = 3;

int tile_rows(const Plan& plan) {
    int rows = std::lcm(plan.destination.format->step_y(), mosaic_period(plan));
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

// A palette's piece is one entry.
Piece palette_piece(bool aligned) { return {kPaletteEntryBytes, aligned ? kPaletteEntryBytes : 1, Route::direct}; }

// A plane in tiles has no long runs to stage, so its accesses are direct, and as narrow as they have to be.
int unit_in_tiles(const Plane& plane, int unit, int row_bytes, bool aligned) {
    return aligned ? std::gcd(std::gcd(unit, plane.tiling.bytes), row_bytes) : 1;
}

Pieces cut_pieces(const Side& side, int pixels, bool written, bool aligned) {
    Pieces pieces{};
    for (int index = 0; side.format != nullptr && index < side.format->picture_planes(); ++index) {
        const Plane& plane = side.format->planes[index];
        Piece& piece = pieces[index];
        piece.bytes = plane.row_bytes(pixels);
        piece.unit = std::gcd(piece.bytes, kChunkBytes);
        // The cache serves loads that lie apart, up to a point. Stores that do are written to it piecemeal.
        const int accesses = piece.bytes / piece.unit;
        piece.route = accesses <= (written ? 1 : kMostDirectLoads) ? Route::direct : Route::staged;
        if (!aligned || plane.row_bytes(side.width) % piece.alignment() != 0) piece.route = Route::unaligned;
        if (plane.is_tiled())
            piece = {piece.bytes, unit_in_tiles(plane, piece.unit, plane.row_bytes(side.width), aligned),
                     Route::direct};
    }
    if (side.format != nullptr && side.format->has_palette) pieces[kPalettePlane] = palette_piece(aligned);
    return pieces;
}

Tile cut_tile(const Plan& plan, int pixels, bool aligned, int rows = 1) {
    return {pixels, std::lcm(tile_rows(plan), rows), cut_pieces(plan.source, pixels, false, aligned),
            cut_pieces(plan.destination, pixels, true, aligned)};
}

// The fewest pixels whose bytes are a multiple of `bytes` in each plane of a format in tiles.
int pixels_for(const Format& tiled, int bytes) {
    const Plane& chroma = tiled.planes[1];
    return std::lcm(chroma.block_bytes, bytes) / chroma.block_bytes * chroma.block_pixels;
}

// Narrow tiles would be written a few bytes at a time, which is up to ten times as slow. So a thread takes as many rows
// as fill a chunk or two, where the picture is whole tiles of the threads.
std::optional<Tile> with_rows_joined(const Plan& plan, int cell) {
    constexpr int kNarrowBytes = 8;
    constexpr int kUsualPixels = 8;
    const Side& to = plan.destination;
    const int tile_bytes = to.format->planes[0].tiling.bytes;
    if (!to.format->is_tiled() || tile_bytes > kNarrowBytes) return std::nullopt;
    const int own_pixels = pixels_for(*to.format, tile_bytes);
    Tile tile = cut_tile(plan, std::lcm(cell, own_pixels), true);
    tile.rows = std::lcm(tile.rows, own_pixels > kUsualPixels ? 4 : 8);
    if (tile.pixels > std::max(own_pixels, kUsualPixels) || to.width % tile.pixels != 0 || to.height % tile.rows != 0)
        return std::nullopt;
    for (Piece& piece : tile.destination) piece.joins_rows = true;
    return tile;
}

// Malvar's filter reaches two rows each way, which a higher tile repays.
std::optional<Tile> for_demosaicing(const Plan& plan, int cell) {
    constexpr int kPixels = 8;
    if (!plan.demosaicing || plan.demosaicing->reach() < 2 || kPixels % cell != 0) return std::nullopt;
    return cut_tile(plan, kPixels, true, 4);
}

// Blocks of five bytes in tiles of whole words would otherwise be moved a byte at a time.
std::optional<Tile> in_whole_words(const Plan& plan, int cell) {
    for (const Format* format : {plan.source.format, plan.destination.format}) {
        if (format != nullptr && format->is_tiled() && format->planes[0].tiling.bytes % kWordBytes == 0 &&
            format->planes[0].block_bytes > kWordBytes && pixels_for(*format, kWordBytes) % cell == 0)
            return cut_tile(plan, pixels_for(*format, kWordBytes), true);
    }
    return std::nullopt;
}

bool fits_every_device(const Plan& plan, const Tile& tile) {
    return std::max(staging_bytes(tile, find_footprint(plan, tile).reads),
                    staging_bytes(tile, *plan.destination.format)) <= kLeastSharedBytes;
}

// A resampling loads runs of its own length from the source, so a piece there only tells of the widest access.
// Boxes come from rows of any length, and words are what most of those are whole in.
Tile cut_resampled_tile(const Plan& plan, bool aligned, int most_pixels) {
    Tile tile = resampled_tile(plan, most_pixels);
    tile.destination = cut_pieces(plan.destination, tile.pixels, true, aligned);
    for (int plane = 0; plane < plan.source.format->picture_planes(); ++plane) {
        const Plane& stored = plan.source.format->planes[plane];
        const int row_bytes = plan.boxes ? kWordBytes : stored.row_bytes(plan.source.width);
        const int unit = unit_in_tiles(stored, kChunkBytes, row_bytes, aligned);
        tile.source[plane] = {unit, unit, Route::direct};
    }
    if (plan.source.format->has_palette) tile.source[kPalettePlane] = palette_piece(aligned);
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
        for (int index = 0; index < side->format->picture_planes(); ++index) {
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

Tile choose_tile(const Plan& plan, bool aligned, int most_pixels, int rows) {
    if (plan.resampling) return cut_resampled_tile(plan, aligned, most_pixels);
    const int cell =
        std::lcm(plan.is_fill() ? 1 : plan.source.format->cell_pixels(), plan.destination.format->cell_pixels());
    for (const auto propose : {with_rows_joined, for_demosaicing, in_whole_words}) {
        const std::optional<Tile> tile = aligned && plan.stages.size() == 1 ? propose(plan, cell) : std::nullopt;
        if (tile && fits_every_device(plan, *tile)) return *tile;
    }
    Tile tile = cut_tile(plan, std::lcm(cell, mosaic_period(plan)), aligned, rows);
    if (const Load load = weigh(plan, tile); load.bytes > kEnoughBytes || load.samples > kMostComputedSamples)
        tile.rows = tile_rows(plan);
    for (;;) {
        const Load load = weigh(plan, tile);
        // A tile also takes the pixels beside it through the curves, which a wide one repays.
        const bool is_enough = load.bytes >= std::clamp(load.bytes_wanted, kFewestBytes, kEnoughBytes) &&
                               (!has_curves(plan.pixel_steps) || tile.source[0].bytes > kChunkBytes);
        if (is_enough || 2 * load.samples > kMostComputedSamples || 2 * tile.pixels > most_pixels) return tile;
        tile = cut_tile(plan, 2 * tile.pixels, aligned, tile.rows);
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
