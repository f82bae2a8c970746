// pixmill._core: the library's calls on plain addresses. The Python beside it finds those addresses in arrays.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "pixmill/pixmill.hpp"
#include "streams.hpp"

namespace nb = nanobind;
using namespace pixmill;
using namespace pixmill::python;

namespace {

// As in dlpack.h.
struct VersionedTensor {
    uint32_t major;
    uint32_t minor;
    void* manager;
    void (*deleter)(VersionedTensor*);
    uint64_t flags;
    nb::dlpack::dltensor tensor;
};
constexpr uint64_t kReadOnlyOrCopied = 3;

template <class Number>
nb::tuple to_tuple(const Number* numbers, int count) {
    nb::list all;
    for (int index = 0; index < count; ++index) all.append(numbers[index]);
    return nb::tuple(all);
}

// The capsule is only read, so it goes on owning the memory.
nb::tuple read_dlpack(const nb::capsule& capsule) {
    const nb::dlpack::dltensor* tensor = nullptr;
    bool writable = true;
    if (PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") != 0) {
        const auto* versioned = static_cast<const VersionedTensor*>(capsule.data());
        if (versioned->major != 1) throw nb::type_error("the tensor needs a later DLPack than version 1");
        tensor = &versioned->tensor;
        writable = (versioned->flags & kReadOnlyOrCopied) == 0;
    } else if (PyCapsule_IsValid(capsule.ptr(), "dltensor") != 0) {
        tensor = static_cast<const nb::dlpack::dltensor*>(capsule.data());
    } else {
        throw nb::type_error("__dlpack__ did not return an unused DLPack capsule");
    }
    return nb::make_tuple(reinterpret_cast<uintptr_t>(tensor->data) + tensor->byte_offset,
                          to_tuple(tensor->shape, tensor->ndim),
                          to_tuple(tensor->strides, tensor->strides == nullptr ? 0 : tensor->ndim),
                          nb::make_tuple(tensor->dtype.code, tensor->dtype.bits, tensor->dtype.lanes), writable);
}

template <class Enum>
Enum parse(const std::string& text, const std::string& what) {
    std::string known;
    int32_t value = 0;
    for (const std::string_view candidate : names(Enum{})) {
        if (candidate == text) return static_cast<Enum>(value);
        known.append(value++ == 0 ? "" : ", ").append(candidate);
    }
    throw Error(Status::invalid_argument, "unknown " + what + " '" + text + "'; the choices are " + known);
}

// None for a tag that is not set.
template <class Enum>
nb::object tag_name(int32_t value) {
    return value == 0 ? nb::none() : nb::cast(std::string(name(static_cast<Enum>(value))));
}

Image make_image(const std::string& format, int width, int height, const std::string& matrix, const std::string& range,
                 const std::string& siting) {
    return {format,
            width,
            height,
            parse<Matrix>(matrix, "matrix"),
            parse<Range>(range, "range"),
            parse<Siting>(siting, "siting")};
}

void log_warning(void* /*context*/, const char* message) {
    const nb::gil_scoped_acquire with_gil;
    try {
        nb::module_::import_("logging").attr("getLogger")("pixmill").attr("warning")("%s", message);
    } catch (nb::python_error& error) {
        error.discard_as_unraisable("logging a warning from pixmill");
    }
}

Options make_options(const std::string& backend, int device, int threads, bool flip, bool interlaced,
                     const std::string& chroma_up, const std::string& dither, const std::string& clip,
                     const std::array<float, 4>& scale, const std::array<float, 4>& bias, const std::string& cpu_target,
                     bool timings, float budget_ms) {
    return {parse<Backend>(backend, "backend"),
            device,
            threads,
            flip,
            interlaced,
            parse<ChromaUp>(chroma_up, "chroma_up"),
            parse<Dither>(dither, "dither"),
            parse<Clip>(clip, "clip"),
            scale,
            bias,
            cpu_target,
            timings,
            budget_ms,
            log_warning};
}

nb::tuple describe_format(const std::string& format) {
    const FormatInfo info = format_info(format);
    int aliases = 0;
    while (info.aliases[aliases] != nullptr) ++aliases;
    return nb::make_tuple(info.name, to_tuple(info.aliases, aliases), info.layout, info.checked,
                          tag_name<Model>(info.model), tag_name<Sample>(info.sample), to_tuple(info.depths, 4),
                          nb::make_tuple(info.subsampling_x, info.subsampling_y),
                          to_tuple(info.block_pixels, info.planes), to_tuple(info.block_bytes, info.planes),
                          info.bottom_up != 0, tag_name<Matrix>(info.matrix), tag_name<Range>(info.range));
}

nb::tuple describe_layout(const std::string& format, int width, int height, const Strides& strides) {
    const Layout whole = layout({format, width, height}, strides);
    return nb::make_tuple(whole.frame_bytes, to_tuple(whole.rows, whole.planes),
                          to_tuple(whole.row_bytes, whole.planes), to_tuple(whole.strides, whole.planes),
                          to_tuple(whole.offsets, whole.planes));
}

nb::list describe_devices(const std::string& backend) {
    nb::list all;
    for (const DeviceInfo& info : devices(parse<Backend>(backend, "backend"))) {
        all.append(nb::make_tuple(info.index, info.name, info.detail));
    }
    return all;
}

nb::object describe_image(const pixmill_image* image) {
    if (image == nullptr) return nb::none();
    return nb::make_tuple(image->format, image->width, image->height, tag_name<Matrix>(image->matrix),
                          tag_name<Range>(image->range), tag_name<Siting>(image->siting));
}

nb::tuple describe_converter(const Converter& converter) {
    const ConverterInfo info = converter.info();
    return nb::make_tuple(describe_image(info.source), describe_image(info.destination), info.plan,
                          tag_name<Backend>(info.backend), info.backend_reason, info.repack != 0, info.in_place != 0);
}

nb::tuple read_stats(const Converter& converter) {
    const Stats stats = converter.stats();
    return nb::make_tuple(stats.frames, stats.gpu_frames, stats.upload_ms, stats.convert_ms, stats.download_ms,
                          stats.staging_ms, stats.waiting_ms, stats.total_ms, stats.slowest_ms,
                          tag_name<Backend>(stats.backend), std::string(stats.reason));
}

template <class Type>
Type* pointer_to(uintptr_t address) {
    return reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr): Python has only the number.
}

