#include "clips/cicp.hpp"

#include <algorithm>

namespace pixmill::apps {
namespace {

struct MatrixCode {
    int code;
    Matrix matrix;
};

// BT.601 has two code points, for 525 and 625 lines, with the same coefficients.
constexpr auto kMatrixCodes = std::to_array<MatrixCode>({
    {0, Matrix::identity},
    {1, Matrix::bt709},
    {4, Matrix::fcc},
    {6, Matrix::bt601},
    {5, Matrix::bt601},
    {7, Matrix::smpte240m},
    {9, Matrix::bt2020},
});

}  // namespace

Matrix matrix_of_code(int code) {
    const auto found = std::ranges::find(kMatrixCodes, code, &MatrixCode::code);
    return found == kMatrixCodes.end() ? Matrix::unspecified : found->matrix;
}

int code_of_matrix(Matrix matrix) {
    const auto found = std::ranges::find(kMatrixCodes, matrix, &MatrixCode::matrix);
    return found == kMatrixCodes.end() ? Cicp::kUnspecified : found->code;
}

}  // namespace pixmill::apps
