// PNG pictures, through libpng. Of the colour chunks only cICP, mDCV, cLLI and sBIT count; gamma and profiles are
// neither read nor written.
#pragma once

#include <memory>
#include <string_view>

#include "clips/byte_reader.hpp"
#include "clips/clip_info.hpp"

namespace pixmill::apps::png {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";

// What a picture's pixels hold. A palette counts as colour, and a transparent colour as alpha.
struct Kind {
    bool colour = false;
    bool alpha = false;
    bool deep = false;

    // The kind that loses nothing of either.
    Kind operator|(const Kind& other) const {
        return {colour || other.colour, alpha || other.alpha, deep || other.deep};
    }
    bool operator==(const Kind&) const = default;

    // The format with the same bytes as PNG's rows.
    [[nodiscard]] std::string format() const;
};

// The kind that suits frames of this format.
Kind kind_for(const std::string& format);

// PNG fixes the order of a sample's bytes, so a format with either order counts.
bool holds(const std::string& format);

class Decoder {
public:
    // Reads up to the pixels, and refuses a picture that is past the limits or that the file is too short for.
    explicit Decoder(ByteReader& bytes);
    ~Decoder();

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool animated() const;
    [[nodiscard]] bool has_oblong_pixels() const;

    // Both from the cICP chunk, and unspecified without one.
    [[nodiscard]] Range range() const;
    [[nodiscard]] Cicp cicp() const;

    [[nodiscard]] HdrMetadata hdr() const;

    // Reads to the picture's end, in the clip's format, which must lose nothing of kind().
    void read(const ClipInfo& clip, std::span<std::byte> pixels);

private:
    struct State;
    std::unique_ptr<State> state_;
    Size size_;
    Kind kind_;
};

// The clip's format must be a Kind's.
void write(system::File& file, const ClipInfo& clip, std::span<const std::byte> pixels);

}  // namespace pixmill::apps::png
