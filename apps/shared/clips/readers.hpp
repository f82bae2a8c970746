// The source for each container, as Input::open picks them.
#pragma once

#include "clips/image_file.hpp"
#include "clips/sequence.hpp"
#include "clips/source.hpp"

namespace pixmill::apps {

std::unique_ptr<Source> read_raw(std::unique_ptr<ByteReader> bytes, const InputSettings& settings);
std::unique_ptr<Source> read_raw_sequence(const std::string& pattern, const InputSettings& settings);
std::unique_ptr<Source> read_y4m(std::unique_ptr<ByteReader> bytes, const InputSettings& settings);

// One picture, or several back to back.
std::unique_ptr<Source> read_images(const ImageFileType& type, std::unique_ptr<ByteReader> bytes,
                                    const InputSettings& settings);
std::unique_ptr<Source> read_image_sequence(const ImageFileType& type, const std::string& pattern,
                                            const InputSettings& settings);

// Decodes the next picture as a frame of the clip that it belongs to.
void read_picture(ByteReader& bytes, const ClipInfo& clip, std::span<std::byte> frame);

// Settings override a header's tags, and may repeat its format and size but not contradict them.
Image merge_with_header(const Image& header, const InputSettings& settings, const std::string& name);

}  // namespace pixmill::apps
