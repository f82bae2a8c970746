// A TIFF's colour tags. TIFF has no field that names a transfer, so the description does: "transfer=pq
// primaries=bt2020".
#pragma once

#include "clips/image_file.hpp"
#include "clips/tiff_handle.hpp"

namespace pixmill::apps::tiff {

// Completes a header that has its format. The name is for notices.
void read_tags(const Handle& tiff, const std::string& name, ImageHeader& header);

void write_tags(const Handle& tiff, const ClipInfo& clip);

}  // namespace pixmill::apps::tiff
