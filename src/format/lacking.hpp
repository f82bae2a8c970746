// Names that pixmill knows, but whose formats it can neither read nor write.
#pragma once

#include <string_view>

#include "format/spellings.hpp"

namespace pixmill {

// Why pixmill lacks that name of the owner's or, without an owner, of anyone's. Empty if the name is not known.
std::string_view why_lacking(const Owner* owner, std::string_view text);

}  // namespace pixmill
