// The one table of options and tags. The library checks its arguments by it, and through pixmill/options.h it gives
// the programs their flags, Python its keywords and the GStreamer element its properties.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include "pixmill/options.h"

namespace pixmill::api {

// Another program's word for a choice, in lower case and without dots, dashes or underscores.
struct Spelling {
    std::string_view word;
    std::string_view choice;
};

struct Member {
    pixmill_option_owner owner;
    size_t offset;
    const char* name;  // As in C, for messages.
};

struct ValueType {
    pixmill_option_kind kind;
    const char* form;  // As pixmill_option_info.value.
    double least = 0;
    double most = std::numeric_limits<int32_t>::max();
    std::span<const char* const> choices{};  // As in pixmill_option_info.
    std::span<const Spelling> spellings{};
    float alpha = 0;  // The fourth channel where the text gives none.
};

struct Option {
    const char* name;
    Member field;
    ValueType type;
    pixmill_option_group group;
    const char* help;
    const char* default_text;
};

std::span<const Option> option_table();

}  // namespace pixmill::api
