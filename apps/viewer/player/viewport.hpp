// Where a picture lies in the window, and how large.
#pragma once

#include <algorithm>
#include <cmath>

#include "display/scene.hpp"

namespace pixmill::view {

class Viewport {
public:
    // `aspect` is a pixel's width over its height.
    Viewport(Size picture, double aspect) : picture_(picture), aspect_(aspect), centre_(centre_of(picture)) {}

    void set_window(Size window) { window_ = window; }

    // The zoom stays, so that a change of width can be followed closely.
    void set_picture(Size picture) {
        centre_ = {centre_.x * picture.width / picture_.width, centre_.y * picture.height / picture_.height};
        picture_ = picture;
    }

    [[nodiscard]] Point middle() const { return centre_of(window_); }

    [[nodiscard]] Point zoom() const {
        const double down = chosen_zoom_.value_or(fitting_zoom());
        return {down * aspect_, down};
    }

    // Rounded to whole pixels, so that at 100% the picture's pixels align with the window's.
    [[nodiscard]] Point origin() const {
        return {std::floor(window_.width / 2.0 - centre_.x * zoom().x + kRounding),
                std::floor(window_.height / 2.0 - centre_.y * zoom().y + kRounding)};
    }

    // In the picture's pixels.
    [[nodiscard]] Point picture_at(Point place) const {
        return {(place.x - origin().x) / zoom().x, (place.y - origin().y) / zoom().y};
    }

    void fit() {
        chosen_zoom_.reset();
        centre_ = centre_of(picture_);
    }

    void set_zoom(double wanted, Point fixed) {
        const double before = zoom().y;
        chosen_zoom_ = std::clamp(wanted, std::min(kLeastZoom, fitting_zoom()), std::max(kMostZoom, fitting_zoom()));
        const double growth = *chosen_zoom_ / before - 1;
        pan({(window_.width / 2.0 - fixed.x) * growth, (window_.height / 2.0 - fixed.y) * growth});
    }

    // The window's middle stays on the picture, so that panning cannot move it out of view.
    void pan(Point distance) {
        centre_ = {std::clamp<double>(centre_.x - distance.x / zoom().x, 0, picture_.width),
                   std::clamp<double>(centre_.y - distance.y / zoom().y, 0, picture_.height)};
    }

private:
    static constexpr double kLeastZoom = 1.0 / 16;
    static constexpr double kMostZoom = 256;
    static constexpr double kRounding = 0.25;  // A centred origin ends in .0 or .5, and this keeps both off a tie.

    [[nodiscard]] double fitting_zoom() const {
        return std::min(window_.width / (picture_.width * aspect_),
                        static_cast<double>(window_.height) / picture_.height);
    }

    Size picture_;
    double aspect_;
    Size window_{1, 1};
    Point centre_;
    std::optional<double> chosen_zoom_;
};

}  // namespace pixmill::view
