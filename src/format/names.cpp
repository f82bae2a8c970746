#include "format/names.hpp"

#include "common/text.hpp"

namespace pixmill {

NamedFormat find_format(std::string_view name) {
    for (const Format& format : all_formats()) {
        if (format.name() == name || format.name() == concat(name, "le")) return {&format, format.matrix, format.range};
    }
    fail(Status::unknown_format, "unknown format '", name, "'");
}

}  // namespace pixmill
