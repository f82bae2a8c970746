#include "plan/primaries.hpp"

namespace pixmill {
namespace {

using Triple = std::array<double, 3>;

struct Chromaticity {
    double x;
    double y;

    [[nodiscard]] Triple tristimulus() const { return {x, y, 1 - x - y}; }
};

struct Gamut {
    std::array<Chromaticity, 3> corners;
    Chromaticity white;

    [[nodiscard]] Triple white_xyz() const { return {white.x / white.y, 1, (1 - white.x - white.y) / white.y}; }
};

Gamut gamut_of(ColourPrimaries primaries) {
    constexpr Chromaticity kD65{0.3127, 0.329};
    constexpr Chromaticity kAces{0.32168, 0.33767};
    constexpr std::array<Chromaticity, 3> kP3{{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}};
    switch (primaries) {
    case ColourPrimaries::bt601_525: return {{{{0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}}}, kD65};
    case ColourPrimaries::bt601_625: return {{{{0.64, 0.33}, {0.29, 0.6}, {0.15, 0.06}}}, kD65};
    case ColourPrimaries::bt2020: return {{{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}}}, kD65};
    case ColourPrimaries::p3d65: return {kP3, kD65};
    case ColourPrimaries::dci_p3: return {kP3, {0.314, 0.351}};
    case ColourPrimaries::ap0: return {{{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}}}, kAces};
    case ColourPrimaries::ap1: return {{{{0.713, 0.293}, {0.165, 0.83}, {0.128, 0.044}}}, kAces};
    default: return {{{{0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}}, kD65};
    }
}

Mix inverse(const Mix& mix) {
    Mix result{};
    const auto at = [&](int row, int column) { return mix[row % 3][column % 3]; };
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            result[column][row] =
                at(row + 1, column + 1) * at(row + 2, column + 2) - at(row + 1, column + 2) * at(row + 2, column + 1);
        }
    }
    const double determinant = mix[0][0] * result[0][0] + mix[0][1] * result[1][0] + mix[0][2] * result[2][0];
    for (Triple& row : result) {
        for (double& entry : row) entry /= determinant;
    }
    return result;
}

Mix diagonal(const Triple& entries) { return {{{entries[0], 0, 0}, {0, entries[1], 0}, {0, 0, entries[2]}}}; }

Mix to_xyz(ColourPrimaries primaries) {
    if (primaries == ColourPrimaries::xyz) return diagonal({1, 1, 1});
    const Gamut gamut = gamut_of(primaries);
    Mix corners{};
    for (int column = 0; column < 3; ++column) {
        for (int row = 0; row < 3; ++row) corners[row][column] = gamut.corners[column].tristimulus()[row];
    }
    return product(corners, diagonal(product(inverse(corners), gamut.white_xyz())));
}

Mix adaptation(ColourPrimaries source, ColourPrimaries destination) {
    if (source == ColourPrimaries::xyz || destination == ColourPrimaries::xyz) return diagonal({1, 1, 1});
    constexpr Mix kBradford{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    const Triple from = product(kBradford, gamut_of(source).white_xyz());
    const Triple to = product(kBradford, gamut_of(destination).white_xyz());
    return product(inverse(kBradford),
                   product(diagonal({to[0] / from[0], to[1] / from[1], to[2] / from[2]}), kBradford));
}

}  // namespace

Matrix usual_matrix(ColourPrimaries primaries) {
    if (primaries == ColourPrimaries::bt601_525 || primaries == ColourPrimaries::bt601_625) return Matrix::bt601;
    return primaries == ColourPrimaries::bt2020 ? Matrix::bt2020 : Matrix::bt709;
}

Mix primaries_mix(ColourPrimaries source, ColourPrimaries destination) {
    return product(inverse(to_xyz(destination)), product(adaptation(source, destination), to_xyz(source)));
}

}  // namespace pixmill
