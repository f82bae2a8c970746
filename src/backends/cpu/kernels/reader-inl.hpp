// Reads YUV for the fused kernels, as YuvReader says. Like every Highway header, this is read once per target.
#if defined(PIXMILL_CPU_READER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXMILL_CPU_READER_INL
#undef PIXMILL_CPU_READER_INL
#else
#define PIXMILL_CPU_READER_INL
#endif

#include "backends/cpu/kernels/order-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pixmill::cpu::HWY_NAMESPACE {

HWY_INLINE U16 blend(U16 near, U16 far, Down down) {
    const U16 middle = hn::AverageRound(near, far);
    return down == Down::one_one ? middle : hn::AverageRound(near, middle);
}

// Doubles kCount rows of aligned samples linearly, a vector of each per iteration. The neighbours of a vector's end
// samples come from the iterations on either side; at the ends of the call, from a read that is one sample further out.
template <size_t kCount, int kSampleBytes = 2>
class Doubler {
public:
    using Rows = std::array<U16, kCount>;

    // read(sample) gives the vectors that start at that sample.
    template <class Read>
    HWY_INLINE Doubler(const Tile& tile, int iterations, bool centred, const Read& read)
        : last_((iterations - 1) * kSamples),
          beyond_(tile.ends_row ? 0 : 1),
          centred_(centred),
          here_(read(0)),
          before_(here_) {
        if (!centred) return;
        if (!tile.starts_row) before_ = read(-1);
        PIXMILL_UNROLL
        for (U16& row : before_) row = slide<kSampleBytes>(row, row);
    }

    // For each row, the even samples and the odd ones.
    template <class Read>
    HWY_INLINE std::array<Two<U16>, kCount> next(ptrdiff_t sample, const Read& read) {
        const bool is_last = sample == last_;
        Rows after = read(sample + (is_last ? beyond_ : kSamples));
        if (HWY_UNLIKELY(is_last)) {
            PIXMILL_UNROLL
            for (U16& row : after) row = slide<kVectorBytes - kSampleBytes>(row, row);
        }
        std::array<Two<U16>, kCount> doubled;
        PIXMILL_UNROLL
        for (size_t row = 0; row < kCount; ++row) {
            doubled[row] = {here_[row], hn::AverageRound(here_[row], slide<kSampleBytes>(here_[row], after[row]))};
        }
        if (centred_) {
            PIXMILL_UNROLL
            for (size_t row = 0; row < kCount; ++row) {
                const U16 left = slide<kVectorBytes - kSampleBytes>(before_[row], here_[row]);
                doubled[row] = {blend(here_[row], left, Down::three_one),
                                hn::AverageRound(here_[row], doubled[row][1])};
            }
            before_ = here_;
        }
        here_ = after;
        return doubled;
    }

    static constexpr ptrdiff_t kSamples = kVectorBytes / kSampleBytes;

private:
    ptrdiff_t last_;
    ptrdiff_t beyond_;
    bool centred_;
    Rows here_;
    Rows before_;
};

// One iteration's luma, first and second chroma, aligned: of the even pixels and of the odd ones.
using YuvLanes = std::array<Two<U16>, 3>;

template <Storage kStorage>
class YuvRows {
public:
    HWY_INLINE YuvRows(const YuvReader& settings, const Step& step, const Tile& tile)
        : split_(in_each_block(settings.split)),
          pairs_{in_each_block(settings.pairs[0]), in_each_block(settings.pairs[1])},
          luma_alignment_(alignment(settings.luma)),
          chroma_alignment_(alignment(settings.chroma)) {
        PIXMILL_UNROLL
        for (size_t input = 0; input < rows_.size(); ++input) rows_[input] = tile.at(step.inputs[input]);
    }

    // A component that has a sample for every pixel.
    [[nodiscard]] HWY_INLINE Two<U16> whole(int input, ptrdiff_t pixel) const {
        const uint8_t* const from = rows_[input] + pixel * (kStorage <= Storage::byte_pairs ? 1 : 2);
        prefetch_ahead<kStorage <= Storage::byte_pairs ? 1 : 2>(from);
        if constexpr (kStorage <= Storage::byte_pairs) return as_high_bytes(load(kU8, from));
        if constexpr (kStorage == Storage::byte_quads) return as_high_bytes(load_halves_of_blocks(from, split_)[0]);
        auto [even, odd] = load_halves_of_blocks(from, in_each_block<kUnzip<2>>());
        const U16 by = input == YuvReader::kLuma ? luma_alignment_ : chroma_alignment_;
        return {align(even, by), align(odd, by)};
    }

