#include "kernel/emit/ptx.hpp"

#include "common/text.hpp"

namespace pixmill::cuda {
namespace {

using kernel::Instruction;
using kernel::kAbsent;
using kernel::Op;
using kernel::Type;

// D is the result and A, B, C are the operands; $ marks one that is read as a float.
std::string_view pattern(const Instruction& instruction) {
    switch (instruction.op) {
    case Op::lane: return "mov.u32 D, %tid.x;";
    case Op::warp: return "mov.u32 D, %tid.y;";
    case Op::block_x: return "mov.u32 D, %ctaid.x;";
    case Op::block_y: return "mov.u32 D, %ctaid.y;";
    case Op::block_z: return "mov.u32 D, %ctaid.z;";
    case Op::add: return "add.u32 D, A, B;";
    case Op::subtract: return "sub.u32 D, A, B;";
    case Op::multiply: return "mul.lo.u32 D, A, B;";
    case Op::multiply_add: return "mad.lo.u32 D, A, B, C;";
    case Op::min: return "min.s32 D, A, B;";
    case Op::max: return "max.s32 D, A, B;";
    case Op::bit_and: return "and.b32 D, A, B;";
    case Op::bit_or: return "or.b32 D, A, B;";
    case Op::shift_left: return "shl.b32 D, A, B;";
    case Op::shift_right: return "shr.u32 D, A, B;";
    case Op::permute: return "prmt.b32 D, A, B, C;";
    case Op::funnel: return "shf.r.wrap.b32 D, A, B, C;";
    case Op::select: return "selp.b32 D, B, C, A;";
    case Op::less: return "setp.lt.s32 D, A, B;";
    case Op::below: return "setp.lt.u32 D, A, B;";
    case Op::both: return "and.pred D, A, B;";
    case Op::float_add: return "add.rn.f32 D, $A, $B;";
    case Op::float_multiply: return "mul.rn.f32 D, $A, $B;";
    case Op::float_min: return "min.f32 D, $A, $B;";
    case Op::float_max: return "max.f32 D, $A, $B;";
    case Op::is_number: return "setp.num.f32 D, $A, $A;";
    case Op::magnitude_below: return "abs.f32 %word, $A; setp.lt.f32 D, %word, $B;";
    case Op::from_half: return "cvt.u16.u32 %half, A; cvt.f32.f16 D, %half;";
    case Op::to_half: return "cvt.rn.f16.f32 %half, $A; cvt.u32.u16 D, %half;";
    case Op::truncate: return instruction.bytes == 1 ? "cvt.rzi.u8.f32 D, $A;" : "cvt.rzi.u16.f32 D, $A;";
    case Op::offset: return "cvt.s64.s32 %wide, B; add.s64 D, A, %wide;";
    case Op::step: return "cvt.u64.u32 %wide, C; mad.lo.s64 D, B, %wide, A;";
    case Op::low_word: return "cvt.u32.u64 D, A;";
    case Op::sync: return "bar.warp.sync 0xffffffff;";
    case Op::exit_unless: return "@!A ret;";
    default: return {};
    }
}

class Emitter {
public:
    Emitter(const kernel::Kernel& kernel, int capability) : kernel_(kernel), capability_(capability) {}

    std::string run() {
        header();
        bool fetching = false;
        bool must_wait = starts_early(capability_);
        for (int index = 0; index < std::ssize(kernel_.code); ++index) {
            const Op op = kernel_.code[index].op;
            if (op == Op::constant || op == Op::part) continue;
            if (must_wait && (op == Op::load_global || op == Op::store_global || op == Op::fetch)) {
                // The next kernel is let in only after the wait, so it can never run beside the one before this.
                text_ += "    griddepcontrol.wait;\n    griddepcontrol.launch_dependents;\n";
                must_wait = false;
            }
            if (op == Op::sync && fetching) text_ += "    cp.async.wait_all;\n";
            fetching = op != Op::sync && (fetching || (op == Op::fetch && fetches_async()));
            text_ += concat("    ", statement(index), "\n");
        }
        return text_ + "    ret;\n}\n";
    }

private:
    void header() {
        const size_t count = kernel_.code.size();
        text_ = starts_early(capability_) ? ".version 7.8\n.target sm_90\n"
                : fetches_async()         ? ".version 7.0\n.target sm_80\n"
                                          : ".version 6.0\n.target sm_50\n";
        text_ += concat(".address_size 64\n\n.visible .entry ", kEntryName, "(.param .align 16 .b8 arguments[",
                        kernel_.argument_bytes, "])\n.reqntid ", kernel::kLanes, ", ", kernel_.warps, ", 1\n{\n");
        text_ += concat("    .reg .b32 %r<", count, ">, %word, %staging;\n    .reg .b64 %a<", count,
                        ">, %wide, %arguments;\n    .reg .pred %p<", count,
                        ">;\n    .reg .b16 %half;\n    .reg .v4 .b32 %chunk;\n");
        text_ += "    mov.u64 %arguments, arguments;\n";
        if (kernel_.shared_bytes == 0) return;
        text_ +=
            concat("    .shared .align 16 .b8 staging[", kernel_.shared_bytes, "];\n    mov.u32 %staging, staging;\n");
    }

