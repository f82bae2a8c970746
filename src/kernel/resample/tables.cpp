#include "kernel/resample/tables.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "kernel/resample/shape.hpp"

namespace pixmill::kernel {
namespace {

constexpr int kTableTapsPerRound = 4;
constexpr int kChunkWords = kChunkBytes / kWordBytes;

// A table is its entries' first samples, then their weights. In the first pass a warp shares an entry, so its weights
// lie together. In the second each lane has its own, so those of kLanes entries alternate.
struct TableLayout {
    TableLayout(const Resampling& resampling, const AxisTable& table)
        : in_first_pass(table.axis == first_axis(resampling)),
          per_word(in_first_pass && resampling.method == Method::fixed ? 2 : 1),
          weights(round_up(table.size(), kChunkWords)) {
        if (resampling.method == Method::move) return;
        const int unrolled = tap_class(table.taps);
        words_per_entry = divide_up(unrolled != 0 ? unrolled : round_up(table.taps, kTableTapsPerRound), per_word);
        if (in_first_pass && unrolled != 0) words_per_entry = static_cast<int>(std::bit_ceil(1U * words_per_entry));
        weight_words = round_up(words_per_entry * round_up(table.size(), in_first_pass ? 1 : kLanes), kChunkWords);
    }

    [[nodiscard]] int words() const { return weights + weight_words; }
    [[nodiscard]] int position(int entry, int tap) const {
        if (in_first_pass) return weights + entry * words_per_entry + tap / per_word;
        return weights + (entry / kLanes * words_per_entry + tap) * kLanes + entry % kLanes;
    }

    bool in_first_pass;
    int per_word;
    int weights;  // In words, like the rest.
    int words_per_entry = 0;
    int weight_words = 0;
};

class TableAxis final : public BlockAxis {
public:
    TableAxis(Thread& thread, int index, SampleRange block, SampleRange wanted)
        : code_(thread.code),
          table_(thread.plan.resampling->tables[index]),
          layout_(*thread.plan.resampling, table_),
          taps_(thread.variable(table_.taps)) {
        int start = StepTables(thread.plan.pixel_steps).bytes / kWordBytes;
        for (const AxisTable& earlier : std::span(thread.plan.resampling->tables).first(index))
            start += TableLayout(*thread.plan.resampling, earlier).words();
        const Value tables = thread.tables();
        firsts_ = offset(tables, thread.variable(start * kWordBytes));
        weights_ = offset(tables, thread.variable((start + layout_.weights) * kWordBytes));
        unrolled_taps = tap_class(table_.taps);
        taps_per_round = kTableTapsPerRound;
        pitch = table_.pitch;
        words_per_entry_ = unrolled_taps != 0 ? layout_.words_per_entry : thread.variable(layout_.words_per_entry);
        if (pitch != 1) last_ = thread.variable(table_.last);

        const Value first_sample = thread.variable(table_.start);
        const Value size = thread.variable(table_.size());
        origin_ = block.first - first_sample;
        repeats_edges_ = thread.plan.stages.size() > 1;
        if (repeats_edges_ && thread.plan.interlaced && table_.axis == kDown) last_entry_ = size - 1;
        const Value lowest = max(max(block.first, wanted.first) - first_sample, 0);
        const Value end = min(min(block.end, wanted.end) - first_sample, size);
        is_needed = less(lowest, end);
        lowest_ = min(lowest, size - 1);
        highest_ = max(end - 1, lowest_);
    }

    AxisEntry entry(Value index) override {
        Value wanted = origin_ + index;
        if (last_entry_.present()) wanted = min(max(wanted, wanted & 1), last_entry_ - ((last_entry_ + wanted) & 1));
        const Value entry = max(min(wanted, highest_), lowest_);
        const Value first = first_of(entry);
        const Value extent = extent_from(first);
        const Value count = pitch == 1 ? taps_ : (extent >> 1) + 1;
        const Value word = layout_.in_first_pass
                               ? entry * words_per_entry_
                               : multiply_add(entry & -kLanes, words_per_entry_, entry & (kLanes - 1));
        return {first,
                select(repeats_edges_ ? is_needed : below(wanted - entry, 1), count, 0),
                extent,
                {offset(weights_, word << 2)}};
    }

