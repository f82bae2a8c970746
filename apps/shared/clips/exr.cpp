// The only file that includes OpenEXR's headers, which are slow to compile.
#include "clips/exr.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <cstring>

#include "clips/primaries_xy.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"

namespace pixmill::apps::exr {
namespace {

// The picture that starts at the input's position. It consumes nothing.
class InputStream final : public Imf::IStream {
public:
    explicit InputStream(ByteReader& bytes) : Imf::IStream("EXR"), bytes_(bytes) {}

    bool read(char* data, int count) override {
        const auto wanted = std::as_writable_bytes(std::span(data, std::max(count, 0)));
        if (count < 0 || position_ > INT64_MAX / 2 ||
            bytes_.peek_at(static_cast<int64_t>(position_), wanted) < wanted.size())
            throw Iex::InputExc("it ends too soon");
        position_ += count;
        extent_ = std::max(extent_, position_);
        return true;
    }

    uint64_t tellg() override { return position_; }
    void seekg(uint64_t position) override { position_ = position; }

    // The end of the furthest bytes that were read.
    [[nodiscard]] uint64_t extent() const { return extent_; }

private:
    ByteReader& bytes_;
    uint64_t position_ = 0;
    uint64_t extent_ = 0;
};

int read_int(Imf::IStream& stream) {
    int value = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, value);
    return value;
}

// False if it is empty.
bool skip_name(Imf::IStream& stream) {
    std::array<char, Imf::Name::SIZE> name{};
    Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, name.data());
    return name[0] != '\0';
}

int64_t width_of(const Imath::Box2i& box) { return int64_t{box.max.x} - box.min.x + 1; }
int64_t height_of(const Imath::Box2i& box) { return int64_t{box.max.y} - box.min.y + 1; }
Imf::PixelType pixel_type(PixelKind kind) { return kind.bits == 16 ? Imf::HALF : Imf::FLOAT; }

// Interleaved channels that cover `window`. An empty name leaves its channel alone.
Imf::FrameBuffer slices(const std::vector<std::string>& channels, PixelKind kind, const std::byte* data,
                        const Imath::Box2i& window) {
    const size_t sample_bytes = kind.bits / 8;
    const size_t pixel_bytes = sample_bytes * channels.size();
    Imf::FrameBuffer buffer;
    for (size_t index = 0; index < channels.size(); ++index) {
        if (channels[index].empty()) continue;
        buffer.insert(channels[index], Imf::Slice::Make(pixel_type(kind), data + index * sample_bytes, window,
                                                        pixel_bytes, pixel_bytes * width_of(window)));
    }
    return buffer;
}

class Decoder final : public ImageDecoder {
public:
    explicit Decoder(ByteReader& bytes) : bytes_(bytes), stream_(bytes) {
        guarded([&] {
            const Imf::Header header = read_header();
            choose_channels(header.channels());
            describe_picture(header);
        });
    }

    void read(const ClipInfo& /*clip*/, std::span<std::byte> pixels) override {
        guarded([&] { read_pixels(pixels); });
        bytes_.skip(stream_.extent());
    }

private:
    template <class Work>
    void guarded(Work work) {
        try {
            work();
        } catch (const Iex::BaseExc& error) {
            // OpenEXR puts the stream's name before the cause.
            constexpr std::string_view kName = "\"EXR\". ";
            std::string_view cause = error.what();
            if (const size_t at = cause.rfind(kName); at != std::string_view::npos)
                cause.remove_prefix(at + kName.size());
            throw Failure(text("{} is a damaged EXR: {}", bytes_.name(), escaped(cause)));
        }
    }

    [[noreturn]] void refuse(const std::string& what) const {
        throw Failure(text("{} is an EXR with {}, which pixmill does not read", bytes_.name(), what));
    }

    // On its own, since opening the file takes memory by the sizes that the header claims.
    Imf::Header read_header() {
        if (read_int(stream_) != Imf::MAGIC) throw Iex::InputExc("its signature is wrong");
        int version = read_int(stream_);
        if (Imf::isNonImage(version)) refuse("deep pixels");
        const uint64_t start = stream_.tellg();
        check_attribute_sizes(Imf::isMultiPart(version));
        stream_.seekg(start);
        Imf::Header header;
        header.readFrom(stream_, version);
        if (Imf::isMultiPart(version)) {
            header_.notices.push_back(
                {Notice::warning, text("{} is a multi-part file; only its first part is read", bytes_.name())});
        }
        return header;
    }

