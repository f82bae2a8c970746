#include "kernel/emit/spirv.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include "kernel/emit/spirv_arithmetic.hpp"

namespace pixmill::vulkan {
namespace {

using kernel::Instruction;
using kernel::kAbsent;
using kernel::Op;

constexpr uint32_t kWordBytes = 4;
constexpr Id kAlways = 0;

class Emitter {
public:
    Emitter(const kernel::Program& program, FloatControls floats)
        : program_(program),
          kernel_(program.kernel()),
          floats_(floats),
          math_(module_, floats.exact_halves),
          results_(kernel_.code.size()) {}

    Words run() {
        declare_variables();
        const Id nothing = module_.type(spv::OpTypeVoid);
        const Id entry = module_.compute(spv::OpFunction, nothing, {0, module_.type(spv::OpTypeFunction, {nothing})});
        start_block(module_.new_id());
        for (int index = 0; index < std::ssize(kernel_.code); ++index) emit(index);
        add(spv::OpReturn);
        add(spv::OpFunctionEnd);
        write_preamble(entry);
        return module_.finish();
    }

private:
    // A fetch whose words have been loaded, and are stored at the next sync so that the loads overlap.
    struct Fetched {
        Id address;
        Id predicate;
        Words words;
    };

    void add(spv::Op op, const Words& operands = {}) { SpirvModule::add(module_.body, op, operands); }
    void decorate(const Words& operands) { SpirvModule::add(module_.decorations, spv::OpDecorate, operands); }
    Id array_of_words(size_t bytes) {
        return module_.type(spv::OpTypeArray, {math_.word, math_.number(bytes / kWordBytes)});
    }

