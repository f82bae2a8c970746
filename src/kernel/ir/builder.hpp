// Writes kernels in ordinary C++ expressions. Constants are folded, repeats are shared and unused results dropped,
// so the code that uses it may ask for anything as often as is convenient.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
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

using Values = std::vector<Value>;
using OperandValues = std::array<Value, kMostOperands>;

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
Value offset(Value pointer, Value bytes);

inline Value multiply_divide(Value a, Value b, Value c) { return apply(Op::multiply_divide, {a, b, c}); }
inline Value shift_signed(Value a, Value bits) { return apply(Op::shift_signed, {a, bits}); }
inline Value min(Value a, Value b) { return apply(Op::min, {a, b}); }
inline Value max(Value a, Value b) { return apply(Op::max, {a, b}); }
inline Value less(Value a, Value b) { return apply(Op::less, {a, b}); }
inline Value below(Value a, Value b) { return apply(Op::below, {a, b}); }

struct Place {
    Space space = Space::global;
    Value address;  // A pointer, or a word in shared memory.
    int offset = 0;

    [[nodiscard]] Place plus(int bytes) const { return {space, address, offset + bytes}; }
};

class Builder {
public:
    Builder() = default;
    Builder(const Builder&) = delete;  // Values point to their builder.
    Builder& operator=(const Builder&) = delete;
    ~Builder() = default;

    // Any instruction, with these operands in place of its own. Gives its result, or all the words of a load.
    Values add(Instruction instruction, const OperandValues& operands);

    // A coordinate of the thread, an argument, a binding or a stride.
    Value input(Op op, int immediate = 0, Value frame = {});

    Values load(const Place& place, int bytes, Value predicate = {});
    void store(const Place& place, int bytes, std::span<const Value> words, Value predicate = {});

    // Any number of words: in accesses of `unit`, or in the widest that divide them.
    Values load_all(const Place& place, int bytes, int unit);
    void store_all(const Place& place, std::span<const Value> words, Value predicate = {});

    void atomic(Op op, const Place& place, Value word, Value predicate = {});
    void fetch(const Place& global, const Place& shared, Value predicate);
    void sync() { add({.op = Op::sync}, {}); }
    void barrier() { add({.op = Op::barrier}, {}); }
    void exit_unless(Value predicate) { add({.op = Op::exit_unless}, {predicate}); }

    // The body takes the counter and the carried words, and returns those of the next iteration. Gives the last ones.
    // No other value that the body makes can be used afterwards.
    Values loop(Value count, const Values& initial, const std::function<Values(Value, const Values&)>& body);

    // The instructions that have a side effect or lead to one.
    [[nodiscard]] std::vector<Instruction> finish() const;

private:
    friend class Value;

    struct Entry {
        Instruction instruction;
        uint32_t possible_bits = ~0U;
        bool in_scope = true;
    };

    Value value_at(int index);
    int index_of(Value value, bool is_predicate = false);
    int append(const Instruction& instruction);
    int find_or_append(const Instruction& instruction);
    void close_scope(int loop);

    std::vector<Entry> code_;
    std::map<Instruction, int> known_;
};

}  // namespace pixmill::kernel
