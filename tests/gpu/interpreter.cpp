#include "gpu/interpreter.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "common/text.hpp"

namespace pixmill::test {
namespace {

using kernel::Instruction;
using kernel::kAbsent;
using kernel::kLanes;
using kernel::Op;

// What a GPU leaves undefined.
constexpr uint32_t kJunk = 0xA5C3F19B;

template <class... Parts>
[[noreturn]] void fault(const Parts&... parts) {
    throw std::runtime_error(concat("kernel fault: ", parts...));
}

class SharedMemory {
public:
    explicit SharedMemory(int bytes) : bytes_(bytes, static_cast<std::byte>(kJunk & 255U)), history_(bytes) {}

    void sync() { ++epoch_; }

    std::byte* access(uint32_t address, int bytes, bool writes, int warp, int lane) {
        if (address + uint64_t{1} * bytes > bytes_.size()) fault("shared address ", address, " is out of range");
        for (int byte = 0; byte < bytes; ++byte) {
            History& past = history_[address + byte];
            if (past.warp >= 0 && past.warp != warp) fault("two warps use shared address ", address);
            if (past.epoch != epoch_) past = {.epoch = epoch_};
            past.warp = warp;
            const uint32_t rivals = writes ? past.readers | past.writers : past.writers;
            if ((rivals & ~(1U << lane)) != 0) fault("lanes race for shared address ", address);
            (writes ? past.writers : past.readers) |= 1U << lane;
        }
        return &bytes_[address];
    }

private:
    struct History {
        int warp = -1;
        int epoch = 0;
        uint32_t readers = 0;
        uint32_t writers = 0;
    };

    std::vector<std::byte> bytes_;
    std::vector<History> history_;
    int epoch_ = 0;
};

class Machine {
public:
    Machine(const kernel::Kernel& kernel, const std::byte* arguments, const GlobalMemory& memory)
        : kernel_(kernel), arguments_(arguments), memory_(memory), results_(kernel.code.size()) {}

    void run_block(LaunchSize block) {
        block_ = block;
        shared_ = SharedMemory(kernel_.shared_bytes);
        for (warp_ = 0; warp_ < kernel_.warps; ++warp_) {
            running_ = ~0U;
            for (int index = 0; index < std::ssize(kernel_.code) && running_ != 0; ++index) run_instruction(index);
        }
    }

private:
    void run_instruction(int index) {
        const Instruction& instruction = kernel_.code[index];
        if (instruction.op == Op::part) return;
        if (instruction.op == Op::sync) {
            if (running_ != ~0U) fault("a sync waits for lanes that have left");
            return shared_.sync();
        }
        for (lane_ = 0; lane_ < kLanes; ++lane_) {
            if ((running_ >> lane_ & 1U) != 0) results_[index][lane_] = result_of(instruction, index);
        }
    }

    [[nodiscard]] uint64_t operand(const Instruction& instruction, int which) const {
        return instruction.operands[which] == kAbsent ? 0 : results_[instruction.operands[which]][lane_];
    }

    uint64_t result_of(const Instruction& instruction, int index) {
        const uint64_t a = operand(instruction, 0);
        const uint64_t b = operand(instruction, 1);
        const uint64_t c = operand(instruction, 2);
        switch (instruction.op) {
        case Op::constant: return static_cast<uint32_t>(instruction.immediate);
        case Op::lane: return lane_;
        case Op::warp: return warp_;
        case Op::block_x: return block_.x;
        case Op::block_y: return block_.y;
        case Op::block_z: return block_.z;
        case Op::argument: return argument(instruction.immediate + a, 4);
        case Op::address_argument: return argument(instruction.immediate + a, 8);
        case Op::offset: return a + static_cast<int32_t>(b);
        case Op::step: return a + b * c;
        case Op::low_word: return static_cast<uint32_t>(a);
        case Op::load_global:
        case Op::load_shared: return load(instruction, index);
        case Op::store_global:
        case Op::store_shared: store(instruction); return 0;
        case Op::fetch: fetch(instruction); return 0;
        case Op::exit_unless: running_ &= a != 0 ? ~0U : ~(1U << lane_); return 0;
        default: return kernel::evaluate(instruction, a, b, c);
        }
    }

    [[nodiscard]] uint64_t argument(uint64_t position, int bytes) const {
        if (position % bytes != 0 || position + bytes > static_cast<uint64_t>(kernel_.argument_bytes)) {
            fault("there is no argument at byte ", position);
        }
        uint64_t value = 0;
        std::memcpy(&value, arguments_ + position, bytes);
        return value;
    }

    // Null where the predicate is false.
    std::byte* locate(const Instruction& instruction, bool writes) {
        if (instruction.operands[1] != kAbsent && operand(instruction, 1) == 0) return nullptr;
        const uint64_t address = operand(instruction, 0) + instruction.immediate;
        if (address % instruction.bytes != 0) fault("an access of ", instruction.bytes, " bytes is misaligned");
        if (instruction.op != Op::load_shared && instruction.op != Op::store_shared)
            return memory_(address, instruction.bytes, writes);
        return shared_.access(static_cast<uint32_t>(address), instruction.bytes, writes, warp_, lane_);
    }

    uint32_t load(const Instruction& instruction, int index) {
        std::array<uint32_t, 4> words{};
        if (const std::byte* from = locate(instruction, false)) {
            std::memcpy(words.data(), from, instruction.bytes);
        } else {
            words.fill(kJunk);
        }
        for (int word = 1; word < instruction.words(); ++word) results_[index + word][lane_] = words.at(word);
        return words[0];
    }

    void store(const Instruction& instruction) {
        std::array<uint32_t, 4> words{};
        for (int word = 0; word < instruction.words(); ++word) words.at(word) = operand(instruction, 2 + word);
        if (std::byte* to = locate(instruction, true)) std::memcpy(to, words.data(), instruction.bytes);
    }

    void fetch(const Instruction& instruction) {
        const std::byte* from = locate(instruction, false);
        const auto address = static_cast<uint32_t>(operand(instruction, 2));
        if (from == nullptr) return;
        if (address % instruction.bytes != 0) fault("a fetch is misaligned");
        std::memcpy(shared_.access(address, instruction.bytes, true, warp_, lane_), from, instruction.bytes);
    }

    const kernel::Kernel& kernel_;
    const std::byte* arguments_;
    const GlobalMemory& memory_;
    std::vector<std::array<uint64_t, kLanes>> results_;
    SharedMemory shared_{0};
    LaunchSize block_;
    int warp_ = 0;
    int lane_ = 0;
    uint32_t running_ = 0;
};

}  // namespace

void interpret(const kernel::Kernel& kernel, const std::byte* arguments, LaunchSize blocks,
               const GlobalMemory& memory) {
    Machine machine(kernel, arguments, memory);
    for (int z = 0; z < blocks.z; ++z) {
        for (int y = 0; y < blocks.y; ++y) {
            for (int x = 0; x < blocks.x; ++x) machine.run_block({x, y, z});
        }
    }
}

}  // namespace pixmill::test
