// From the names that people use to rows of the format table.
#pragma once

#include <string_view>

#include "format/format.hpp"

namespace pixmill {

// A format with the tags that the name, which may be an alias, implies.
struct NamedFormat {
    const Format* format = nullptr;
    Matrix matrix = Matrix::unspecified;
    Range range = Range::unspecified;
};

// Throws Status::unknown_format, with the nearest names or each meaning of an ambiguous one.
NamedFormat find_format(std::string_view name);

// The range of a source that carries no tag.
constexpr Range own_range(const NamedFormat& named) {
    if (named.format->sample != Sample::integer) return Range::unspecified;
    if (named.range != Range::unspecified) return named.range;
    return named.format->model == Model::yuv ? Range::limited : Range::full;
}

}  // namespace pixmill
