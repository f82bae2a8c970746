// Walks a program over the tiles of a band of rows. It alone knows of edges, and of memory beyond the cache.
#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/runner.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/dispatch.hpp"
#include "backends/cpu/kernels/ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {
namespace {

ptrdiff_t bytes_to_line(const std::byte* address) {
    return static_cast<ptrdiff_t>(-reinterpret_cast<uintptr_t>(address) % kLineBytes);
}

// Runs of cache lines that are worked off a few at a time between the steps, so that memory and arithmetic overlap.
template <int kCapacity>
class Backlog {
public:
    HWY_INLINE void add(const std::byte* from, std::byte* to, ptrdiff_t lines) { runs_[count_++] = {from, to, lines}; }

    template <class Action>
    HWY_INLINE void work(ptrdiff_t lines, Action action) {
        for (; next_ < count_; ++next_) {
            Run& run = runs_[next_];
            const ptrdiff_t now = std::min(lines, run.lines);
            const std::byte* const from = run.from;
            std::byte* const to = run.to;
            for (ptrdiff_t at = 0; at < now * kLineBytes; at += kLineBytes) action(from + at, to + at);
            if (now < run.lines) {
                run = {from + now * kLineBytes, to + now * kLineBytes, run.lines - now};
                return;
            }
            lines -= now;
        }
        next_ = count_ = 0;
    }

private:
    struct Run {
        const std::byte* from;
        std::byte* to;
        ptrdiff_t lines;
    };

    std::array<Run, kCapacity> runs_;
    int next_ = 0;
    int count_ = 0;
};

struct StreamLine {
    HWY_INLINE void operator()(const std::byte* from, std::byte* to) const {
        PIXMILL_UNROLL
        for (ptrdiff_t at = 0; at < kLineBytes; at += kVectorBytes) {
            hn::Stream(load(kU32, from + at), kU32, reinterpret_cast<uint32_t*>(to + at));
        }
    }
};

struct PrefetchLine {
    HWY_INLINE void operator()(const std::byte* from, std::byte* /*to*/) const { prefetch(from); }
};

constexpr ptrdiff_t kAllLines = PTRDIFF_MAX;

class Band {
public:
    Band(const Program& program, const FrameView& source, const FrameView& destination, RowRange rows, Stores stores)
        : program_(program), source_(source), destination_(destination), rows_(rows), stores_(stores) {
        tile_.places[kScratchPlace] = scratch_.data();
    }

    void run() {
        const int height = program_.tile_rows;
        const int first_top = divide_down(rows_.first - program_.first_row, height) * height;
        ahead_.top = first_top;
        find_sources(ahead_);
        for (int lead = 0; lead < program_.prefetch_tiles; ++lead) {
            look_ahead();
            prefetches_.work(kAllLines, PrefetchLine{});
        }
        for (here_.top = first_top; here_.top + program_.first_row < rows_.end; here_.top += height) {
            tile_.top = here_.top;
            find_sources(here_);
            find_destinations();
            for (here_.column = 0; here_.column < program_.tiles_across; ++here_.column) run_tile();
        }
        if (stores_ == Stores::streamed) {
            writes_.work(kAllLines, StreamLine{});
            hwy::FlushStream();
        }
    }

private:
    struct Cursor {
        int top = 0;
        int column = 0;
        unsigned live = 0;                               // The tile's rows that lie in the band.
        std::array<std::byte*, kMaxSourceRows> sources;  // Null where no live row needs one.
    };

    struct Output {
        std::byte* row;      // Null outside the band.
        std::byte* written;  // The end of what has been written or put in the backlog.
    };

    void find_sources(Cursor& cursor) const {
        cursor.live = 0;
        for (int index = 0; index < program_.tile_rows; ++index) {
            const int row = cursor.top + program_.first_row + index;
            if (row >= rows_.first && row < rows_.end) cursor.live |= 1U << index;
        }
        std::byte** found = cursor.sources.data();
        for (const SourceRow& row : program_.sources) {
            int index = row.index(cursor.top);
            if (index < 0 || index >= row.plane_rows) {
                index = program_.row_edges[row.plane].source_index(index, {}, row.plane_rows);
            }
            *found++ = (row.rows & cursor.live) != 0 ? source_[row.plane].row(index) : nullptr;
        }
    }

    void find_destinations() {
        Output* output = outputs_.data();
        for (const DestinationRow& row : program_.destinations) {
            std::byte* const start =
                (row.rows & here_.live) != 0 ? destination_[row.plane].row(row.index(here_.top)) : nullptr;
            *output++ = {start, start};
            if (start == nullptr || stores_ != Stores::streamed) continue;
            // A line that the row only partly covers takes ordinary stores, which would wait for it.
            if (bytes_to_line(start) != 0) hwy::Prefetch(start);
            if (bytes_to_line(start + row.row_bytes) != 0) hwy::Prefetch(start + row.row_bytes - 1);
        }
    }

    HWY_INLINE void look_ahead() {
        std::byte* const* start = ahead_.sources.data();
        for (const SourceRow& row : program_.sources) {
            std::byte* const data = *start++;
            if (data == nullptr || !row.fresh) continue;
            const int left = ahead_.column * row.tile_bytes;
            std::byte* const from = data + left + (left == 0 ? 0 : bytes_to_line(data + left));
            const std::byte* const end = data + std::min(left + row.tile_bytes, row.row_bytes);
            const ptrdiff_t lines = (end + bytes_to_line(end) - from + kLineBytes - 1) / kLineBytes;
            prefetches_.add(from, from, lines);
        }
        if (++ahead_.column < program_.tiles_across) return;
        ahead_.column = 0;
        ahead_.top += program_.tile_rows;
        find_sources(ahead_);
    }