    // OpenEXR takes an attribute's memory before it reads the value.
    void check_attribute_sizes(bool multi_part) {
        for (bool in_part = false;;) {
            if (!skip_name(stream_)) {
                if (!multi_part || !std::exchange(in_part, false)) return;
                continue;
            }
            in_part = true;
            skip_name(stream_);
            const int size = read_int(stream_);
            const int64_t end = static_cast<int64_t>(stream_.tellg()) + size;
            if (size < 0 || bytes_.available(end) < end) throw Iex::InputExc("it ends too soon, in its header");
            stream_.seekg(end);
        }
    }

    // R, G and B of the unnamed layer, or of the only layer that has them; else Y, or the only channel.
    void choose_channels(const Imf::ChannelList& list) {
        const auto has = [&](const std::string& name) { return list.findChannel(name) != nullptr; };
        std::vector<std::string> all;
        std::vector<std::string> layers;
        for (auto channel = list.begin(); channel != list.end(); ++channel) {
            const std::string& name = all.emplace_back(channel.name());
            const std::string layer = name.substr(0, name.size() - 1);
            if (name.ends_with(".R") && has(layer + "G") && has(layer + "B")) layers.push_back(layer);
        }
        if (has("RY") || has("BY")) refuse("luminance and chroma channels");
        const bool has_colour = has("R") || has("G") || has("B");
        if (all.size() == 1) {
            channels_ = all;
        } else if (has_colour || (!has("Y") && layers.size() == 1)) {
            const std::string layer = has_colour ? "" : layers.front();
            channels_ = {layer + "R", layer + "G", layer + "B"};
            if (has(layer + "A")) channels_.push_back(layer + "A");
        } else if (has("Y")) {
            channels_ = has("A") ? std::vector<std::string>{"Y", "", "", "A"} : std::vector<std::string>{"Y"};
        } else {
            refuse(text("no one layer of R, G and B among its channels ({})", printable(join(all, " "))));
        }

        kind_ = {channels_.size() > 1, channels_.size() == 4, 16, true};
        int64_t used = 0;
        for (const std::string& name : channels_) {
            const Imf::Channel* channel = list.findChannel(name);
            if (channel == nullptr) continue;
            ++used;
            if (channel->xSampling != 1 || channel->ySampling != 1) refuse("subsampled channels");
            if (channel->type != Imf::HALF) kind_.bits = 32;
        }
        stored_channels_ = std::ssize(all);
        if (used < stored_channels_) {
            header_.notices.push_back({Notice::note, text("{} has {} that pixmill leaves out", bytes_.name(),
                                                          counted(stored_channels_ - used, "more channel"))});
        }
    }

    void describe_picture(const Imf::Header& header) {
        const std::string format = nearest_format(kind_);
        display_ = header.displayWindow();
        data_ = header.dataWindow();
        Image& image = header_.image;
        image = checked_image(bytes_.name(), format, width_of(display_), height_of(display_));
        checked_image(text("the data window of {}", bytes_.name()), format, width_of(data_), height_of(data_));
        check_block_size(header);
        if (kind_.alpha) image.alpha = AlphaMode::premultiplied;
        const Ratio aspect = nearest_ratio(header.pixelAspectRatio());
        image.aspect = {aspect.numerator, aspect.denominator};

        Metadata& metadata = header_.metadata;
        metadata.cicp.transfer = code_of(TransferCurve::linear);
        if (Imf::hasFramesPerSecond(header)) metadata.rate = nearest_ratio(Imf::framesPerSecond(header));
        if (!Imf::hasChromaticities(header)) return;
        const auto& [red, green, blue, white] = Imf::chromaticities(header);
        metadata.cicp.primaries =
            code_of(primaries_at({red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y}));
        if (metadata.cicp.primaries == Cicp::kUnspecified) header_.notices.push_back(unknown_primaries(bytes_.name()));
    }

    // OpenEXR unpacks every channel of a block, also those that are not wanted.
    void check_block_size(const Imf::Header& header) const {
        constexpr int64_t kMostLines = 256;  // DWAB's.
        const bool tiled = header.hasTileDescription();
        const int64_t width = tiled ? header.tileDescription().xSize : width_of(data_);
        const int64_t height = tiled ? header.tileDescription().ySize : std::min(kMostLines, height_of(data_));
        if (std::max(width, height) <= PIXMILL_MAX_SIDE && width * height <= kMostFrameBytes / 4 / stored_channels_)
            return;
        throw Failure(text("{} is too large: a block of {}x{} with {} is past the limits", bytes_.name(), width, height,
                           counted(stored_channels_, "channel")));
    }