    // Both chroma components of half the width, from the input of the first.
    [[nodiscard]] HWY_INLINE Two<U16> halved(int input, ptrdiff_t sample) const {
        const uint8_t* const first = rows_[input];
        const uint8_t* const second = rows_[input + 1];
        if constexpr (kStorage == Storage::bytes) {
            return {load_as_high_bytes(first + sample), load_as_high_bytes(second + sample)};
        } else if constexpr (kStorage == Storage::words) {
            return {align(load(kU8, first + 2 * sample), chroma_alignment_),
                    align(load(kU8, second + 2 * sample), chroma_alignment_)};
        } else if constexpr (kStorage == Storage::word_pairs) {
            auto words = load_halves_of_blocks(first + 4 * sample, split_);
            return {align(words[0], chroma_alignment_), align(words[1], chroma_alignment_)};
        } else {
            const U8 pairs = kStorage == Storage::byte_pairs ? load(kU8, first + 2 * sample)
                                                             : load_halves_of_blocks(first + 4 * sample, split_)[1];
            return {as_words(shuffle(pairs, pairs_[0])), as_words(shuffle(pairs, pairs_[1]))};
        }
    }

private:
    // Planar words have their samples at the bottom, and paired ones at the top.
    static HWY_INLINE U16 alignment(Alignment how) {
        return hn::Set(kU16, kStorage == Storage::words ? how.factor : how.mask);
    }
    static HWY_INLINE U16 align(U8 words, U16 by) {
        return kStorage == Storage::words ? hn::Mul(as_words(words), by) : hn::And(as_words(words), by);
    }

    std::array<const uint8_t*, YuvReader::kAlpha> rows_;
    U8 split_;
    Two<U8> pairs_;
    U16 luma_alignment_;
    U16 chroma_alignment_;
};

// Calls write(pixel, lanes) for each iteration. Across::up_cosited stands for both linear filters.
template <Storage kStorage, Across kAcross, class Write>
HWY_INLINE void read_yuv(const YuvReader& settings, const Step& step, const Tile& tile, int iterations,
                         const Write& write) {
    YuvRows<kStorage> rows(settings, step, tile);
    const ptrdiff_t end = iterations * kVectorBytes;
    if constexpr (kAcross == Across::same) {
        for (ptrdiff_t pixel = 0; pixel < end; pixel += kVectorBytes) {
            write(pixel, YuvLanes{rows.whole(YuvReader::kLuma, pixel), rows.whole(YuvReader::kFirst, pixel),
                                  rows.whole(YuvReader::kSecond, pixel)});
        }
    } else if constexpr (kAcross == Across::repeat) {
        for (ptrdiff_t sample = 0; 2 * sample < end; sample += kVectorBytes / 2) {
            auto [first, second] = rows.halved(YuvReader::kFirst, sample);
            write(2 * sample, YuvLanes{rows.whole(YuvReader::kLuma, 2 * sample), {first, first}, {second, second}});
        }
    } else {
        const Down down = settings.down;
        const auto read = [&](ptrdiff_t sample) PIXMILL_LAMBDA {
            Two<U16> near = rows.halved(YuvReader::kFirst, sample);
            if (kStorage == Storage::byte_quads || down == Down::one) return near;
            Two<U16> far = rows.halved(YuvReader::kFarFirst, sample);
            return Two<U16>{blend(near[0], far[0], down), blend(near[1], far[1], down)};
        };
        Doubler<2> doubler(tile, iterations, settings.across == Across::up_centred, read);
        for (ptrdiff_t sample = 0; 2 * sample < end; sample += kVectorBytes / 2) {
            auto [first, second] = doubler.next(sample, read);
            write(2 * sample, YuvLanes{rows.whole(YuvReader::kLuma, 2 * sample), first, second});
        }
    }
}

// Family<storage, across>::run for the reader. Only planes have chroma for every pixel.
template <template <Storage, Across> class Family, Storage kStorage>
Kernel with_across(Across across) {
    if constexpr (kStorage == Storage::bytes || kStorage == Storage::words) {
        if (across == Across::same) return Family<kStorage, Across::same>::run;
    }
    return across == Across::repeat ? Family<kStorage, Across::repeat>::run : Family<kStorage, Across::up_cosited>::run;
}

template <template <Storage, Across> class Family>
Kernel with_reader(const YuvReader& reader) {
    switch (reader.storage) {
    case Storage::bytes: return with_across<Family, Storage::bytes>(reader.across);
    case Storage::byte_pairs: return with_across<Family, Storage::byte_pairs>(reader.across);
    case Storage::byte_quads: return with_across<Family, Storage::byte_quads>(reader.across);
    case Storage::words: return with_across<Family, Storage::words>(reader.across);
    default: return with_across<Family, Storage::word_pairs>(reader.across);
    }
}

}  // namespace pixmill::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
