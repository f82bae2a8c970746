// Assembles the words of a SPIR-V module.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace pixmill::kernel {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

class SpirvModule {
public:
    // The sections, in the module's order.
    Words preamble;
    Words decorations;
    Words globals;
    Words body;

    Id new_id() { return next_id_++; }

    static void add(Words& section, spv::Op op, const Words& operands = {}) {
        section.push_back(static_cast<uint32_t>(operands.size() + 1) << spv::WordCountShift | op);
        section.insert(section.end(), operands.begin(), operands.end());
    }

    static Words with_text(Words before, std::string_view text, const Words& after = {}) {
        const size_t start = before.size();
        before.resize(start + text.size() / sizeof(uint32_t) + 1);
        std::memcpy(&before[start], text.data(), text.size());
        before.insert(before.end(), after.begin(), after.end());
        return before;
    }

    // Types and constants are declared once, however often they are asked for.
    Id type(spv::Op op, const Words& operands = {}) { return declare(op, {}, operands); }
    Id constant(spv::Op op, Id of_type, const Words& operands = {}) { return declare(op, {of_type}, operands); }

    Id variable(spv::StorageClass storage, Id of_type) {
        const Id pointer = type(spv::OpTypePointer, {storage, of_type});
        const Id id = new_id();
        add(globals, spv::OpVariable, {pointer, id, storage});
        return id;
    }

    // An instruction of the function that has a result.
    Id compute(spv::Op op, Id of_type, Words operands) { return define(new_id(), op, of_type, std::move(operands)); }

    // The same for a result that an earlier instruction has already named.
    Id define(Id id, spv::Op op, Id of_type, Words operands) {
        operands.insert(operands.begin(), {of_type, id});
        add(body, op, operands);
        return id;
    }

    [[nodiscard]] Words finish() const {
        constexpr uint32_t kVersionOfVulkan12 = 0x00010500;
        Words words{spv::MagicNumber, kVersionOfVulkan12, 0, next_id_, 0};
        for (const Words* section : {&preamble, &decorations, &globals, &body})
            words.insert(words.end(), section->begin(), section->end());
        return words;
    }

private:
    Id declare(spv::Op op, Words before_id, const Words& after_id) {
        Id& id = declared_[{op, before_id, after_id}];
        if (id != 0) return id;
        id = new_id();
        before_id.push_back(id);
        before_id.insert(before_id.end(), after_id.begin(), after_id.end());
        add(globals, op, before_id);
        return id;
    }

    std::map<std::tuple<spv::Op, Words, Words>, Id> declared_;
    Id next_id_ = 1;
};

}  // namespace pixmill::kernel
