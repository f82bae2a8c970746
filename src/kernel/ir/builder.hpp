// Writes kernels in ordinary C++ expressions. Constants are folded, repeats are shared and unused results dropped,
// so the code that uses it may ask for anything as often as is convenient.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "kernel/ir/kernel.hpp"

namespace pixmill::kernel {

class Builder;

// An instruction's result or a literal. A default one is absent: as a predicate, it is always true.
class Value {
public:
    Value() = default;
    // NOLINTBEGIN(google-explicit-constructor): literals mix freely with results.
    Value(uint32_t literal) : literal_(literal) {}
    Value(int literal) : literal_(static_cast<uint32_t>(literal)) {}
    Value(float literal) : literal_(std::bit_cast<uint32_t>(literal)) {}
    // NOLINTEND(google-explicit-constructor)

    auto operator<=>(const Value&) const = default;

    [[nodiscard]] bool present() const { return builder_ != nullptr || literal_.has_value(); }
    [[nodiscard]] std::optional<uint32_t> literal() const { return literal_; }

    // Every bit outside this mask is known to be zero.
    [[nodiscard]] uint32_t possible_bits() const;

    // Records that the value is below 2^bits.
    [[nodiscard]] Value narrowed(int bits) const;

private:
    friend class Builder;
    friend Value apply(Op op, std::initializer_list<Value> operands, int bytes);

    Builder* builder_ = nullptr;
    int index_ = kAbsent;
    std::optional<uint32_t> literal_;
};

// An instruction with no side effect, as it stands; the functions below also simplify.
Value apply(Op op, std::initializer_list<Value> operands, int bytes = 0);

Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator&(Value a, Value b);
Value operator|(Value a, Value b);
Value operator<<(Value a, int bits);
Value operator>>(Value a, int bits);
Value multiply_add(Value a, Value b, Value c);
Value funnel(Value low, Value high, Value bits);
Value select(Value predicate, Value if_true, Value if_false);
Value both(Value first, Value second);
Value offset(Value address, Value bytes);

inline Value min(Value a, Value b) { return apply(Op::min, {a, b}); }
inline Value max(Value a, Value b) { return apply(Op::max, {a, b}); }
inline Value less(Value a, Value b) { return apply(Op::less, {a, b}); }
inline Value below(Value a, Value b) { return apply(Op::below, {a, b}); }

// A place in global or shared memory.
struct Place {
    bool shared = false;
    Value address;
    int offset = 0;

    [[nodiscard]] Place plus(int bytes) const { return {shared, address, offset + bytes}; }
};

class Builder {
public:
    Builder() = default;
    Builder(const Builder&) = delete;  // Values point to their builder.
    Builder& operator=(const Builder&) = delete;
    ~Builder() = default;

    // One of `lane` to `address_argument`.
    Value input(Op op, int immediate = 0, Value operand = {});

    std::vector<Value> load(const Place& place, int bytes, Value predicate = {});
    void store(const Place& place, int bytes, std::span<const Value> words, Value predicate = {});
    void fetch(const Place& global, const Place& shared, Value predicate);
    void sync();
    void exit_unless(Value predicate);

    // The instructions that have a side effect or lead to one.
    [[nodiscard]] std::vector<Instruction> finish() const;

private:
    friend class Value;
    friend Value apply(Op op, std::initializer_list<Value> operands, int bytes);

    int index_of(Value value);
    Value append(const Instruction& instruction, uint32_t possible_bits = ~0U);
    Value find_or_append(const Instruction& instruction);

    std::vector<Instruction> code_;
    std::vector<uint32_t> possible_bits_;
    std::map<Instruction, Value> known_;
};

}  // namespace pixmill::kernel
