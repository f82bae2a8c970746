// Asking about options, and setting them by name.
#include <algorithm>
#include <cstring>
#include <string>

#include "api/guard.hpp"
#include "api/option_table.hpp"
#include "api/option_text.hpp"

using namespace pixmill;
using namespace pixmill::api;

namespace {

const Option& find_option(const char* name) {
    std::string wanted = &required(name, "option's name");
    std::replace(wanted.begin(), wanted.end(), '_', '-');
    if (wanted == "out-scale" || wanted == "out-bias") wanted.erase(0, wanted.find('-') + 1);
    for (const Option& option : option_table()) {
        if (wanted == option.name) return option;
    }
    refuse("there is no option '", printable(name), "'");
}

// The struct of a program that was built against an earlier release may end before the field.
template <class Struct, class Value>
void store(Struct* owner, std::string_view what, const Option& option, const Value& value) {
    if (checked_size(owner, what) < option.field.offset + sizeof(Value)) {
        fail(Status::unsupported, "the option ", option.name, " is newer than the headers of this program");
    }
    std::memcpy(reinterpret_cast<char*>(owner) + option.field.offset, &value, sizeof(Value));
}

template <class Struct>
void set_field(Struct* owner, std::string_view what, const Option& option, const char* text, float* storage) {
    switch (option.type.kind) {
    case PIXMILL_OPTION_SWITCH: return store(owner, what, option, parse_switch(text));
    case PIXMILL_OPTION_CHOICE: return store(owner, what, option, parse_choice(text, option.type));
    case PIXMILL_OPTION_INTEGER: return store(owner, what, option, parse_integer(text, option.type));
    case PIXMILL_OPTION_NUMBER: return store(owner, what, option, parse_number(text, option.type));
    case PIXMILL_OPTION_CHANNELS: {
        const auto values = parse_channels(text, option.type);
        store(owner, what, option, &required(storage, "storage for the channels"));
        std::copy(values.begin(), values.end(), storage);
        return;
    }
    case PIXMILL_OPTION_COLOUR: {
        const pixmill_border colour = parse_border(text);
        if (colour.kind == PIXMILL_BORDER_NONE) return store(owner, what, option, static_cast<float*>(nullptr));
        store(owner, what, option, &required(storage, "storage for the colour"));
        std::ranges::copy(colour.rgba, storage);
        return;
    }
    case PIXMILL_OPTION_FILTER: return store(owner, what, option, parse_filter(text, option.type));
    case PIXMILL_OPTION_RECT: return store(owner, what, option, parse_rect(text));
    case PIXMILL_OPTION_ASPECT: return store(owner, what, option, parse_aspect(text));
    case PIXMILL_OPTION_BORDER: return store(owner, what, option, parse_border(text));
    case PIXMILL_OPTION_ROTATION: return store(owner, what, option, parse_rotation(text));
    default: return store(owner, what, option, text);
    }
}

}  // namespace

size_t pixmill_option_count() { return option_table().size(); }

const char* pixmill_option_name(size_t index) {
    return index < option_table().size() ? option_table()[index].name : nullptr;
}

pixmill_status pixmill_option_describe(const char* name, pixmill_option_info* info) {
    return guarded([&] {
        static constexpr const char* kNoChoices = nullptr;
        const Option& option = find_option(name);
        pixmill_option_info result{};
        result.name = option.name;
        result.value = option.type.form;
        result.help = option.help;
        result.default_text = option.default_text;
        result.choices = option.type.choices.empty() ? &kNoChoices : option.type.choices.data();
        result.least = option.type.least;
        result.most = option.type.most;
        result.offset = option.field.offset;
        result.kind = option.type.kind;
        result.owner = option.field.owner;
        result.group = option.group;
        write_struct(info, result, "option info");
    });
}

pixmill_status pixmill_option_set(const char* name, const char* text, pixmill_image* source, pixmill_image* destination,
                                  pixmill_options* options, float* storage) {
    return guarded([&] {
        const Option& option = find_option(name);
        required(text, "option's text");
        switch (option.field.owner) {
        case PIXMILL_OWNER_SOURCE: return set_field(source, "source image", option, text, storage);
        case PIXMILL_OWNER_DESTINATION: return set_field(destination, "destination image", option, text, storage);
        default: return set_field(options, "options struct", option, text, storage);
        }
    });
}
