#include "kernel/lower/bits.hpp"

#include <algorithm>

namespace pixmill::kernel {
namespace {

// Bits of one word that all move by the same distance.
struct BitRun {
    Value word;
    int distance = 0;   // To the left.
    uint32_t mask = 0;  // Where they arrive.

    [[nodiscard]] uint32_t shifted(uint32_t bits) const { return distance >= 0 ? bits << distance : bits >> -distance; }
    [[nodiscard]] bool needs_mask() const { return (shifted(word.possible_bits()) & ~mask) != 0; }
};

uint32_t byte_mask(int byte) { return 255U << 8 * byte; }

uint32_t whole_bytes(uint32_t mask) {
    uint32_t bytes = 0;
    for (int byte = 0; byte < 4; ++byte) bytes |= (mask & byte_mask(byte)) != 0 ? byte_mask(byte) : 0;
    return bytes;
}

std::vector<BitRun> find_runs(std::span<const Bit> bits, uint32_t& ones) {
    std::vector<BitRun> runs;
    for (int index = 0; index < static_cast<int>(bits.size()); ++index) {
        const Bit& bit = bits[index];
        if ((bit.word.possible_bits() >> bit.index & 1U) == 0) continue;
        if (bit.word.literal()) {
            ones |= 1U << index;
            continue;
        }
        const int distance = index - bit.index;
        auto run = std::find_if(runs.begin(), runs.end(), [&](const BitRun& other) {
            return other.word == bit.word && other.distance == distance;
        });
        if (run == runs.end()) run = runs.insert(runs.end(), {bit.word, distance, 0});
        run->mask |= 1U << index;
    }
    return runs;
}

// Removes and returns the runs that move by whole bytes, as far as each byte has one source.
std::vector<BitRun> take_byte_runs(std::vector<BitRun>& runs) {
    std::vector<BitRun> taken;
    std::vector<BitRun> rest;
    uint32_t claimed = 0;
    for (const BitRun& run : runs) {
        const bool fits = run.distance % 8 == 0 && (whole_bytes(run.mask) & claimed) == 0;
        if (fits) claimed |= whole_bytes(run.mask);
        (fits ? taken : rest).push_back(run);
    }
    const bool worthwhile =
        taken.size() > 1 || (taken.size() == 1 && taken[0].mask == claimed && taken[0].needs_mask());
    if (!worthwhile) return {};
    runs = rest;
    return taken;
}

// A chain of permutes. Where the runs leave bytes free it starts from a constant, which brings their `ones` along.
Value permute_runs(const std::vector<BitRun>& runs, uint32_t& ones) {
    constexpr uint32_t kKeep = 0x3210;
    std::vector<Value> words;
    uint32_t wanted = 0;
    for (const BitRun& run : runs) {
        if (std::find(words.begin(), words.end(), run.word) == words.end()) words.push_back(run.word);
        wanted |= run.mask;
    }
    uint32_t stray = 0;
    const auto pick = [&](Value word, uint32_t first_choice, uint32_t selector) {
        for (const BitRun& run : runs) {
            for (int byte = 0; byte < 4; ++byte) {
                if (run.word != word || (run.mask & byte_mask(byte)) == 0) continue;
                selector = (selector & ~(15U << 4 * byte)) | (first_choice + byte - run.distance / 8) << 4 * byte;
                stray |= run.shifted(word.possible_bits()) & byte_mask(byte) & ~run.mask;
            }
        }
        return selector;
    };
    const uint32_t brought = ones & ~whole_bytes(wanted);
    ones &= ~brought;
    const bool all_bytes = whole_bytes(wanted) == ~0U && words.size() > 1;
    Value result = all_bytes ? words[0] : brought;
    uint32_t selector = all_bytes ? pick(words[0], 0, kKeep) : kKeep;
    for (size_t next = all_bytes ? 1 : 0; next < words.size(); ++next, selector = kKeep) {
        result = apply(Op::permute, {result, words[next], pick(words[next], 4, selector)});
    }
    return stray == 0 ? result : result & (wanted | brought);
}

// Joins the top of one word and the bottom of another into one run, as where a sample straddles them.
void join_straddlers(std::vector<BitRun>& runs) {
    for (size_t low = 0; low < runs.size(); ++low) {
        const auto high = std::find_if(runs.begin(), runs.end(),
                                       [&](const BitRun& run) { return run.distance == runs[low].distance + 32; });
        if (high == runs.end()) continue;
        runs[low] = {funnel(runs[low].word, high->word, -runs[low].distance), 0, runs[low].mask | high->mask};
        runs.erase(high);
    }
}

}  // namespace

Bits bits_of(Value word, int first, int count) {
    Bits bits(count);
    for (int index = 0; index < count; ++index) bits[index] = {word, first + index};
    return bits;
}

Value gather(std::span<const Bit> bits, uint32_t ones) {
    std::vector<BitRun> runs = find_runs(bits, ones);
    uint32_t possible = ones;
    for (const BitRun& run : runs) possible |= run.mask;

    const std::vector<BitRun> byte_runs = take_byte_runs(runs);
    Value result = byte_runs.empty() ? 0 : permute_runs(byte_runs, ones);
    join_straddlers(runs);
    for (const BitRun& run : runs) {
        if (run.distance >= 0 && !run.needs_mask()) {
            // One instruction, and on the multiplier, which has less to do than the logic unit.
            result = multiply_add(run.word, 1U << run.distance, result);
            continue;
        }
        const Value moved = run.distance >= 0 ? run.word << run.distance : run.word >> -run.distance;
        result = result | (run.needs_mask() ? moved & run.mask : moved);
    }
    return (result | ones).narrowed(std::bit_width(possible));
}

}  // namespace pixmill::kernel
