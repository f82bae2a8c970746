#include "kernel/lower/transfer.hpp"

#include <algorithm>

#include "kernel/lower/numbers.hpp"
#include "kernel/lower/tiling.hpp"

namespace pixmill::kernel {
namespace {

constexpr uint32_t kChunkStart = ~uint32_t{kChunkBytes - 1};

// One access of a warp's span: at `position` + `extra` bytes from the span's aligned origin.
struct Move {
    Value position;
    int extra;
    int bytes;
    Value predicate;
};

// The bytes of one row that a warp stages, as accesses that are aligned in global memory.
struct Span {
    Value origin;  // The address of the warp's first piece, rounded down to a chunk.
    Value skew;    // How far it was rounded.
    std::vector<Move> moves;
};

// Where rows share the lanes, neighbouring lanes take different rows, and `row` is this lane's.
Span cut_span(Thread& thread, const Piece& piece, int row_bytes, const RowToRead& row, int binding) {
    const bool aligned = piece.route == Route::staged;
    const int chunk = piece.chunk_bytes;
    const int before = aligned ? round_up(row.bytes_before, chunk) : row.bytes_before;
    const int after = aligned ? round_up(row.bytes_after, chunk) : row.bytes_after;
    const int lanes = kLanes / piece.rows_at_once;
    const Value lane = quotient(thread.lane, piece.rows_at_once);
    const int own_bytes = kLanes * piece.bytes;
    const Value start = thread.warp_column * own_bytes;
    const Value address = thread.row_address(binding, row.row, start);
    const Value first = before == 0 ? 0 : select(less(0, thread.warp_column), -before, 0);
    const Value end = min(thread.constant(row_bytes) - start, own_bytes + after);

    Span span{address, 0, {}};
    Value chunks = multiply_add(lane, chunk, first);
    int longest = before + own_bytes + after;
    int skipped = 0;
    if (!aligned) {
        // The chunks in which the span starts and ends are moved a byte to a lane.
        span.skew = apply(Op::low_word, {address}) & (kChunkBytes - 1);
        span.origin = offset(address, 0 - span.skew);
        for (int done = 0; done < 2 * kChunkBytes; done += lanes) {
            const Value edge = select(less(lane + done, kChunkBytes), first, max(end, first + kChunkBytes));
            const Value position = ((edge + span.skew) & kChunkStart) | (lane & (kChunkBytes - 1));
            span.moves.push_back({position, 0, 1, below(position - span.skew - first, end - first)});
        }
        if (before != 0) chunks = (chunks + span.skew) & kChunkStart;
        skipped = kChunkBytes;
        longest = (longest - 1) / kChunkBytes * kChunkBytes;
    }
    const Value room = end + span.skew - chunks;
    for (int extra = skipped; extra < skipped + longest; extra += lanes * chunk) {
        span.moves.push_back({chunks, extra, chunk, less(extra + chunk - 1, room)});
    }
    return span;
}

// Pieces whose size is a large power of two would all start in the same banks of shared memory, so a gap follows each.
int gap_bytes(const Piece& piece) { return piece.route == Route::staged && piece.bytes % 64 == 0 ? kChunkBytes : 0; }

int leading_bytes(const Piece& piece, const RowToRead& row) {
    return row.bytes_before == 0 ? 0 : round_up(row.bytes_before, kChunkBytes) + gap_bytes(piece);
}

// An unaligned row needs room for its skew, and for the words past its end that a shift reads.
int region_bytes(const Piece& piece, const RowToRead& row) {
    if (piece.route == Route::direct) return 0;
    const int spare = piece.route == Route::unaligned ? 2 * kChunkBytes : 0;
    const int bytes = leading_bytes(piece, row) + kLanes * (piece.bytes + gap_bytes(piece)) +
                      round_up(row.bytes_after, kChunkBytes) + spare;
    // Rows that are moved at once start in different banks.
    constexpr int kBankBytes = kLanes * kWordBytes;
    const int apart = kBankBytes / piece.rows_at_once;
    return piece.rows_at_once == 1 ? bytes : round_up(bytes - apart, kBankBytes) + apart;
}

Place own_piece(const Thread& thread, const Piece& piece, const Place& region) {
    return {Space::shared, multiply_add(thread.lane, piece.bytes + gap_bytes(piece), region.address), region.offset};
}

// Where a move's bytes lie in a region that starts at the warp's first piece.
Place staged_place(const Piece& piece, const Place& region, const Move& move) {
    const Value address = region.address + move.position;
    if (gap_bytes(piece) == 0) return {Space::shared, address, region.offset + move.extra};
    // The division is a multiplication, exact for such small numbers. A neighbour's bytes count as piece -1.
    const Value chunks = (move.position + (move.extra % piece.bytes + piece.bytes)) >> 4;
    const Value pieces = chunks * divide_up(1 << 16, piece.bytes / kChunkBytes) >> 16;
    const int more_pieces = move.extra / piece.bytes - 1;
    return {Space::shared, multiply_add(pieces, kChunkBytes, address),
            region.offset + move.extra + more_pieces * kChunkBytes};
}

// Words that start at any byte of shared memory, loaded `unit` bytes at a time and then shifted into place.
// Narrow loads from lanes that lie far apart queue for the same banks, which costs more than the wide ones' selects.
Values load_skewed(Builder& code, const Place& place, int count, int unit, Value predicate) {
    const Place aligned{Space::shared, place.address & ~static_cast<uint32_t>(unit - 1), place.offset};
    Values words;
    for (int position = 0; position < count * kWordBytes + unit; position += unit) {
        const auto loaded = code.load(aligned.plus(position), unit, predicate);
        words.insert(words.end(), loaded.begin(), loaded.end());
    }
    for (int step = unit / kWordBytes / 2; step > 0; step /= 2) {
        const Value shifts = less(0, place.address & (step * kWordBytes));
        for (int word = 0; word < count + step; ++word) words[word] = select(shifts, words[word + step], words[word]);
    }
    for (int word = 0; word < count; ++word) words[word] = funnel(words[word], words[word + 1], place.address << 3);
    words.resize(count);
    return words;
}

// Whether the byte at `position` from the start of the thread's piece is in the row.
Value is_in_row(const Thread& thread, const Plane& plane, int position) {
    if (position < 0) return both(thread.has_before, thread.inside);
    return position < plane.row_bytes(thread.last_tile_pixels()) ? thread.inside : thread.has_after;
}

// A piece that starts on a multiple of its unit. Its neighbours are loaded narrowly, as few of their words are used.
template <class PlaceAt>
Window load_aligned(Thread& thread, const RowToRead& row, PlaceAt place_at) {
    const Piece& piece = thread.tile.source[row.plane];
    const int word_bytes = std::min(piece.unit, kWordBytes);
    int position = -round_up(row.bytes_before, word_bytes);
    const bool is_staged = piece.route == Route::staged;
    Window window(position, word_bytes);
    while (position < piece.bytes + row.bytes_after) {
        const int bytes = position >= 0 && position < piece.bytes ? piece.unit : word_bytes;
        const Value predicate =
            is_staged ? Value{} : is_in_row(thread, thread.plan.source.format->planes[row.plane], position);
        const int gap = !is_staged ? 0 : divide_down(position, piece.bytes) * gap_bytes(piece);
        window.append(thread.code.load(place_at(position + gap), bytes, predicate));
        position += bytes;
    }
    return window;
}

Window load_unaligned(Thread& thread, const Place& place, const RowToRead& row) {
    const Piece& piece = thread.tile.source[row.plane];
    const int unit = piece.unit == kChunkBytes ? kChunkBytes : kWordBytes;
    const int first = -round_up(row.bytes_before, unit);
    Window window(first, kWordBytes);
    window.append(load_skewed(thread.code, place.plus(first),
                              divide_up(piece.bytes + row.bytes_after - first, kWordBytes), unit, {}));
    return window;
}

template <class PlaceAt, class Predicate>
void store_piece(Thread& thread, const RowToWrite& row, PlaceAt place_at, Predicate predicate_at) {
    const Piece& piece = thread.tile.destination[row.plane];
    const int word_bytes = std::min(piece.unit, kWordBytes);
    for (int position = 0; position < piece.bytes; position += piece.unit) {
        thread.code.store(place_at(position), piece.unit, std::span(row.words).subspan(position / word_bytes),
                          predicate_at(position));
    }
}

// The rows are a plane's, from the first of the thread's tile, and its piece is whole tiles across.
void store_joined(Thread& thread, std::span<const RowToWrite> rows) {
    const Plane& plane = thread.plan.destination.format->planes[rows[0].plane];
    const Piece& piece = thread.tile.destination[rows[0].plane];
    const int word_bytes = std::min(piece.unit, kWordBytes);
    const size_t together = std::min<size_t>(rows.size(), plane.tiling.rows);
    for (; !rows.empty(); rows = rows.subspan(together)) {
        const RowPlaces places = piece_places(thread, true, rows[0].plane, rows[0].row);
        for (int start = 0; start < piece.bytes; start += plane.tiling.bytes) {
            Bits bits;
            for (const RowToWrite& row : rows.first(together)) {
                for (int bit = 8 * start; bit < 8 * (start + plane.tiling.bytes); ++bit)
                    bits.push_back({row.words[bit / 8 / word_bytes], bit % (8 * word_bytes)});
            }
            Values words;
            for (size_t first = 0; first < bits.size(); first += 32)
                words.push_back(gather(std::span(bits).subspan(first, 32)));
            thread.code.store_all(places.at(start), words, both(thread.inside, thread.is_wanted(plane, rows[0].row)));
        }
    }
}

// Stores the row, and those after it that are moved at once, whose regions follow its own.
void flush_staged(Thread& thread, const RowToWrite& first, Place region) {
    const Plane& plane = thread.plan.destination.format->planes[first.plane];
    const Piece& piece = thread.tile.destination[first.plane];
    const Value down = piece.rows_at_once == 1 ? 0 : thread.lane & (piece.rows_at_once - 1);
    const Value row = first.row + down;
    region.address = region.address + down * region_bytes(piece, {});
    const Span span = cut_span(thread, piece, plane.row_bytes(thread.plan.destination.width), {first.plane, row},
                               source_planes(thread.plan) + first.plane);
    for (const Move& move : span.moves) {
        const Place staged = staged_place(piece, {Space::shared, region.address - span.skew, region.offset}, move);
        const bool skewed = piece.route == Route::unaligned && move.bytes == kChunkBytes;
        const auto words =
            skewed ? load_skewed(thread.code, staged, kChunkBytes / kWordBytes, 2 * kWordBytes, move.predicate)
                   : thread.code.load(staged, move.bytes, move.predicate);
        thread.code.store({Space::global, offset(span.origin, move.position), move.extra}, move.bytes, words,
                          both(move.predicate, thread.is_wanted(plane, row)));
    }
}

}  // namespace

Bits Window::sample(const Format& format, int component, int x) const {
    const Component& read = format.components[component];
    const Plane& plane = format.planes[read.plane];
    const int block = divide_down(x, read.block_samples);
    Bits bits(read.depth);
    for (int index = 0; index < read.depth; ++index) {
        const int position = read.bit_offset(x - block * read.block_samples, index);
        bits[index] = bit(block * plane.block_bytes + plane.stored_byte(position / 8), position % 8);
    }
    return with_sign_flipped(read, bits);
}

Bits Palette::colour(const Bits& index, int component) {
    const Value entry = gather(index) * kPaletteEntryBytes;
    const int unit = thread_.tile.source[kPalettePlane].unit;
    Values& words = entries_[entry];
    if (words.empty())
        words = thread_.code.load_all({Space::global, thread_.row_address(kPalettePlane, 0, entry)}, kPaletteEntryBytes,
                                      unit);
    return bits_of(words[kPaletteBytes[component] / unit], kPaletteBytes[component] % unit * 8, 8);
}

int staging_bytes(const Tile& tile, const std::vector<RowToRead>& rows) {
    int bytes = 0;
    for (const RowToRead& row : rows) bytes += region_bytes(tile.source[row.plane], row);
    return bytes;
}

int staging_bytes(const Tile& tile, const Format& destination) {
    int bytes = 0;
    for (int plane = 0; plane < destination.plane_count; ++plane) {
        bytes += destination.planes[plane].rows(tile.rows) * region_bytes(tile.destination[plane], {});
    }
    return bytes;
}

std::vector<Window> read_rows(Thread& thread, const std::vector<RowToRead>& rows, Value staging) {
    struct PendingLoad {
        Place place;
        Move move;
        Values words;
    };
    // Every load is under way before the first is waited for.
    std::vector<Window> windows(rows.size(), Window(0, kWordBytes));
    std::vector<Place> pieces(rows.size());
    std::vector<PendingLoad> pending_loads;
    int region = 0;
    for (size_t index = 0; index < rows.size(); ++index) {
        const RowToRead& row = rows[index];
        const Piece& piece = thread.tile.source[row.plane];
        if (piece.route == Route::direct) {
            const RowPlaces places = piece_places(thread, false, row.plane, row.row);
            windows[index] = load_aligned(thread, row, [&](int position) { return places.at(position); });
            continue;
        }
        const int row_bytes = thread.plan.source.format->planes[row.plane].row_bytes(thread.plan.source.width);
        const Span span = cut_span(thread, piece, row_bytes, row, row.plane);
        const Place origin{Space::shared, staging, region + leading_bytes(piece, row)};
        for (const Move& move : span.moves) {
            const Place global{Space::global, offset(span.origin, move.position), move.extra};
            const Place staged = staged_place(piece, origin, move);
            // Unaligned rows have more loads than the compiler keeps in flight through registers.
            if (move.bytes == kChunkBytes && piece.route == Route::unaligned) {
                thread.code.fetch(global, staged, move.predicate);
            } else {
                pending_loads.push_back({staged, move, thread.code.load(global, move.bytes, move.predicate)});
            }
        }
        pieces[index] = own_piece(thread, piece, {Space::shared, staging + span.skew, origin.offset});
        region += region_bytes(piece, row);
    }
    for (const PendingLoad& pending : pending_loads)
        thread.code.store(pending.place, pending.move.bytes, pending.words, pending.move.predicate);
    if (region != 0) thread.code.sync();
    for (size_t index = 0; index < rows.size(); ++index) {
        const Route route = thread.tile.source[rows[index].plane].route;
        if (route == Route::staged)
            windows[index] =
                load_aligned(thread, rows[index], [&](int position) { return pieces[index].plus(position); });
        if (route == Route::unaligned) windows[index] = load_unaligned(thread, pieces[index], rows[index]);
    }
    return windows;
}

void write_rows(Thread& thread, const std::vector<RowToWrite>& rows, Value staging, bool staging_was_used) {
    const Format& format = *thread.plan.destination.format;
    if (staging_was_used && staging_bytes(thread.tile, format) != 0) thread.code.sync();
    std::vector<std::pair<const RowToWrite*, Place>> staged;
    int region = 0;
    for (const RowToWrite& row : rows) {
        const Piece& piece = thread.tile.destination[row.plane];
        const Plane& plane = format.planes[row.plane];
        if (piece.joins_rows) {
            if (&row == rows.data() || (&row - 1)->plane != row.plane)
                store_joined(thread, {&row, static_cast<size_t>(plane.rows(thread.tile.rows))});
            continue;
        }
        if (piece.route == Route::direct) {
            const RowPlaces places = piece_places(thread, true, row.plane, row.row);
            store_piece(
                thread, row, [&](int position) { return places.at(position); },
                [&](int position) {
                    return both(is_in_row(thread, plane, position), thread.is_wanted(plane, row.row));
                });
            continue;
        }
        const Place own = own_piece(thread, piece, {Space::shared, staging, region});
        store_piece(
            thread, row, [&](int position) { return own.plus(position); }, [](int) { return Value{}; });
        staged.emplace_back(&row, Place{Space::shared, staging, region});
        region += region_bytes(piece, {});
    }
    if (!staged.empty()) thread.code.sync();
    for (size_t index = 0; index < staged.size();) {
        const auto& [row, place] = staged[index];
        flush_staged(thread, *row, place);
        index += thread.tile.destination[row->plane].rows_at_once;
    }
}

}  // namespace pixmill::kernel
