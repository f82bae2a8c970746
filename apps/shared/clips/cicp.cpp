#include "clips/cicp.hpp"

#include <algorithm>

namespace pixmill::apps {
namespace {

// Where several code points mean the same to pixmill, the first is the one that is written.
template <class Meaning>
struct CodePoint {
    int code;
    Meaning meaning;
};

constexpr auto kMatrixCodes = std::to_array<CodePoint<Matrix>>({
    {0, Matrix::identity},
    {1, Matrix::bt709},
    {4, Matrix::fcc},
    {6, Matrix::bt601},
    {5, Matrix::bt601},
    {7, Matrix::smpte240m},
    {8, Matrix::ycgco},
    {9, Matrix::bt2020},
});

constexpr auto kTransferCodes = std::to_array<CodePoint<TransferCurve>>({
    {1, TransferCurve::bt709},
    {4, TransferCurve::gamma22},
    {6, TransferCurve::bt709},
    {8, TransferCurve::linear},
    {13, TransferCurve::srgb},
    {14, TransferCurve::bt709},
    {15, TransferCurve::bt709},
    {16, TransferCurve::pq},
    {17, TransferCurve::st428},
    {18, TransferCurve::hlg},
    {Cicp::kGamma26, TransferCurve::gamma26},
    {Cicp::kScrgb, TransferCurve::scrgb},
});

constexpr auto kPrimariesCodes = std::to_array<CodePoint<ColourPrimaries>>({
    {1, ColourPrimaries::bt709},
    {5, ColourPrimaries::bt601_625},
    {6, ColourPrimaries::bt601_525},
    {7, ColourPrimaries::bt601_525},
    {9, ColourPrimaries::bt2020},
    {10, ColourPrimaries::xyz},
    {11, ColourPrimaries::dci_p3},
    {12, ColourPrimaries::p3d65},
    {Cicp::kAp0, ColourPrimaries::ap0},
    {Cicp::kAp1, ColourPrimaries::ap1},
});

constexpr auto kDisplayCodes = std::to_array<CodePoint<Chromaticities>>({
    {1, {32000, 16500, 15000, 30000, 7500, 3000, 15635, 16450}},
    {5, {32000, 16500, 14500, 30000, 7500, 3000, 15635, 16450}},
    {6, {31500, 17000, 15500, 29750, 7750, 3500, 15635, 16450}},
    {9, {35400, 14600, 8500, 39850, 6550, 2300, 15635, 16450}},
    {11, {34000, 16000, 13250, 34500, 7500, 3000, 15700, 17550}},
    {12, {34000, 16000, 13250, 34500, 7500, 3000, 15635, 16450}},
});

template <class Meaning, size_t Count>
Meaning meaning_in(const std::array<CodePoint<Meaning>, Count>& table, int code) {
    const auto found = std::ranges::find(table, code, &CodePoint<Meaning>::code);
    return found == table.end() ? Meaning{} : found->meaning;
}

template <class Meaning, size_t Count>
int code_in(const std::array<CodePoint<Meaning>, Count>& table, const Meaning& meaning) {
    const auto found = std::ranges::find(table, meaning, &CodePoint<Meaning>::meaning);
    return found == table.end() ? Cicp::kUnspecified : found->code;
}

}  // namespace

Cicp standard_codes(const Cicp& cicp) {
    const auto standard = [](int code) { return code > Cicp::kLargest ? Cicp::kUnspecified : code; };
    return {standard(cicp.primaries), standard(cicp.transfer), cicp.matrix};
}

Matrix matrix_of_code(int code) { return meaning_in(kMatrixCodes, code); }
TransferCurve transfer_of_code(int code) { return meaning_in(kTransferCodes, code); }
ColourPrimaries primaries_of_code(int code) { return meaning_in(kPrimariesCodes, code); }
Chromaticities chromaticities_of_code(int code) { return meaning_in(kDisplayCodes, code); }

int code_of(Matrix matrix) { return code_in(kMatrixCodes, matrix); }
int code_of(TransferCurve transfer) { return code_in(kTransferCodes, transfer); }
int code_of(ColourPrimaries primaries) { return code_in(kPrimariesCodes, primaries); }
int code_of(const Chromaticities& chromaticities) { return code_in(kDisplayCodes, chromaticities); }

}  // namespace pixmill::apps
