#include "kernel/lower/textures.hpp"

#include <numeric>

#include "kernel/lower/transfer.hpp"

namespace pixmill::kernel {
namespace {

// NVIDIA keeps 16 bytes of each of two rows in one sector of its cache. A warp that stores along one row writes half
// sectors, which on an H200 takes up to twice as long.
constexpr int kRowsInSector = 2;

// Rows are not paired where a warp would then stage more than this.
constexpr int kMostPairedBytes = 8 * 1024;

// A texture is at its full speed only where neighbouring lanes take neighbouring texels. For pieces of up to this many
// typed ones, staging costs more than it gains.
constexpr int kMostDirectTexels = 2;

// Other plans are bound by their arithmetic, and need their shared memory for themselves.
bool is_bound_by_memory(const Plan& plan) { return plan.stages.size() == 1 && !plan.resampling; }

// A packed source in typed words is quickest in a tile that reads it directly.
bool wants_narrow_tile(const Plan& plan, const TexelFormats& formats) {
    return formats.source[0].is_typed() && formats.source[0].bytes == kWordBytes &&
           plan.source.format->plane_count == 1 && plan.source.format->planes[0].block_bytes == kWordBytes &&
           is_bound_by_memory(plan) && !plan.demosaicing;
}

// So that the planes have pairs of rows. Several typed planes are limited by the count of their texels instead.
int wanted_rows(const Plan& plan, const TexelFormat& written) {
    const Format& to = *plan.destination.format;
    if (!written.is_texture() || !is_bound_by_memory(plan) || (written.is_typed() && to.plane_count > 1)) return 1;
    return kRowsInSector * std::max(to.step_y(), plan.is_fill() ? 1 : plan.source.format->step_y());
}

// As timed on an H200. Staging also repays itself for a piece of one chunk, whose neighbours then need no loads.
bool is_read_directly(const Piece& piece, const Plane& plane) {
    if (piece.texels.is_typed()) return piece.bytes <= std::max(kMostDirectTexels * piece.texels.bytes, kWordBytes);
    const int one_access = plane.block_bytes < kWordBytes ? 2 * kWordBytes : kWordBytes;
    return one_access % piece.bytes == 0;
}

// A resampling stages nothing that it reads.
void route_reads(Piece& piece, const Plane& plane, int width, bool resamples) {
    const int row_bytes = plane.row_bytes(width);
    const bool is_wide = !resamples && !is_read_directly(piece, plane);
    if (piece.texels.is_typed()) {
        piece.chunk_bytes = std::max<int>(piece.texels.bytes, kWordBytes);
        piece.route = is_wide && row_bytes % piece.chunk_bytes == 0 ? Route::staged : Route::direct;
        if (piece.route == Route::direct) piece.unit = piece.texels.bytes;
    } else if (is_wide && piece.route == Route::direct) {
        piece.chunk_bytes = std::gcd(row_bytes, kChunkBytes);
        piece.route = Route::staged;
    }
}

void route_writes(Piece& piece, int row_bytes, bool resamples, bool pairs_rows) {
    if (piece.texels.is_typed()) {
        piece.chunk_bytes = piece.texels.bytes;
        const bool is_wide = piece.bytes > (resamples ? kMostDirectTexels : 1) * piece.texels.bytes;
        piece.route = is_wide ? Route::staged : Route::direct;
        if (!is_wide) piece.unit = piece.texels.bytes;
    } else if (piece.route == Route::direct) {
        piece.chunk_bytes = std::gcd(row_bytes, kChunkBytes);
    }
    if (!pairs_rows) return;
    piece.rows_at_once = kRowsInSector;
    if (piece.route == Route::direct) piece.route = Route::staged;
}

Tile with_texels(const Plan& plan, Tile tile, const TexelFormats& formats, bool pairs_rows) {
    const bool resamples = plan.resampling.has_value();
    for (int index = 0; index < kMaxPlanes; ++index) {
        Piece& read = tile.source[index];
        Piece& written = tile.destination[index];
        read.texels = formats.source[index];
        written.texels = formats.destination[index];
        if (read.texels.is_texture())
            route_reads(read, plan.source.format->planes[index], plan.source.width, resamples);
        if (!written.texels.is_texture()) continue;
        const Plane& plane = plan.destination.format->planes[index];
        route_writes(written, plane.row_bytes(plan.destination.width), resamples,
                     pairs_rows && plane.rows(tile.rows) % kRowsInSector == 0);
    }
    return tile;
}

}  // namespace

TextureStart texture_start(const Plan& plan, bool is_written, int plane) {
    const Side& whole = is_written ? plan.whole_destination : plan.whole_source;
    const Region& view = is_written ? plan.destination_view : plan.source_view;
    const Plane& stored = whole.format->planes[plane];
    const bool flips = !is_written && plan.flips;
    const int row = stored.rows(view.top) + (flips ? stored.rows(plan.source.height) - 1 : 0);
    const bool bottom_up = whole.format->bottom_up;
    return {stored.row_bytes(view.left), bottom_up ? stored.rows(whole.height) - 1 - row : row, flips != bottom_up};
}

Tile choose_tile(const Plan& plan, bool aligned, const TexelFormats& formats, int most_pixels) {
    const auto is_skewed = [&](const TexelFormat& format, bool is_written, int plane) {
        return format.kind == TexelFormat::Kind::untyped &&
               texture_start(plan, is_written, plane).byte % kChunkBytes != 0;
    };
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
        if (is_skewed(formats.source[plane], false, plane) || is_skewed(formats.destination[plane], true, plane))
            aligned = false;
    }
    int rows = wanted_rows(plan, formats.destination[0]);
    if (wants_narrow_tile(plan, formats)) {
        most_pixels = std::min(most_pixels, kMostDirectTexels * plan.source.format->cell_pixels());
        rows = std::lcm(rows, kRowsInSector);
    }
    if (plan.resampling && formats.destination[0].is_typed()) most_pixels = std::min(most_pixels, kMostDirectTexels);
    const Tile tile = choose_tile(plan, aligned, most_pixels, rows);
    const Tile paired = with_texels(plan, tile, formats, is_bound_by_memory(plan));
    return staging_bytes(paired, *plan.destination.format) <= kMostPairedBytes
               ? paired
               : with_texels(plan, tile, formats, false);
}

}  // namespace pixmill::kernel
