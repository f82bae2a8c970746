// Plans the conversion of a clip for pixmill.dask, by the rules of `pixmill convert`.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clips/random_access.hpp"

namespace pixmill::python {

using Texts = std::map<std::string, std::string>;  // Options' values by their names.

// What pixmill.dask.convert was asked for.
struct Request {
    std::string from_format;
    std::string to_format;
    std::array<int, 2> size{};
    std::array<int, 2> to_size{};  // 0 for a side that follows from the picture's shape.
    int64_t start = 0;
    int64_t offset = 0;
    int64_t frame_bytes = 0;
    std::optional<int64_t> start_number;
    std::optional<int64_t> out_start_number;
    std::optional<int64_t> frames;
    std::optional<std::array<int, 2>> rate;
    std::optional<bool> top_first;
    Texts options;
    ColourLut lut;
};

// A request, checked against its input.
struct Job {
    apps::ClipIndex input;
    apps::ClipInfo output;
    std::string to_format;  // As it was named, since an alias such as yuvj420p implies tags.
    Texts tags;             // Of both sides, as the options for a worker's converter.
    bool interlaced = false;
    bool file_per_frame = false;
    std::vector<std::string> targets;

    Job(const std::string& source, const std::string& destination, const Request& request);
};

// For apps::spell_setting: messages name the keywords of pixmill.dask.convert, or else the program's flags.
std::string as_keyword(std::string_view name, std::string_view value);

}  // namespace pixmill::python
