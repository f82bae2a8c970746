// Which of a file's colour tags go to the converter, and which to the output. docs/light.md has the rules.
// The library takes every tag as given, whereas a file's transfer, primaries and peak alone must change no sample.
#pragma once

#include "clips/clip_info.hpp"

namespace pixmill::apps {

// Whether the transfer holds light above SDR's white.
bool is_hdr(TransferCurve transfer);

// The image with the transfer, primaries and alpha that its format's name carries, where none were given.
Image with_named_tags(Image image);

bool holds_xyz(const std::string& format);

// False for an empty name, which is a fill's source.
bool is_yuv_format(const std::string& format);

// Whether the picture may leave some of the destination to the border.
bool may_have_border(const Options& options);

// The clip's image with those tags and, failing them, its file's.
Image described_image(const ClipInfo& clip);

// Whether the call names a transfer, primaries or peak for light to be converted to, or for a LUT to make.
bool names_light(const Image& destination, const Options& options);

// Why the clip's light cannot be converted, where its file has a tag that pixmill lacks; else empty.
std::string lacking_tag(const ClipInfo& input);

// The source to make the converter with. Throws UsageError with lacking_tag where light is to be converted.
Image converter_source(const ClipInfo& input, const Image& destination, const Options& options);

// The two steps that give an output its metadata's tags, which start as the input's: the first with the image that was
// asked for, and the second with the converter's destination in its place.
void plan_tags(ClipInfo& output, const ClipInfo& input, const Options& options);
void complete_tags(ClipInfo& output, const ClipInfo& input, const Converter& converter);

}  // namespace pixmill::apps
