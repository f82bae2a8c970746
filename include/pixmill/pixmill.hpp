// pixmill's C++20 interface: a header-only layer over the C headers. Failures throw pixmill::Error.
//
// Across threads, fork, exit and unloading, each class has the rules of pixmill.h and of the C type that it holds.
// Assigning to, moving from or destroying an object needs it to oneself, as with std::shared_ptr; its copies may stay
// in use. The structs are plain values.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "pixmill/cuda.h"
#include "pixmill/geometry.h"
#include "pixmill/lut.h"
#include "pixmill/pixmill.h"
#include "pixmill/stream.h"
#include "pixmill/types.hpp"

namespace pixmill::inline PIXMILL_CPP_VERSION {

namespace detail {

inline void check(pixmill_status status) {
    if (status != PIXMILL_OK) throw Error(static_cast<Status>(status), pixmill_last_error());
}

// A vector, array or span that could hold a frame's samples.
template <class Container>
concept Samples =
    requires(Container& all) { std::span(all); } &&
    std::is_trivially_copyable_v<std::remove_reference_t<decltype(*std::data(std::declval<Container&>()))>> &&
    !std::is_convertible_v<decltype(std::data(std::declval<Container&>())), const pixmill_frame*>;

template <class End>
concept Readable = Samples<End> || std::is_convertible_v<End&, const Frame&>;

template <class End>
concept Writable = (Samples<End> && requires(End& all) { std::as_writable_bytes(std::span(all)); }) ||
                   std::is_convertible_v<End&, const Frame&>;

}  // namespace detail

using FormatInfo = pixmill_format_info;
using Layout = pixmill_layout;
using DeviceInfo = pixmill_device_info;
using ConverterInfo = pixmill_converter_info;
using Stats = pixmill_stats;
using SourceBox = pixmill_box;
using SourceSize = pixmill_size;

struct BoxBatch {
    std::span<const Frame> sources{};
    std::span<const SourceSize> sizes{};  // Empty if all have the converter's source size.
    std::span<const SourceBox> boxes{};
    Frame destination{};
    int64_t destination_step = 0;
    Memory box_memory = Memory::host;
};

// Points are x and y, and boxes x0, y0, x1 and y1. Both are mapped in place.
struct PicturePlacement : pixmill_placement {
    void points_to_destination(std::span<float> points) const {
        map(pixmill_map_points, 2, PIXMILL_TO_DESTINATION, points);
    }
    void points_to_source(std::span<float> points) const { map(pixmill_map_points, 2, PIXMILL_TO_SOURCE, points); }
    void boxes_to_destination(std::span<float> boxes) const {
        map(pixmill_map_boxes, 4, PIXMILL_TO_DESTINATION, boxes);
    }
    void boxes_to_source(std::span<float> boxes) const { map(pixmill_map_boxes, 4, PIXMILL_TO_SOURCE, boxes); }

private:
    void map(decltype(&pixmill_map_points) call, size_t each, pixmill_direction direction, std::span<float> all) const {
        if (all.size() % each != 0) throw Error(Status::invalid_argument, "a point takes 2 numbers, and a box 4");
        detail::check(call(this, direction, all.data(), all.size() / each));
    }
};

namespace detail {

inline pixmill_box_batch to_c(const BoxBatch& batch) {
    if (!batch.sizes.empty() && batch.sizes.size() != batch.sources.size()) {
        throw Error(Status::invalid_argument, "a batch of boxes needs a size for each source, or none");
    }
    auto result = PIXMILL_INIT(pixmill_box_batch);
    result.sources = batch.sources.data();
    result.sizes = batch.sizes.empty() ? nullptr : batch.sizes.data();
    result.source_count = batch.sources.size();
    result.boxes = batch.boxes.data();
    result.box_count = batch.boxes.size();
    result.destination = &batch.destination;
    result.destination_step = batch.destination_step;
    result.box_memory = static_cast<pixmill_memory>(batch.box_memory);
    return result;
}

}  // namespace detail

// From the text of a .cube file.
inline ColourLut parse_cube_lut(std::string_view text) {
    pixmill_lut* lut = nullptr;
    detail::check(pixmill_lut_parse(text.data(), text.size(), &lut));
    return std::shared_ptr<pixmill_lut>(lut, pixmill_lut_destroy);
}

// Its struct_size need not be set.
inline ColourLut make_colour_lut(pixmill_lut_tables tables) {
    tables.struct_size = sizeof(tables);
    pixmill_lut* lut = nullptr;
    detail::check(pixmill_lut_create(&tables, &lut));
    return std::shared_ptr<pixmill_lut>(lut, pixmill_lut_destroy);
}

inline std::vector<std::string> format_names() {
    std::vector<std::string> all(pixmill_format_count());
    for (size_t index = 0; index < all.size(); ++index) all[index] = pixmill_format_name(index);
    return all;
}

inline FormatInfo format_info(const std::string& format) {
    auto info = PIXMILL_INIT(pixmill_format_info);
    detail::check(pixmill_format_describe(format.c_str(), &info));
    return info;
}

inline Layout layout(const Image& image, const Strides& strides = {}) {
    const auto described = detail::to_c(image);
    auto result = PIXMILL_INIT(pixmill_layout);
    detail::check(pixmill_image_layout(&described, strides.data(), &result));
    return result;
}

inline size_t frame_bytes(const Image& image, const Strides& strides = {}) {
    return static_cast<size_t>(layout(image, strides).frame_bytes);
}

// The frame whose planes lie back to back at `data`.
inline Frame wrap(const Image& image, const void* data, const Strides& strides = {}, Memory memory = Memory::host) {
    const auto described = detail::to_c(image);
    Frame frame;
    detail::check(pixmill_frame_wrap(&described, data, strides.data(), static_cast<pixmill_memory>(memory), &frame));
    return frame;
}

// A view of part of a frame. Convert it as an image of the crop's size.
inline Frame crop(const Image& image, const Frame& frame, const Crop& area) {
    const auto described = detail::to_c(image);
    const pixmill_crop rectangle{sizeof(pixmill_crop),    area.x, area.y, area.width, area.height,
                                 area.interlaced ? 1 : 0, 0};
    Frame view;
    detail::check(pixmill_frame_crop(&described, &frame, &rectangle, &view));
    return view;
}

// Throws, with the reason, where the back end has no device.
inline std::vector<DeviceInfo> devices(Backend backend) {
    int32_t count = 0;
    detail::check(pixmill_device_count(static_cast<pixmill_backend>(backend), &count));
    std::vector<DeviceInfo> all(static_cast<size_t>(count), PIXMILL_INIT(pixmill_device_info));
    int32_t index = 0;
    for (auto& info : all)
        detail::check(pixmill_device_describe(static_cast<pixmill_backend>(backend), index++, &info));
    return all;
}

// For all converters and queues in the process together; 0 is no limit.
inline void set_thread_limit(int limit) { detail::check(pixmill_thread_limit_set(limit)); }

inline int thread_limit() {
    int32_t limit = 0;
    detail::check(pixmill_thread_limit_get(&limit));
    return limit;
}

// Copies share one converter, which many threads may use at once. In a forked child it still converts on the CPU.
class Converter {
public:
    Converter(const Image& source, const Image& destination, const Options& options = {}) {
        const auto from = detail::to_c(source);
        const auto to = detail::to_c(destination);
        const auto settings = detail::to_c(options);
        pixmill_converter* created = nullptr;
        detail::check(pixmill_converter_create(&from, &to, &settings, &created));
        handle_.reset(created, pixmill_converter_destroy);
    }