    HWY_INLINE void run_tile() {
        const int last = here_.column + 1 == program_.tiles_across ? 1 : 0;
        look_ahead();
        place_sources(last);
        place_destinations(last);
        for (const Step& step : program_.steps) {
            prefetches_.work(program_.prefetch_lines, PrefetchLine{});
            if ((step.rows & here_.live) != 0) step.kernel(step, tile_, step.turns[last]);
            writes_.work(program_.stream_lines, StreamLine{});
        }
        prefetches_.work(kAllLines, PrefetchLine{});
        writes_.work(kAllLines, StreamLine{});
        deliver(last);
    }

    HWY_INLINE void place_sources(int last) {
        size_t index = 0;
        for (const SourceRow& row : program_.sources) {
            std::byte* const data = here_.sources[index];
            const int left = here_.column * row.tile_bytes;
            std::byte*& place = tile_.places[kFirstSourcePlace + index++];
            if (data == nullptr) {
                place = &scratch_[row.buffer];
            } else if (left + row.low >= 0 && left + row.high[last] <= row.plain_bytes) {
                place = data + left;
            } else {
                place = copy_with_edges(row, data, left, left + row.high[last]);
            }
        }
    }

    HWY_NOINLINE std::byte* copy_with_edges(const SourceRow& row, const std::byte* data, int left, int end) {
        std::byte* const copy = &scratch_[row.buffer];
        const int first = std::max(left + row.low, 0);
        std::memcpy(copy + (first - left), data + first, std::min(end, row.row_bytes) - first);
        for (const BitMove& move : program_.edge_moves[row.plane]) {
            if (move.to_byte < left + row.low || move.to_byte >= end) continue;
            const auto mask = static_cast<std::byte>(move.mask());
            std::byte& byte = copy[move.to_byte - left];
            byte = (byte & ~mask) | (data[move.from_byte] >> move.from_bit << move.to_bit & mask);
        }
        return copy;
    }

    HWY_INLINE std::byte* staging(const DestinationRow& row, bool other) {
        return &scratch_[other ? row.other_buffer : row.buffer];
    }

    HWY_INLINE void place_destinations(int last) {
        size_t index = 0;
        for (const DestinationRow& row : program_.destinations) {
            std::byte* const data = outputs_[index].row;
            const int left = here_.column * row.tile_bytes;
            const bool direct = stores_ == Stores::direct && data != nullptr && left + row.high[last] <= row.row_bytes;
            tile_.places[kFirstDestinationPlace + index++] = direct ? data + left : staging(row, flipped_);
        }
    }

    HWY_INLINE void deliver(int last) {
        size_t index = 0;
        for (const DestinationRow& row : program_.destinations) {
            Output& output = outputs_[index];
            std::byte* const made = tile_.places[kFirstDestinationPlace + index++];
            if (output.row == nullptr) continue;
            const int left = here_.column * row.tile_bytes;
            const int bytes = last != 0 ? row.row_bytes - left : row.tile_bytes;
            if (last != 0) clear_unused(program_.unused_bits[row.plane], made + bytes);
            if (stores_ == Stores::streamed) {
                stream(output, made + bytes, output.row + left + bytes, last != 0 ? nullptr : staging(row, !flipped_));
            } else if (made != output.row + left) {
                std::memcpy(output.row + left, made, bytes);
            }
        }
        if (stores_ == Stores::streamed) flipped_ = !flipped_;
    }

    static void clear_unused(const std::vector<uint8_t>& unused, std::byte* end) {
        std::byte* byte = end - unused.size();
        for (const uint8_t bits : unused) *byte++ &= ~std::byte{bits};
    }

    // Only whole lines are streamed. What is left of a tile goes in front of the next one's buffer, if there is one.
    HWY_INLINE void stream(Output& output, const std::byte* made_end, std::byte* end, std::byte* next_buffer) {
        std::byte* to = output.written;
        if (const ptrdiff_t head = std::min(bytes_to_line(to), end - to); head != 0) {
            std::memcpy(to, made_end - (end - to), head);
            to += head;
        }
        const ptrdiff_t lines = (end - to) / kLineBytes;
        writes_.add(made_end - (end - to), to, lines);
        output.written = to += lines * kLineBytes;
        if (to == end) return;
        if (next_buffer == nullptr) {
            std::memcpy(to, made_end - (end - to), end - to);
        } else {
            std::memcpy(next_buffer - kLineBytes, made_end - kLineBytes, kLineBytes);
        }
    }

    alignas(kLineBytes) std::array<std::byte, kScratchBytes> scratch_;
    const Program& program_;
    const FrameView& source_;
    const FrameView& destination_;
    RowRange rows_;
    Stores stores_;
    bool flipped_ = false;
    Tile tile_;
    Cursor here_;
    Cursor ahead_;
    std::array<Output, kMaxDestinationRows> outputs_;
    Backlog<kMaxSourceRows> prefetches_;
    Backlog<kMaxDestinationRows> writes_;
};

void run_band(const Program& program, const FrameView& source, const FrameView& destination, RowRange rows,
              Stores stores) {
    Band(program, source, destination, rows, stores).run();
}

}  // namespace
}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixmill::cpu {

Runner find_runner(const Target& target) { return PIXMILL_FOR_TARGET(target, run_band); }

}  // namespace pixmill::cpu
#endif
