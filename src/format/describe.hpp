// A row of the format table in words.
#pragma once

#include <string>

#include "format/format.hpp"

namespace pixmill {

// One line per plane.
std::string describe_layout(const Format& format);

// What the layout was checked against.
std::string describe_checks(const Format& format);

}  // namespace pixmill