    // A converter that writes one colour. It ignores its source, for which an empty Frame will do.
    static Converter filler(const Image& destination, const Colour& colour, const Options& options = {}) {
        const auto to = detail::to_c(destination);
        const auto settings = detail::to_c(options);
        const std::array rgba{colour.red, colour.green, colour.blue, colour.alpha};
        pixmill_converter* created = nullptr;
        detail::check(pixmill_converter_create_fill(&to, rgba.data(), &settings, &created));
        return Converter(created);
    }

    // A converter that runs only batches of boxes.
    static Converter for_boxes(const Image& source, const Image& destination, const Options& options = {}) {
        const auto from = detail::to_c(source);
        const auto to = detail::to_c(destination);
        const auto settings = detail::to_c(options);
        pixmill_converter* created = nullptr;
        detail::check(pixmill_converter_create_boxes(&from, &to, &settings, &created));
        return Converter(created);
    }

    // Host or device memory on either side; waits.
    void operator()(const Frame& source, const Frame& destination) const {
        detail::check(pixmill_convert(get(), &source, &destination));
    }

    // The same for host frames that are each in one piece, with the formats' own strides.
    void operator()(std::span<const std::byte> source, std::span<std::byte> destination) const {
        const auto described = info();
        (*this)(wrap_whole(described.source, source), wrap_whole(described.destination, destination));
    }