    Values weights(const AxisEntry& entry, Value tap, int count) override {
        Values words;
        if (!layout_.in_first_pass) {
            const Place place{Space::table, offset(entry.data[0], tap * (kLanes * kWordBytes))};
            for (int at = 0; at < count; ++at)
                words.push_back(code_.load(place.plus(at * kLanes * kWordBytes), kWordBytes)[0]);
            return words;
        }
        const int bytes = kWordBytes * static_cast<int>(std::bit_ceil(1U * divide_up(count, layout_.per_word)));
        return code_.load_all({Space::table, offset(entry.data[0], tap * (kWordBytes / layout_.per_word))}, bytes,
                              std::min(bytes, kChunkBytes));
    }

    Reach reach() override {
        Values firsts{first_of(lowest_), first_of(highest_)};
        // Each field has one of the first two entries and one of the last two.
        if (pitch != 1) firsts.push_back(first_of(min(lowest_ + 1, highest_)));
        if (pitch != 1) firsts.push_back(first_of(max(highest_ - 1, lowest_)));
        const Value highest = std::accumulate(firsts.begin() + 1, firsts.end(), firsts[0], max);
        return {std::accumulate(firsts.begin() + 1, firsts.end(), firsts[0], min), highest + extent_from(highest)};
    }

private:
    Value first_of(Value entry) { return code_.load({Space::table, offset(firsts_, entry << 2)}, kWordBytes)[0]; }

    [[nodiscard]] Value extent_from(Value first) const {
        if (unrolled_taps == 1) return 0;
        return pitch == 1 ? taps_ - 1 : min((taps_ - 1) * pitch, last_ - first);
    }

    Builder& code_;
    const AxisTable& table_;
    TableLayout layout_;
    Value taps_;
    Value words_per_entry_;
    Value last_;
    Value firsts_;  // Pointers, like the next.
    Value weights_;
    Value origin_;  // The entry of the block's first sample, were the table endless.
    Value lowest_;  // Of the entries that the block needs. Both are in the table, even if it needs none.
    Value highest_;
    bool repeats_edges_;  // Outside the picture, for a later stage.
    Value last_entry_;    // Present where each field repeats its own edges.
};

}  // namespace

std::vector<uint32_t> pack_tables(const Plan& plan) {
    std::vector packed = pack_step_tables(plan.pixel_steps);
    if (!plan.resampling || plan.boxes) return packed;
    const Resampling& resampling = *plan.resampling;
    for (const AxisTable& table : resampling.tables) {
        const TableLayout layout(resampling, table);
        packed.resize(packed.size() + layout.words());
        const std::span words = std::span(packed).last(layout.words());
        std::ranges::copy(table.firsts, words.begin());
        for (int entry = 0; resampling.method != Method::move && entry < table.size(); ++entry) {
            for (int tap = 0; tap < table.taps; ++tap) {
                const size_t at = table.run_of(entry) + tap;
                uint32_t bits = resampling.method == Method::real ? std::bit_cast<uint32_t>(table.weights[at])
                                                                  : static_cast<uint32_t>(table.fixed[at]);
                if (layout.per_word == 2) bits = (bits & 0xFFFFU) << 16 * (tap % 2);
                words[layout.position(entry, tap)] |= bits;
            }
        }
    }
    return packed;
}

std::unique_ptr<BlockAxis> table_axis(Thread& thread, int table, SampleRange block, SampleRange wanted) {
    return std::make_unique<TableAxis>(thread, table, block, wanted);
}

}  // namespace pixmill::kernel