// The frames on one side of a call.
struct Frames {
    std::vector<Frame> all;

    // A plane is its address, its stride, and the distance to the same plane of the next frame.
    void add(const std::vector<std::array<int64_t, 3>>& planes, int64_t count, bool on_device) {
        for (int64_t index = 0; index < count; ++index) {
            std::array<const void*, PIXMILL_MAX_PLANES> pointers{};
            Strides strides{};
            for (size_t plane = 0; plane < planes.size(); ++plane) {
                const auto [address, stride, step] = planes[plane];
                pointers.at(plane) = pointer_to<const void>(address + index * step);
                strides[plane] = stride;
            }
            all.emplace_back(pointers, strides, on_device ? Memory::cuda : Memory::host);
        }
    }

    void narrow(const Image& image, const std::array<int, 4>& area, bool interlaced) {
        for (Frame& frame : all) frame = crop(image, frame, {area[0], area[1], area[2], area[3], interlaced});
    }

    // A fill has no sources.
    [[nodiscard]] Frame at(size_t index) const { return all.empty() ? Frame{} : all.at(index); }
};

// Waits, unless there is a stream.
void run(const Converter& converter, const Frames& sources, const Frames& destinations,
         const std::optional<std::pair<int, int>>& rows, std::optional<uintptr_t> stream) {
    auto* const handle = pointer_to<CUstream_st>(stream.value_or(0));
    if (stream && !rows) return converter.enqueue(sources.all, destinations.all, handle);
    for (size_t index = 0; index < destinations.all.size(); ++index) {
        const Frame& destination = destinations.all[index];
        if (stream) {
            converter.enqueue_rows(sources.at(index), destination, rows->first, rows->second, handle);
        } else if (rows) {
            converter.convert_rows(sources.at(index), destination, rows->first, rows->second);
        } else {
            converter(sources.at(index), destination);
        }
    }
}

void translate(const std::exception_ptr& thrown, void* unavailable) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        const Status status = error.status();
        PyObject* type = PyExc_ValueError;
        if (status == Status::unavailable) type = static_cast<PyObject*>(unavailable);
        if (status == Status::out_of_memory) type = PyExc_MemoryError;
        if (status == Status::device || status == Status::internal) type = PyExc_RuntimeError;
        PyErr_SetString(type, error.what());
    }
}

}  // namespace

NB_MODULE(_core, module) {
    const nb::call_guard<nb::gil_scoped_release> without_gil;
    nb::set_leak_warnings(false);  // Other packages often keep our objects past the interpreter's end.

    PyObject* unavailable = PyErr_NewExceptionWithDoc(
        "pixmill.UnavailableError", "The back end, its driver or its device is missing.", PyExc_RuntimeError, nullptr);
    module.attr("UnavailableError") = nb::borrow(unavailable);
    nb::register_exception_translator(translate, unavailable);

    module.def("version", pixmill_version);
    module.def("format_names", format_names);
    module.def("describe_format", describe_format);
    module.def("describe_layout", describe_layout);
    module.def("describe_devices", describe_devices);
    module.def("read_dlpack", read_dlpack);

    module.def("ignore_captures", ignore_captures);
    nb::class_<Event>(module, "Event").def("done", &Event::done).def("wait", &Event::wait, without_gil);
    nb::class_<Stream>(module, "Stream")
        .def(nb::init<uintptr_t, int, uintptr_t>())
        .def("key", &Stream::key)
        .def("wait", &Stream::wait, without_gil)
        .def("record", &Stream::record, without_gil);

    nb::class_<Image>(module, "Image").def_static("make", make_image);
    nb::class_<Options>(module, "Options").def_static("make", make_options);
    nb::class_<Frames>(module, "Frames").def(nb::init<>()).def("add", &Frames::add).def("crop", &Frames::narrow);
    nb::class_<Converter>(module, "Converter")
        .def_static(
            "make",
            [](const Image& source, const Image& destination, const Options& options) {
                return Converter(source, destination, options);
            },
            without_gil)
        .def_static(
            "filler",
            [](const Image& destination, const std::array<float, 4>& rgba, const Options& options) {
                return Converter::filler(destination, {rgba[0], rgba[1], rgba[2], rgba[3]}, options);
            },
            without_gil)
        .def("describe", describe_converter)
        .def("stats", read_stats)
        .def("ptx", &Converter::ptx, without_gil)
        .def(
            "prepare", [](const Converter& converter) { converter.prepare(); }, without_gil)
        .def("run", run, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), without_gil);
}
