// Every spelling that the format table knows, and who uses it.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "format/names.hpp"

namespace pixmill {

// An ecosystem with format names of its own.
struct Owner {
    std::string_view prefix;
    std::string_view label;
    std::array<std::string_view, 2> constant_prefixes{};  // What its headers put in front of a name.
    bool always_prefixed = false;                         // Its names read like others' but often mean something else.
    std::array<std::string_view, 2> constant_suffixes{};  // What its headers may put after a name.
};

std::span<const Owner> all_owners();

struct Spelling {
    std::string_view text;
    unsigned owners = 0;  // Bit n stands for all_owners()[n].
    bool own_name = false;
    NamedFormat meaning{};
    std::string_view foreign_meaning{};  // In words, where `meaning` has no format.
    const Spelling* next = nullptr;      // One that differs at most in letter case.

    [[nodiscard]] bool owned_by(const Owner& owner) const {
        return (owners >> (&owner - all_owners().data()) & 1U) != 0;
    }
};

// A list as notation::Row::also takes it. Each spelling gets `meaning`, with its own tags.
std::vector<Spelling> parse_aliases(std::string_view aliases, const NamedFormat& meaning = {});

// In the table's order.
std::span<const Spelling> all_spellings();

// The first of those that equal `text` in any letter case, or null.
const Spelling* find_spellings(std::string_view text);

constexpr char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool equal_in_any_case(std::string_view a, std::string_view b);

}  // namespace pixmill
