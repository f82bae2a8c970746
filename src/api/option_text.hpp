// Options' values as people type them. Each function throws Error with what it expected.
#pragma once

#include <array>
#include <string_view>

#include "api/option_table.hpp"

namespace pixmill::api {

int32_t parse_switch(std::string_view text);
int32_t parse_choice(std::string_view text, const ValueType& type);
int32_t parse_integer(std::string_view text, const ValueType& type);
float parse_number(std::string_view text, const ValueType& type);
std::array<float, 4> parse_channels(std::string_view text, const ValueType& type);
pixmill_filter parse_filter(std::string_view text, const ValueType& type);
pixmill_rect parse_rect(std::string_view text);
pixmill_aspect parse_aspect(std::string_view text);
pixmill_border parse_border(std::string_view text);
int32_t parse_rotation(std::string_view text);

}  // namespace pixmill::api