    // In bands, since the data window may be larger than the frame.
    void read_pixels(std::span<std::byte> pixels) {
        constexpr int64_t kBandRows = 32;
        stream_.seekg(0);
        Imf::InputFile file(stream_, 0);
        const int64_t pixel_bytes = kind_.bits / 8 * std::ssize(channels_);
        const int64_t stride = pixel_bytes * width_of(data_);
        std::vector<std::byte> band(stride * kBandRows);
        const int64_t left = std::max(data_.min.x, display_.min.x);
        const int64_t width = std::min(data_.max.x, display_.max.x) - left + 1;
        for (int64_t top = data_.min.y; top <= data_.max.y; top += kBandRows) {
            const auto bottom = static_cast<int>(std::min<int64_t>(top + kBandRows - 1, data_.max.y));
            const Imath::Box2i window({data_.min.x, static_cast<int>(top)}, {data_.max.x, bottom});
            file.setFrameBuffer(slices(channels_, kind_, band.data(), window));
            file.readPixels(window.min.y, bottom);
            if (top == data_.min.y && !covers_display()) std::ranges::fill(pixels, std::byte{0});
            for (int y = std::max(window.min.y, display_.min.y); width > 0 && y <= std::min(bottom, display_.max.y);
                 ++y) {
                const int64_t first = (int64_t{y} - display_.min.y) * width_of(display_) + left - display_.min.x;
                std::memcpy(&pixels[first * pixel_bytes],
                            &band[(y - top) * stride + (left - data_.min.x) * pixel_bytes], width * pixel_bytes);
            }
        }
        if (kind_.colour && channels_[1].empty()) spread_gray(pixels);
    }

    [[nodiscard]] bool covers_display() const {
        return data_.intersects(display_.min) && data_.intersects(display_.max);
    }

    // Gray with alpha is read as RGBA.
    void spread_gray(std::span<std::byte> pixels) const {
        const size_t bytes = kind_.bits / 8;
        for (size_t at = 0; at < pixels.size(); at += 4 * bytes) {
            for (const size_t channel : {1, 2}) std::memcpy(&pixels[at + channel * bytes], &pixels[at], bytes);
        }
    }

    ByteReader& bytes_;
    InputStream stream_;
    std::vector<std::string> channels_;
    int64_t stored_channels_ = 0;
    PixelKind kind_;
    Imath::Box2i display_;
    Imath::Box2i data_;
};

Imf::Header header_for(const ClipInfo& clip) {
    const Image& image = clip.image;
    Imf::Header header(image.width, image.height, static_cast<float>(width_over_height(image.aspect)));
    header.compression() = Imf::ZIP_COMPRESSION;
    if (const Ratio rate = clip.metadata.rate; rate.numerator != 0)
        Imf::addFramesPerSecond(header, {rate.numerator, rate.denominator});
    if (const ColourPrimaries primaries = primaries_of_code(clip.metadata.cicp.primaries);
        primaries != ColourPrimaries{}) {
        const PrimariesXy xy = xy_of(primaries);
        Imf::addChromaticities(header, {{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]}});
    }
    return header;
}

}  // namespace

std::unique_ptr<ImageDecoder> open(ByteReader& bytes) { return std::make_unique<Decoder>(bytes); }

// Through memory, since OpenEXR goes back to its table of offsets and a pipe cannot.
void write(system::File& file, const ClipInfo& clip, std::span<const std::byte> pixels) {
    const PixelKind kind = kind_of(clip.image.format);
    std::vector<std::string> channels{"Y"};
    if (kind.colour) channels = {"R", "G", "B"};
    if (kind.alpha) channels.emplace_back("A");
    Imf::StdOSStream stream;
    try {
        Imf::Header header = header_for(clip);
        for (const std::string& name : channels) header.channels().insert(name, Imf::Channel(pixel_type(kind)));
        Imf::OutputFile output(stream, header, 0);
        output.setFrameBuffer(slices(channels, kind, pixels.data(), header.dataWindow()));
        output.writePixels(clip.image.height);
    } catch (const Iex::BaseExc& error) {
        throw Failure(text("cannot write {}: {}", file.name(), escaped(error.what())));
    }
    const std::string stored = stream.str();
    file.write(std::as_bytes(std::span(stored)));
}

}  // namespace pixmill::apps::exr
