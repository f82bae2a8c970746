// Text on dark panels, as a mask of a byte per cell that the compositor draws over the picture.
#pragma once

#include "display/scene.hpp"

namespace pixmill::view {

class Overlay {
public:
    explicit Overlay(Size window);

    // At the top left. Lines that are too long are broken between words.
    void add_status(const std::vector<std::string>& lines);

    // At the bottom left.
    void add_help(const std::vector<KeyHelp>& entries);

    // A cell covers this many pixels each way.
    [[nodiscard]] int zoom() const { return zoom_; }
    [[nodiscard]] int width() const { return size_.width; }
    [[nodiscard]] const std::vector<uint8_t>& marks() const { return marks_; }

private:
    void fill(int left, int top, int right, int bottom, uint8_t mark);
    void write(int left, int top, std::string line);

    int zoom_;
    Size size_;
    std::vector<uint8_t> marks_;
};

}  // namespace pixmill::view
