// The one description of a pixel format that the planner and every back end share.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "common/integer.hpp"
#include "pixmill/types.hpp"

namespace pixmill {

// Components are numbered Y, Cb, Cr, A or R, G, B, A. Gray has the first alone.
constexpr int kComponents = 4;
constexpr int kAlpha = 3;
constexpr int kMaxPlanes = PIXMILL_MAX_PLANES;
constexpr int kMaxBlockBytes = 36;
constexpr int kMaxBlockSamples = 8;  // Of one component.

// A row of a plane is a run of blocks. Bit offsets count through a block as through one little-endian number, after
// each of its words has been brought into little-endian order.
struct Plane {
    int block_pixels = 0;  // Counted in the picture's pixels: 2 for a 4:2:0 chroma plane.
    int block_bytes = 0;
    int word_bytes = 1;
    bool big_endian = false;
    int row_pixels = 1;                            // Picture rows per stored row.
    int stride_multiple = 1;                       // Of the default stride, in bytes.
    std::array<uint8_t, kMaxBlockBytes> filler{};  // The bits that no sample has, in stored order.

    // Where the byte that holds bits 8 * index and up is stored.
    [[nodiscard]] constexpr int stored_byte(int index) const {
        return big_endian ? index + word_bytes - 1 - 2 * (index % word_bytes) : index;
    }
    [[nodiscard]] constexpr int blocks(int width) const { return divide_up(width, block_pixels); }
    [[nodiscard]] constexpr int row_bytes(int width) const { return blocks(width) * block_bytes; }
    [[nodiscard]] constexpr int default_stride(int width) const { return round_up(row_bytes(width), stride_multiple); }
    [[nodiscard]] constexpr int rows(int height) const { return divide_up(height, row_pixels); }
};

struct Component {
    int depth = 0;  // In bits; 0 if the format lacks the component.
    int plane = 0;
    int step_x = 1;  // Pixels per sample.
    int step_y = 1;
    int block_samples = 0;
    std::array<int, kMaxBlockSamples> bit_offsets{};  // Of its samples in a block, left to right.

    [[nodiscard]] constexpr bool present() const { return depth != 0; }
    [[nodiscard]] constexpr int columns(int width) const { return divide_up(width, step_x); }
    [[nodiscard]] constexpr int rows(int height) const { return divide_up(height, step_y); }
};

// Bits for the programs whose output a layout was compared with.
enum Writer : unsigned { kFFmpeg = 1, kGStreamer = 2, kUltraGrid = 4, kGraphicsMagick = 8 };

struct LightTags {
    TransferCurve transfer = TransferCurve::unspecified;
    ColourPrimaries primaries = ColourPrimaries::unspecified;
    AlphaMode alpha = AlphaMode::unspecified;

    bool operator==(const LightTags&) const = default;
};

struct Format {
    std::array<char, 24> name_text{};
    Model model = Model::yuv;
    Sample sample = Sample::integer;
    int plane_count = 0;
    // Spelled out because GCC 12 lets the elements of an array that is initialised with {} alias at compile time.
    std::array<Plane, kMaxPlanes> planes{Plane{}, Plane{}, Plane{}, Plane{}};
    std::array<Component, kComponents> components{Component{}, Component{}, Component{}, Component{}};
    bool bottom_up = false;
    bool white_is_zero = false;
    Matrix matrix = Matrix::unspecified;  // Set where the name implies it.
    Range range = Range::unspecified;     // Likewise, as is the next.
    LightTags light{};
    std::string_view aliases{};    // As notation::Row::also takes them.
    bool lower_case_only = false;  // In any other case, the name has a second meaning.
    unsigned writers = 0;
    std::string_view caveat{};  // Set where the layout was never checked against its owner's software.

    [[nodiscard]] constexpr std::string_view name() const { return name_text.data(); }
    [[nodiscard]] constexpr bool is_float() const { return sample == Sample::half || sample == Sample::float32; }
    [[nodiscard]] constexpr int step_x() const { return components[1].step_x; }
    [[nodiscard]] constexpr int step_y() const { return components[1].step_y; }
    [[nodiscard]] constexpr bool subsampled() const { return step_x() > 1 || step_y() > 1; }

    // The fewest pixels that are whole blocks in every plane.
    [[nodiscard]] constexpr int cell_pixels() const {
        int pixels = 1;
        for (const Plane& plane : planes) pixels = plane.block_pixels > pixels ? plane.block_pixels : pixels;
        return pixels;
    }

    // Of an integer component. A larger stored value is read as this one.
    [[nodiscard]] constexpr int largest_code(int component) const {
        return sample == Sample::premiere_16u ? 32768 : (1 << components[component].depth) - 1;
    }
};

std::span<const Format> all_formats();

}  // namespace pixmill
