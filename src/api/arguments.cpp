#include "api/arguments.hpp"

#include <cstring>

#include "api/guard.hpp"
#include "api/option_table.hpp"

namespace pixmill::api {
namespace {

template <class Value>
void check_bounds(const void* fields, const Option& option, std::string_view what) {
    Value value{};
    std::memcpy(&value, static_cast<const char*>(fields) + option.field.offset, sizeof(value));
    if (value == 0 || (value >= option.type.least && value <= option.type.most)) return;
    refuse("the field ", option.field.name, " of the ", what, " is ", value, ", which is not from ", option.type.least,
           " to ", option.type.most);
}

void check_fields(const void* fields, pixmill_option_owner owner, std::string_view what) {
    for (const Option& option : option_table()) {
        if (option.field.owner != owner) continue;
        const pixmill_option_kind kind = option.type.kind;
        if (kind == PIXMILL_OPTION_CHOICE || kind == PIXMILL_OPTION_INTEGER)
            check_bounds<int32_t>(fields, option, what);
        if (kind == PIXMILL_OPTION_NUMBER) check_bounds<float>(fields, option, what);
    }
}

}  // namespace

Image read_image(const pixmill_image* image, std::string_view what) {
    const pixmill_image given = read_struct(image, what);
    if (given.format == nullptr) refuse("the ", what, " names no format");
    check_fields(&given, PIXMILL_OWNER_SOURCE, what);  // Both sides have the same tags.
    return detail::from_c(&given);
}

Options read_options(const pixmill_options* options) {
    if (options == nullptr) return {};
    const pixmill_options given = read_struct(options, "options struct");
    check_fields(&given, PIXMILL_OWNER_OPTIONS, "options struct");
    if (given.border.kind < PIXMILL_BORDER_BLACK || given.border.kind > PIXMILL_BORDER_NONE)
        refuse(given.border.kind, " is not a value of pixmill_border_kind");
    if (given.budget_ms > 0 && given.log == nullptr) refuse("a budget needs a log callback to report to");
    return detail::from_c(&given);
}

}  // namespace pixmill::api
