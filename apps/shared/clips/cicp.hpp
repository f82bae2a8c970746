// Colour tags as the code points of ITU-T H.273, which Y4M's XCICP tag and PNG's cICP chunk hold, and the HDR metadata
// that goes with them.
#pragma once

#include "pixmill/types.hpp"

namespace pixmill::apps {

struct Cicp {
    static constexpr int kUnspecified = 2;
    static constexpr int kLargest = 255;

    // Codes past the largest are pixmill's own, for what DPX, TIFF and EXR can say and H.273 cannot. No file holds
    // them.
    static constexpr int kGamma26 = 256;
    static constexpr int kScrgb = 257;
    static constexpr int kPrintingDensity = 258;
    static constexpr int kLogarithmic = 259;
    static constexpr int kAp0 = 256;
    static constexpr int kAp1 = 257;

    int primaries = kUnspecified;
    int transfer = kUnspecified;
    int matrix = kUnspecified;

    bool operator==(const Cicp&) const = default;
};

// x and y of red, green, blue and white, in units of 0.00002. All zero is unknown.
using Chromaticities = std::array<uint16_t, 8>;

// The content's light levels (CTA-861.3) and the mastering display (SMPTE ST 2086). Zero is unknown.
struct HdrMetadata {
    static constexpr uint32_t kUnitsPerNit = 10000;

    uint32_t max_cll = 0;
    uint32_t max_fall = 0;
    Chromaticities chromaticities{};
    uint32_t max_luminance = 0;
    uint32_t min_luminance = 0;

    [[nodiscard]] bool has_levels() const { return max_cll != 0 || max_fall != 0; }
    [[nodiscard]] bool has_display() const { return max_luminance != 0 || chromaticities != Chromaticities{}; }
    bool operator==(const HdrMetadata&) const = default;
};

// With unspecified in place of pixmill's own codes.
Cicp standard_codes(const Cicp& cicp);

// Each gives unspecified for what the other side lacks.
Matrix matrix_of_code(int code);
TransferCurve transfer_of_code(int code);
ColourPrimaries primaries_of_code(int code);
Chromaticities chromaticities_of_code(int code);
int code_of(Matrix matrix);
int code_of(TransferCurve transfer);
int code_of(ColourPrimaries primaries);
int code_of(const Chromaticities& chromaticities);

}  // namespace pixmill::apps