    [[nodiscard]] std::string operand(int index, bool as_float = false) const {
        const Instruction& made = kernel_.code[index];
        if (made.op != Op::constant) {
            const Type type = kernel::result_type(made.op);
            return concat(type == Type::predicate ? "%p" : type == Type::address ? "%a" : "%r", index);
        }
        if (!as_float) return concat(made.immediate);
        std::string text = "0f";
        for (int shift = 28; shift >= 0; shift -= 4) text += "0123456789ABCDEF"[made.immediate >> shift & 15];
        return text;
    }

    [[nodiscard]] std::string expand(std::string_view form, int index) const {
        std::string text;
        bool as_float = false;
        for (const char letter : form) {
            if (letter >= 'A' && letter <= 'D') {
                text += operand(letter == 'D' ? index : kernel_.code[index].operands[letter - 'A'], as_float);
            } else if (letter != '$') {
                text += letter;
            }
            as_float = letter == '$';
        }
        return text;
    }

    [[nodiscard]] std::string argument(int index) const {
        const Instruction& load = kernel_.code[index];
        const bool indexed = load.operands[0] != kAbsent;
        return expand(concat(indexed ? "cvt.u64.u32 %wide, A; add.u64 %wide, %wide, %arguments; " : "", "ld.param.",
                             load.op == Op::argument ? "u32" : "u64", " D, [", indexed ? "%wide" : "arguments", "+",
                             load.immediate, "];"),
                      index);
    }

    [[nodiscard]] std::string access(int index) const {
        const Instruction& instruction = kernel_.code[index];
        const bool shared = instruction.op == Op::load_shared || instruction.op == Op::store_shared;
        const bool loads = instruction.op == Op::load_shared || instruction.op == Op::load_global;
        const int words = instruction.words();
        std::string data = words > 1 ? "{" : "";
        for (int word = 0; word < words; ++word) {
            data += concat(word > 0 ? ", " : "", operand(loads ? index + word : instruction.operands[2 + word]));
        }
        if (words > 1) data += '}';
        const std::string place = expand(concat(shared ? "[%word+" : "[A+", instruction.immediate, "]"), index);
        std::string text = shared ? expand("add.u32 %word, %staging, A; ", index) : "";
        if (instruction.operands[1] != kAbsent) text += expand("@B ", index);
        text += concat(loads ? "ld" : "st", shared ? ".shared" : ".global");
        // The compiler may move such a load above the wait of a kernel that starts early.
        if (loads && !shared && kernel_.source_is_constant && !starts_early(capability_)) text += ".nc";
        text += words > 1 ? concat(".v", words, ".u32 ") : concat(".u", 8 * instruction.bytes, " ");
        return loads ? concat(text, data, ", ", place, ";") : concat(text, place, ", ", data, ";");
    }

    [[nodiscard]] bool fetches_async() const { return capability_ >= 80; }

    [[nodiscard]] std::string fetch(int index) const {
        const std::string from = concat("[A+", kernel_.code[index].immediate, "]");
        const std::string copy =
            fetches_async() ? concat("@B cp.async.ca.shared.global [%word], ", from, ", 16;")
                            : concat("@B ld.global.v4.u32 %chunk, ", from, "; @B st.shared.v4.u32 [%word], %chunk;");
        return expand(concat("add.u32 %word, %staging, C; ", copy), index);
    }

    [[nodiscard]] std::string statement(int index) const {
        const Instruction& instruction = kernel_.code[index];
        if (instruction.op == Op::argument || instruction.op == Op::address_argument) return argument(index);
        if (instruction.op == Op::fetch) return fetch(index);
        const std::string_view form = pattern(instruction);
        return form.empty() ? access(index) : expand(form, index);
    }

    const kernel::Kernel& kernel_;
    int capability_;
    std::string text_;
};

}  // namespace

std::string emit_ptx(const kernel::Kernel& kernel, int capability) { return Emitter(kernel, capability).run(); }

}  // namespace pixmill::cuda
