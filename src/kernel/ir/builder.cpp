#include "kernel/ir/builder.hpp"

#include <utility>

namespace pixmill::kernel {
namespace {

uint32_t low_mask(int bits) { return bits >= 32 ? ~0U : (1U << bits) - 1; }

bool is(Value value, uint32_t literal) { return value.literal() == literal; }

}  // namespace

uint32_t Value::possible_bits() const { return literal_ ? *literal_ : builder_->possible_bits_[index_]; }

Value Value::narrowed(int bits) const {
    if (builder_ != nullptr) builder_->possible_bits_[index_] &= low_mask(bits);
    return *this;
}

Value apply(Op op, std::initializer_list<Value> operands, int bytes) {
    Instruction instruction{.op = op, .bytes = bytes};
    Builder* builder = nullptr;
    std::array<uint32_t, 3> literals{};
    size_t count = 0;
    for (const Value& operand : operands) {
        if (operand.builder_ != nullptr) builder = operand.builder_;
        literals.at(count++) = operand.literal_.value_or(0);
    }
    if (builder == nullptr) return evaluate(instruction, literals[0], literals[1], literals[2]);
    count = 0;
    for (const Value& operand : operands) instruction.operands[count++] = builder->index_of(operand);
    return builder->find_or_append(instruction);
}

Value operator+(Value a, Value b) {
    if (is(a, 0)) return b;
    return is(b, 0) ? a : apply(Op::add, {a, b});
}

Value operator-(Value a, Value b) { return is(b, 0) ? a : apply(Op::subtract, {a, b}); }

Value operator*(Value a, Value b) {
    if (a.literal()) std::swap(a, b);
    if (is(b, 0)) return 0;
    return is(b, 1) ? a : apply(Op::multiply, {a, b});
}

Value multiply_add(Value a, Value b, Value c) {
    if (a.literal()) std::swap(a, b);
    if (a.literal() || is(b, 0) || is(b, 1) || is(c, 0)) return a * b + c;
    return apply(Op::multiply_add, {a, b, c});
}

Value operator&(Value a, Value b) {
    if (a.literal()) std::swap(a, b);
    const uint32_t possible = a.possible_bits() & b.possible_bits();
    if (possible == 0) return 0;
    if (b.literal() && possible == a.possible_bits()) return a;
    return apply(Op::bit_and, {a, b}).narrowed(std::bit_width(possible));
}

Value operator|(Value a, Value b) {
    if (is(a, 0)) return b;
    return is(b, 0) ? a : apply(Op::bit_or, {a, b});
}

Value operator<<(Value a, int bits) { return bits == 0 ? a : apply(Op::shift_left, {a, bits}); }

Value operator>>(Value a, int bits) {
    return bits == 0 ? a : apply(Op::shift_right, {a, bits}).narrowed(std::bit_width(a.possible_bits() >> bits));
}

Value funnel(Value low, Value high, Value bits) { return is(bits, 0) ? low : apply(Op::funnel, {low, high, bits}); }

Value select(Value predicate, Value if_true, Value if_false) {
    if (!predicate.present() || if_true == if_false) return if_true;
    return apply(Op::select, {predicate, if_true, if_false});
}

Value both(Value first, Value second) {
    if (!first.present()) return second;
    return second.present() && first != second ? apply(Op::both, {first, second}) : first;
}

Value offset(Value address, Value bytes) { return is(bytes, 0) ? address : apply(Op::offset, {address, bytes}); }

int Builder::index_of(Value value) {
    if (const auto literal = value.literal()) {
        return find_or_append({.op = Op::constant, .immediate = static_cast<int32_t>(*literal)}).index_;
    }
    return value.index_;
}

Value Builder::append(const Instruction& instruction, uint32_t possible_bits) {
    Value result;
    result.builder_ = this;
    result.index_ = static_cast<int>(code_.size());
    code_.push_back(instruction);
    possible_bits_.push_back(possible_bits);
    return result;
}

Value Builder::find_or_append(const Instruction& instruction) {
    const auto [entry, is_new] = known_.try_emplace(instruction);
    if (is_new) entry->second = append(instruction);
    return entry->second;
}

Value Builder::input(Op op, int immediate, Value operand) {
    Instruction instruction{.op = op, .immediate = immediate};
    instruction.operands[0] = index_of(operand);
    return find_or_append(instruction);
}

std::vector<Value> Builder::load(const Place& place, int bytes, Value predicate) {
    Instruction instruction{
        .op = place.shared ? Op::load_shared : Op::load_global, .bytes = bytes, .immediate = place.offset};
    instruction.operands[0] = index_of(place.address);
    instruction.operands[1] = index_of(predicate);
    // A load that may not happen leaves any bits at all.
    std::vector<Value> words{append(instruction, predicate.present() ? ~0U : low_mask(8 * bytes))};
    Instruction part{.op = Op::part};
    part.operands[0] = words[0].index_;
    for (part.immediate = 1; part.immediate < instruction.words(); ++part.immediate) words.push_back(append(part));
    return words;
}

void Builder::store(const Place& place, int bytes, std::span<const Value> words, Value predicate) {
    Instruction instruction{
        .op = place.shared ? Op::store_shared : Op::store_global, .bytes = bytes, .immediate = place.offset};
    instruction.operands[0] = index_of(place.address);
    instruction.operands[1] = index_of(predicate);
    for (int word = 0; word < instruction.words(); ++word) instruction.operands.at(2 + word) = index_of(words[word]);
    append(instruction);
}

void Builder::fetch(const Place& global, const Place& shared, Value predicate) {
    Instruction instruction{.op = Op::fetch, .bytes = 16, .immediate = global.offset};
    instruction.operands[0] = index_of(global.address);
    instruction.operands[1] = index_of(predicate);
    instruction.operands[2] = index_of(shared.address + shared.offset);
    append(instruction);
}

void Builder::sync() { append({.op = Op::sync}); }

void Builder::exit_unless(Value predicate) {
    Instruction instruction{.op = Op::exit_unless};
    instruction.operands[0] = index_of(predicate);
    append(instruction);
}

std::vector<Instruction> Builder::finish() const {
    std::vector<bool> used(code_.size());
    for (size_t index = code_.size(); index-- > 0;) {
        if (!used[index] && result_type(code_[index].op) != Type::none) continue;
        used[index] = true;
        for (const int operand : code_[index].operands) {
            if (operand != kAbsent) used[operand] = true;
        }
    }
    std::vector<Instruction> kept;
    std::vector<int> new_index(code_.size());
    for (size_t index = 0; index < code_.size(); ++index) {
        Instruction instruction = code_[index];
        if (!used[instruction.op == Op::part ? instruction.operands[0] : index]) continue;
        for (int& operand : instruction.operands) operand = operand == kAbsent ? kAbsent : new_index[operand];
        new_index[index] = static_cast<int>(kept.size());
        kept.push_back(instruction);
    }
    return kept;
}

}  // namespace pixmill::kernel