    void declare_variables() {
        thread_id_ = module_.variable(spv::StorageClassInput, math_.vector(math_.word, 3));
        block_id_ = module_.variable(spv::StorageClassInput, math_.vector(math_.word, 3));
        decorate({thread_id_, spv::DecorationBuiltIn, spv::BuiltInLocalInvocationId});
        decorate({block_id_, spv::DecorationBuiltIn, spv::BuiltInWorkgroupId});
        const Id words = array_of_words(sizeof(PushConstants));
        const Id block = module_.type(spv::OpTypeStruct, {words});
        decorate({words, spv::DecorationArrayStride, kWordBytes});
        decorate({block, spv::DecorationBlock});
        SpirvModule::add(module_.decorations, spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
        pushed_ = module_.variable(spv::StorageClassPushConstant, block);
        if (kernel_.shared_bytes != 0)
            shared_ = module_.variable(spv::StorageClassWorkgroup, array_of_words(kernel_.shared_bytes));
    }

    void write_preamble(Id entry) {
        const auto declare = [&](spv::Op op, const Words& operands) {
            SpirvModule::add(module_.preamble, op, operands);
        };
        Words capabilities{spv::CapabilityShader,
                           spv::CapabilityInt64,

                           spv::CapabilityPhysicalStorageBufferAddresses,
                           spv::CapabilityStorageBuffer8BitAccess,
                           spv::CapabilityRoundingModeRTE,
                           spv::CapabilitySignedZeroInfNanPreserve};
        if (floats_.exact_halves)
            capabilities.insert(capabilities.end(), {spv::CapabilityFloat16, spv::CapabilityDenormPreserve});
        for (const uint32_t capability : capabilities) declare(spv::OpCapability, {capability});
        declare(spv::OpExtInstImport, SpirvModule::with_text({math_.library}, "GLSL.std.450"));
        declare(spv::OpMemoryModel, {spv::AddressingModelPhysicalStorageBuffer64, spv::MemoryModelGLSL450});
        Words variables{thread_id_, block_id_, pushed_};
        if (shared_ != 0) variables.push_back(shared_);
        declare(spv::OpEntryPoint, SpirvModule::with_text({spv::ExecutionModelGLCompute, entry}, "main", variables));

        const auto mode = [&](spv::ExecutionMode which, uint32_t width) {
            declare(spv::OpExecutionMode, {entry, which, width});
        };
        declare(spv::OpExecutionMode,
                {entry, spv::ExecutionModeLocalSize, kernel::kLanes, static_cast<uint32_t>(kernel_.warps), 1});
        mode(spv::ExecutionModeRoundingModeRTE, 32);
        mode(spv::ExecutionModeSignedZeroInfNanPreserve, 32);
        if (floats_.exact_halves || floats_.one_rounding_mode) mode(spv::ExecutionModeRoundingModeRTE, 16);
        if (floats_.one_rounding_mode) mode(spv::ExecutionModeRoundingModeRTE, 64);
        if (floats_.exact_halves) {
            mode(spv::ExecutionModeDenormPreserve, 16);
            mode(spv::ExecutionModeSignedZeroInfNanPreserve, 16);
        }
    }

    void start_block(Id label) {
        add(spv::OpLabel, {label});
        label_ = label;
    }

    // Runs `body` where the predicate holds. The words that it returns are undefined elsewhere.
    template <class Body>
    Words where(Id predicate, Body body) {
        if (predicate == kAlways) return body();
        const Id before = label_;
        const Id inside = module_.new_id();
        const Id after = module_.new_id();
        add(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
        add(spv::OpBranchConditional, {predicate, inside, after});
        start_block(inside);
        Words words = body();
        add(spv::OpBranch, {after});
        start_block(after);
        for (Id& word : words)
            word = module_.compute(spv::OpPhi, math_.word,
                                   {word, inside, module_.constant(spv::OpUndef, math_.word), before});
        return words;
    }

    Id coordinate(Id variable, uint32_t axis) {
        const Id all = module_.compute(spv::OpLoad, math_.vector(math_.word, 3), {variable});
        return module_.compute(spv::OpCompositeExtract, math_.word, {all, axis});
    }

    Id pushed_word(size_t byte) {
        const Id pointer = module_.type(spv::OpTypePointer, {spv::StorageClassPushConstant, math_.word});
        const Id place =
            module_.compute(spv::OpAccessChain, pointer, {pushed_, math_.number(0), math_.number(byte / kWordBytes)});
        return module_.compute(spv::OpLoad, math_.word, {place});
    }

    Id argument(size_t byte) {
        if (byte < sizeof(kernel::RowArguments)) return pushed_word(byte);
        return math_.number(program_.constants().at((byte - sizeof(kernel::RowArguments)) / kWordBytes));
    }

    Id address_argument(size_t byte) {
        using PlaneWords = PushConstants::PlaneWords;
        const size_t plane = (byte - kernel::kFramesOffset) / sizeof(kernel::PlaneArguments);
        const size_t start = offsetof(PushConstants, planes) + plane * sizeof(PlaneWords);
        if ((byte - kernel::kFramesOffset) % sizeof(kernel::PlaneArguments) ==
            offsetof(kernel::PlaneArguments, stride)) {
            return module_.compute(spv::OpSConvert, math_.wide, {pushed_word(start + offsetof(PlaneWords, stride))});
        }
        return math_.join(pushed_word(start), pushed_word(start + offsetof(PlaneWords, address_high)));
    }

    Id global_type(const Instruction& access) {
        return access.words() > 1 ? math_.vector(math_.word, access.words()) : math_.unsigned_type(access.bytes);
    }

    Id global_pointer(const Instruction& access) {
        const auto extra = static_cast<uint32_t>(access.immediate);
        const Id distance = module_.constant(spv::OpConstant, math_.wide, {extra, access.immediate < 0 ? ~0U : 0U});
        const Id address = module_.compute(spv::OpIAdd, math_.wide, {operand(access, 0), distance});
        const Id pointer =
            module_.type(spv::OpTypePointer, {spv::StorageClassPhysicalStorageBuffer, global_type(access)});
        return module_.compute(spv::OpConvertUToPtr, pointer, {address});
    }

    // Two bytes are accessed singly: NVIDIA's driver 580 miscompiles a 16-bit store of a byte-swapped value.
    static Instruction one_byte(Instruction access, int byte) {
        access.bytes = 1;
        access.immediate += byte;
        return access;
    }

    Words load_global(const Instruction& load) {
        if (load.bytes == 2) {
            const Id low = load_global(one_byte(load, 0))[0];
            const Id high = math_.on_words(spv::OpShiftLeftLogical, load_global(one_byte(load, 1))[0], math_.number(8));
            return {math_.on_words(spv::OpBitwiseOr, low, high)};
        }
        const auto bytes = static_cast<uint32_t>(load.bytes);
        const Id value = module_.compute(spv::OpLoad, global_type(load),
                                         {global_pointer(load), spv::MemoryAccessAlignedMask, bytes});
        if (bytes <= kWordBytes)
            return {bytes == kWordBytes ? value : module_.compute(spv::OpUConvert, math_.word, {value})};
        Words words(load.words());
        for (uint32_t word = 0; word < words.size(); ++word)
            words[word] = module_.compute(spv::OpCompositeExtract, math_.word, {value, word});
        return words;
    }

    Words store_global(const Instruction& store, const Words& words) {
        if (store.bytes == 2) {
            store_global(one_byte(store, 0), words);
            return store_global(one_byte(store, 1),
                                {math_.on_words(spv::OpShiftRightLogical, words[0], math_.number(8))});
        }
        const auto bytes = static_cast<uint32_t>(store.bytes);
        const spv::Op joining = bytes > kWordBytes ? spv::OpCompositeConstruct : spv::OpUConvert;
        const Id value = bytes == kWordBytes ? words[0] : module_.compute(joining, global_type(store), words);
        add(spv::OpStore, {global_pointer(store), value, spv::MemoryAccessAlignedMask, bytes});
        return {};
    }

    // Shared memory is an array of words. The index shows its alignment, so that a compiler can join neighbours.
    Id shared_word(Id address, int offset, uint32_t bytes, uint32_t word) {
        if (bytes < kWordBytes) address = math_.on_words(spv::OpIAdd, address, math_.number(std::exchange(offset, 0)));
        const uint32_t unit = std::max(bytes, kWordBytes);
        const Id units = math_.on_words(spv::OpShiftRightArithmetic, address, math_.number(std::countr_zero(unit)));
        const Id first = math_.on_words(spv::OpIMul, units, math_.number(unit / kWordBytes));
        const Id index = math_.on_words(spv::OpIAdd, first, math_.number(offset / static_cast<int>(kWordBytes) + word));
        return module_.compute(spv::OpAccessChain,
                               module_.type(spv::OpTypePointer, {spv::StorageClassWorkgroup, math_.word}),
                               {shared_, index});
    }

    Id bit_in_word(Id address, int offset) {
        const Id byte = math_.on_words(spv::OpBitwiseAnd, math_.on_words(spv::OpIAdd, address, math_.number(offset)),
                                       math_.number(3));
        return math_.on_words(spv::OpIMul, byte, math_.number(8));
    }

    Words load_shared(Id address, int offset, uint32_t bytes) {
        Words words(divide_up(bytes, kWordBytes));
        for (uint32_t word = 0; word < words.size(); ++word) {
            words[word] = module_.compute(spv::OpLoad, math_.word, {shared_word(address, offset, bytes, word)});
        }
        if (bytes >= kWordBytes) return words;
        return {module_.compute(spv::OpBitFieldUExtract, math_.word,
                                {words[0], bit_in_word(address, offset), math_.number(8 * bytes)})};
    }

    Words store_shared(Id address, int offset, uint32_t bytes, const Words& words) {
        if (bytes >= kWordBytes) {
            for (uint32_t word = 0; word < words.size(); ++word)
                add(spv::OpStore, {shared_word(address, offset, bytes, word), words[word]});
            return {};
        }
        // Other lanes write the rest of the word.
        const Id place = shared_word(address, offset, bytes, 0);
        for (const auto& [op, around, value] :
             {std::tuple{spv::OpAtomicAnd, ~0U, math_.number(0)}, {spv::OpAtomicOr, 0U, words[0]}}) {
            const Id bits =
                module_.compute(spv::OpBitFieldInsert, math_.word,
                                {math_.number(around), value, bit_in_word(address, offset), math_.number(8 * bytes)});
            module_.compute(op, math_.word, {place, math_.number(spv::ScopeWorkgroup), math_.number(0), bits});
        }
        return {};
    }

    // Subgroups have no set size, so the whole group waits.
    void sync() {
        for (const Fetched& fetched : std::exchange(fetched_, {})) {
            where(fetched.predicate,
                  [&] { return store_shared(fetched.address, 0, kernel::kChunkBytes, fetched.words); });
        }
        const Id scope = math_.number(spv::ScopeWorkgroup);
        const auto order = spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsWorkgroupMemoryMask;
        add(spv::OpControlBarrier, {scope, scope, math_.number(order)});
    }

    // A thread that a barrier will wait for cannot leave. It goes on, but touches no global memory.
    void exit_unless(Id predicate) {
        if (shared_ != 0) {
            alive_ = both(alive_, predicate);
            return;
        }
        const Id leave = module_.new_id();
        const Id stay = module_.new_id();
        add(spv::OpSelectionMerge, {stay, spv::SelectionControlMaskNone});
        add(spv::OpBranchConditional, {predicate, stay, leave});
        start_block(leave);
        add(spv::OpReturn);
        start_block(stay);
    }

    Id both(Id first, Id second) {
        if (first == kAlways || second == kAlways) return std::max(first, second);
        return module_.compute(spv::OpLogicalAnd, math_.boolean, {first, second});
    }

    [[nodiscard]] Id operand(const Instruction& instruction, int which) const {
        return instruction.operands[which] == kAbsent ? 0 : results_[instruction.operands[which]];
    }

    Words access(const Instruction& instruction) {
        const Id address = operand(instruction, 0);
        const Id predicate = operand(instruction, 1);
        Words words(instruction.words());
        for (int word = 0; word < instruction.words(); ++word) words[word] = operand(instruction, 2 + word);
        switch (instruction.op) {
        case Op::load_shared:
            return where(predicate, [&] { return load_shared(address, instruction.immediate, instruction.bytes); });
        case Op::store_shared:
            return where(predicate,
                         [&] { return store_shared(address, instruction.immediate, instruction.bytes, words); });
        case Op::store_global: return where(both(alive_, predicate), [&] { return store_global(instruction, words); });
        default: return where(both(alive_, predicate), [&] { return load_global(instruction); });
        }
    }

    Id value(const Instruction& instruction) {
        switch (instruction.op) {
        case Op::constant: return math_.number(instruction.immediate);
        case Op::lane: return coordinate(thread_id_, 0);
        case Op::warp: return coordinate(thread_id_, 1);
        case Op::block_x: return coordinate(block_id_, 0);
        case Op::block_y: return coordinate(block_id_, 1);
        case Op::argument: return argument(instruction.immediate);
        case Op::address_argument: return address_argument(instruction.immediate);
        default: break;
        }
        const int third = instruction.operands[2];
        return math_.emit(instruction, {operand(instruction, 0), operand(instruction, 1), operand(instruction, 2)},
                          third == kAbsent ? 0 : kernel_.code[third].immediate);
    }

    void emit(int index) {
        const Instruction& instruction = kernel_.code[index];
        switch (instruction.op) {
        case Op::part: break;
        case Op::sync: sync(); break;
        case Op::exit_unless: exit_unless(operand(instruction, 0)); break;
        case Op::fetch:
            fetched_.push_back({operand(instruction, 2), operand(instruction, 1), access(instruction)});
            break;
        case Op::load_global:
        case Op::load_shared:
        case Op::store_global:
        case Op::store_shared: std::ranges::copy(access(instruction), results_.begin() + index); break;
        default: results_[index] = value(instruction);
        }
    }

    const kernel::Program& program_;
    const kernel::Kernel& kernel_;
    FloatControls floats_;
    SpirvModule module_;
    SpirvArithmetic math_;
    Words results_;
    std::vector<Fetched> fetched_;
    Id thread_id_ = 0;
    Id block_id_ = 0;
    Id pushed_ = 0;
    Id shared_ = 0;
    Id label_ = 0;
    Id alive_ = kAlways;
};

}  // namespace

std::vector<uint32_t> emit_spirv(const kernel::Program& program, FloatControls floats) {
    return Emitter(program, floats).run();
}

}  // namespace pixmill::vulkan
