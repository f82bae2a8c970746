// One way to read a dump as frames, and what the user knows of it beforehand.
#pragma once

#include "clips/source.hpp"

namespace pixmill::probe {

// Zero or empty is unknown.
struct Hints {
    std::string format{};
    int width = 0;
    int height = 0;
    std::vector<int64_t> strides{};
    int64_t stored_rows = 0;
    std::optional<int64_t> offset{};
};

// From the flags that describe a raw input, any of which may be missing.
Hints hints_from(const Image& image, const apps::Padding& padding, std::optional<int64_t> offset);

struct Reading {
    Image image;
    apps::Padding padding;  // Only as much as the flags need.
    int64_t offset = 0;
    std::vector<std::string> alike{};  // Other formats that the bytes cannot tell from this one.
    int64_t frames = 0;
    int64_t leftover_bytes = 0;
    double cost = 0;  // In bits per byte, with all penalties. Less is likelier.
};

// The first of the alike formats that has R for B, or Cb for Cr.
std::optional<std::string> with_colours_swapped(const Reading& reading);

// "--from nv12 --size 1920x1080 --in-stride 2048"
std::string convert_flags(const Image& image, const apps::Padding& padding, int64_t offset);

}  // namespace pixmill::probe
