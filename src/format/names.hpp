// From the names that people use to rows of the format table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format/format.hpp"

namespace pixmill {

// A format with the tags that the name, which may be an alias, implies.
struct NamedFormat {
    const Format* format = nullptr;
    Matrix matrix = Matrix::unspecified;
    Range range = Range::unspecified;
    LightTags light{};

    bool operator==(const NamedFormat&) const = default;
};

// Throws Status::unknown_format, with the name that was surely meant or each meaning of an ambiguous one,
// and Status::unsupported for a name that is known to mean something that pixmill lacks.
NamedFormat find_format(std::string_view name);

// The format's other names, as find_format takes them: with a prefix only where one is needed.
std::vector<std::string> aliases_of(const Format& format);

// The range of a source that carries no tag.
constexpr Range own_range(const NamedFormat& named) {
    if (named.format->sample != Sample::integer) return Range::unspecified;
    if (named.range != Range::unspecified) return named.range;
    return named.format->model == Model::yuv ? Range::limited : Range::full;
}

}  // namespace pixmill
