// The types of image file, behind one interface: all else treats PNG, DPX, TIFF and EXR alike.
#pragma once

#include <memory>
#include <string_view>

#include "clips/byte_reader.hpp"
#include "clips/clip_info.hpp"
#include "messages/notice.hpp"

namespace pixmill::apps {

// What a picture's pixels hold, whatever their layout.
struct PixelKind {
    bool colour = false;
    bool alpha = false;
    int bits = 8;
    bool floating = false;

    // The kind that loses nothing of either.
    PixelKind operator|(const PixelKind& other) const;
    bool operator==(const PixelKind&) const = default;
};

PixelKind kind_of(const std::string& format);

struct ImageHeader {
    Image image{};  // The transfer and primaries are in the metadata, as for every file.
    Metadata metadata{};
    Notices notices{};
    bool oblong_pixels = false;  // The file says so, but its ratio cannot be trusted.
};

// One picture. Its constructor reads the header, and refuses a picture that is past the limits.
class ImageDecoder {
public:
    virtual ~ImageDecoder() = default;

    [[nodiscard]] const ImageHeader& header() const { return header_; }

    // Reads to the picture's end. The clip has the header's format, or a wider one if the type widens.
    virtual void read(const ClipInfo& clip, std::span<std::byte> pixels) = 0;

protected:
    ImageHeader header_;
};

struct ImageFileType {
    Container container;
    std::string_view name;
    std::vector<std::string_view> extensions;  // The first is also its name for --container.
    std::vector<std::string_view> signatures;

    std::string (*nearest_format)(PixelKind);
    std::string (*stored_format)(const std::string& asked);  // What `write` takes for it; empty if it cannot be held.
    std::string_view formats;                                // Those that it holds, for messages.
    Cicp (*kept_tags)(const Cicp&);                          // Unspecified where the type has no code.

    AlphaMode alpha = AlphaMode::unspecified;  // Where the type fixes it.
    bool linear = false;                       // It holds linear light by definition.
    bool square_pixels = false;                // No pixel aspect is read or written.
    bool widens = false;                       // Its decoder can add colour, alpha and depth.
    bool delimited = false;                    // It has an end marker, and a signature that no pixels will match.

    // Null in a build without the library.
    std::string_view library{};
    std::unique_ptr<ImageDecoder> (*open)(ByteReader&) = nullptr;
    void (*write)(system::File&, const ClipInfo&, std::span<const std::byte> pixels) = nullptr;
};

const std::vector<ImageFileType>& image_file_types();

// Null for raw frames and Y4M.
const ImageFileType* image_file_type(Container container);
const ImageFileType* image_file_type_named(std::string_view path);

// "a PNG file", "an EXR file"
std::string a_file_of(const ImageFileType& type);

bool has_square_pixels(Container container);

// Throws Failure in a build without the type's library. `remedy` is appended to the message.
void require_library(const ImageFileType& type, const std::string& name, const std::string& remedy = {});

// A header's format and size as an image. Throws Failure past the limits.
Image checked_image(const std::string& name, const std::string& format, int64_t width, int64_t height);

// The range whose black and white have these codes, if either does.
Range range_of_levels(double black, double white, int bits);
std::array<uint32_t, 2> levels_of_range(Range range, int bits);

// A rate or a pixel aspect that a header holds as a float. 0:0 for one that makes no sense.
Ratio nearest_ratio(double value);

}  // namespace pixmill::apps
