// What is likely before any byte is seen. Penalties are in bits per byte, as coding costs are, and small beside them.
#pragma once

#include <string>

#include "clips/sizes.hpp"

namespace pixmill::probe {

// All the library's formats, the commonest first.
std::vector<std::string> formats_by_use();

bool is_common_format(const std::string& format);
double format_penalty(const std::string& format);

const std::vector<apps::Size>& usual_sizes();
double size_penalty(apps::Size size);

}  // namespace pixmill::probe
