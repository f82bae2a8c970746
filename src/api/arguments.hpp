// Reads the C structs that describe a conversion into checked C++ values.
#pragma once

#include <string_view>

#include "pixmill/types.hpp"

namespace pixmill::api {

// `what` names the image in messages.
Image read_image(const pixmill_image* image, std::string_view what);

// Null gives the defaults.
Options read_options(const pixmill_options* options);

}  // namespace pixmill::api