    // The same for vectors, arrays and spans of any element, such as uint16_t or float. Either may also be a Frame.
    template <detail::Readable Source, detail::Writable Destination>
        requires detail::Samples<const Source> || detail::Samples<Destination>
    void operator()(const Source& source, Destination&& destination) const {
        const auto described = info();
        (*this)(to_frame(described.source, source), to_frame(described.destination, destination));
    }

    void convert_rows(const Frame& source, const Frame& destination, int first_row, int rows) const {
        detail::check(pixmill_convert_rows(get(), &source, &destination, first_row, rows));
    }

    void convert_boxes(const BoxBatch& batch) const {
        const auto described = detail::to_c(batch);
        detail::check(pixmill_convert_boxes(get(), &described));
    }

    // Device frames; does not wait.
    void enqueue(const Frame& source, const Frame& destination, CUstream_st* stream) const {
        detail::check(pixmill_cuda_enqueue(get(), &source, &destination, 1, stream));
    }

    void enqueue(std::span<const Frame> sources, std::span<const Frame> destinations, CUstream_st* stream) const {
        if (!sources.empty() && sources.size() != destinations.size()) {
            throw Error(Status::invalid_argument, "a batch needs as many sources as destinations");
        }
        const Frame* first = sources.empty() ? nullptr : sources.data();
        detail::check(pixmill_cuda_enqueue(get(), first, destinations.data(), destinations.size(), stream));
    }

    void enqueue_rows(const Frame& source, const Frame& destination, int first_row, int rows,
                      CUstream_st* stream) const {
        detail::check(pixmill_cuda_enqueue_rows(get(), &source, &destination, first_row, rows, stream));
    }

    void enqueue_boxes(const BoxBatch& batch, CUstream_st* stream) const {
        const auto described = detail::to_c(batch);
        detail::check(pixmill_cuda_enqueue_boxes(get(), &described, stream));
    }

    void prepare(CUctx_st* context = nullptr) const { detail::check(pixmill_cuda_prepare(get(), context)); }

    [[nodiscard]] ConverterInfo info() const {
        auto result = PIXMILL_INIT(pixmill_converter_info);
        detail::check(pixmill_converter_describe(get(), &result));
        return result;
    }

    // A converter for boxes needs the box.
    [[nodiscard]] PicturePlacement placement(const std::optional<SourceBox>& box = {}) const {
        PicturePlacement result{PIXMILL_INIT(pixmill_placement)};
        detail::check(pixmill_converter_placement(get(), box ? &*box : nullptr, &result));
        return result;
    }

    [[nodiscard]] Stats stats() const {
        auto result = PIXMILL_INIT(pixmill_stats);
        detail::check(pixmill_converter_stats(get(), &result));
        return result;
    }

    // Both with the defaults filled in.
    [[nodiscard]] Image source() const { return detail::from_c(info().source); }
    [[nodiscard]] Image destination() const { return detail::from_c(info().destination); }

    [[nodiscard]] std::string ptx() const {
        const char* text = nullptr;
        detail::check(pixmill_cuda_ptx(get(), &text));
        return text;
    }

    [[nodiscard]] const pixmill_converter* get() const noexcept { return handle_.get(); }

private:
    explicit Converter(pixmill_converter* created) : handle_(created, pixmill_converter_destroy) {}

    static Frame wrap_whole(const pixmill_image* image, std::span<const std::byte> bytes) {
        Frame frame;
        if (image == nullptr) return frame;
        auto whole = PIXMILL_INIT(pixmill_layout);
        detail::check(pixmill_image_layout(image, nullptr, &whole));
        if (bytes.size() < static_cast<size_t>(whole.frame_bytes)) {
            throw Error(Status::invalid_argument, "a frame of " + std::string(image->format) + " takes " +
                                                      std::to_string(whole.frame_bytes) +
                                                      " bytes, but the buffer has " + std::to_string(bytes.size()));
        }
        detail::check(pixmill_frame_wrap(image, bytes.data(), nullptr, PIXMILL_MEMORY_HOST, &frame));
        return frame;
    }

    static Frame to_frame(const pixmill_image* /*image*/, const Frame& frame) { return frame; }
    static Frame to_frame(const pixmill_image* image, const detail::Samples auto& samples) {
        return wrap_whole(image, std::as_bytes(std::span(samples)));
    }

    std::shared_ptr<pixmill_converter> handle_;
};

// Fills a host or device frame and waits. To fill many, keep a Converter::filler.
inline void fill(const Image& image, const Frame& frame, const Colour& colour, const Options& options = {}) {
    Converter::filler(image, colour, options)(Frame{}, frame);
}

}  // namespace pixmill::inline PIXMILL_CPP_VERSION

// Last, since it builds on all of the above.
#include "pixmill/stream.hpp"
