// Seeded random numbers that are the same with every compiler and standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace pixmill::test {

// SplitMix64.
class Random {
public:
    explicit Random(uint64_t seed) : state_(seed) {}

    uint64_t bits() {
        uint64_t value = state_ += 0x9E3779B97F4A7C15;
        value = (value ^ value >> 30U) * 0xBF58476D1CE4E5B9;
        value = (value ^ value >> 27U) * 0x94D049BB133111EB;
        return value ^ value >> 31U;
    }

    int below(int count) { return static_cast<int>(bits() % static_cast<uint64_t>(count)); }
    int between(int least, int most) { return least + below(most - least + 1); }
    bool one_in(int count) { return below(count) == 0; }
    double real(double least, double most) {
        return least + (most - least) * static_cast<double>(bits() >> 11U) * 0x1p-53;
    }

    template <class Container>
    auto pick(const Container& choices) {
        return std::data(choices)[below(static_cast<int>(std::size(choices)))];
    }
    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[below(static_cast<int>(choices.size()))];
    }

private:
    uint64_t state_;
};

}  // namespace pixmill::test
