// Colour tags as the code points of ITU-T H.273, which Y4M's XCICP tag and PNG's cICP chunk hold.
#pragma once

#include "pixmill/types.hpp"

namespace pixmill::apps {

struct Cicp {
    static constexpr int kUnspecified = 2;
    static constexpr int kLargest = 255;

    int primaries = kUnspecified;
    int transfer = kUnspecified;
    int matrix = kUnspecified;

    bool operator==(const Cicp&) const = default;
};

// Unspecified for a code point that pixmill has no matrix for.
Matrix matrix_of_code(int code);
int code_of_matrix(Matrix matrix);

}  // namespace pixmill::apps
