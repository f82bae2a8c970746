// pixmill._clips: raw, Y4M and PNG files, by the code that the pixmill program uses. Paths are bytes, as from
// os.fsencode. It is a module of its own, so that the rest of the package needs no libpng.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "clips/output_plan.hpp"
#include "clips/random_access.hpp"
#include "clips/sink.hpp"
#include "clips/stray_bits.hpp"
#include "interpreter.hpp"
#include "messages/errors.hpp"
#include "messages/text.hpp"
#include "pixmill/options.hpp"

namespace nb = nanobind;
using namespace pixmill;
using namespace pixmill::apps;
using pixmill::python::ReleasedGil;

namespace {

using Buffer = nb::ndarray<uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Texts = std::map<std::string, std::string>;

std::span<std::byte> bytes_of(const Buffer& buffer) {
    return std::as_writable_bytes(std::span(buffer.data(), buffer.size()));
}
std::string from_bytes(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes to_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

std::vector<std::string> texts_of(const Notices& notices) {
    std::vector<std::string> texts(notices.size());
    std::ranges::transform(notices, texts.begin(), &Notice::text);
    return texts;
}

// Messages name the keywords of pixmill.dask.convert, or the program's flag where there is none.
std::string as_keyword(std::string_view name, std::string_view value) {
    if (name == "raw" || name == "container" || name.ends_with("-stride") || name.ends_with("-rows")) {
        return text("the pixmill program's --{}{}{}", name, value.empty() ? "" : " ", value);
    }
    if (name == "force" || name == "interlaced") return text("{}=True", name);
    std::string keyword = name == "from" || name == "to" ? text("{}_format", name) : std::string(name);
    std::ranges::replace(keyword, '-', '_');
    if (value.empty() || value == "FORMAT" || value == "WxH") return keyword;
    if (const auto sides = split(value, 'x'); name == "size" && sides.size() == 2) {
        return text("size=({}, {})", sides[0], sides[1]);
    }
    return read_digits(value) ? text("{}={}", keyword, value) : text("{}='{}'", keyword, value);
}

// All of a ClipInfo but its extensions, for pickling. A new field stops this from compiling.
auto plain_fields(ClipInfo& clip) {
    auto& [container, image, padding, metadata, frames, target_depth] = clip;
    auto& [format, width, height, matrix, range, siting] = image;
    auto& [rate, aspect, scan, field_order_known, cicp, extensions] = metadata;
    return std::tie(container, format, width, height, matrix, range, siting, padding.strides, padding.rows, frames,
                    target_depth, rate.numerator, rate.denominator, aspect.numerator, aspect.denominator, scan,
                    field_order_known, cicp.primaries, cicp.transfer, cicp.matrix);
}

template <class Field>
using Stored =
    typename std::conditional_t<std::is_enum_v<Field>, std::underlying_type<Field>, std::type_identity<Field>>::type;

nb::list get_state(ClipInfo clip) {
    nb::list state;
    const auto add = [&]<class Field>(const Field& field) { state.append(static_cast<Stored<Field>>(field)); };
    std::apply([&](const auto&... fields) { (add(fields), ...); }, plain_fields(clip));
    for (const std::string& extension : clip.metadata.extensions) state.append(to_bytes(extension));
    return state;
}

void set_state(ClipInfo* place, const nb::list& state) {
    ClipInfo clip;
    size_t next = 0;
    const auto take = [&]<class Field>(Field& field) {
        field = static_cast<Field>(nb::cast<Stored<Field>>(state[next++]));
    };
    std::apply([&](auto&... fields) { (take(fields), ...); }, plain_fields(clip));
    while (next < state.size()) clip.metadata.extensions.push_back(from_bytes(nb::cast<nb::bytes>(state[next++])));
    new (place) ClipInfo(std::move(clip));
}

// The options that a converter needs to read the clip's frames as they are tagged.
Texts source_tags(const ClipInfo& clip) {
    const pixmill_image fields = detail::to_c(clip.image);
    Texts tags;
    for (const OptionInfo& option : all_options()) {
        if (option.owner != PIXMILL_OWNER_SOURCE || option.kind != PIXMILL_OPTION_CHOICE) continue;
        int32_t value = 0;
        std::memcpy(&value, reinterpret_cast<const char*>(&fields) + option.offset, sizeof(value));
        if (value != 0) tags[option.name] = option.choices[value - static_cast<int32_t>(option.least)];
    }
    return tags;
}

// What pixmill.dask.convert was asked for.
struct Request {
    std::string from_format;
    std::string to_format;
    std::array<int, 2> size{};
    int64_t start = 0;
    std::optional<int64_t> frames;
    std::optional<std::array<int, 2>> rate;
    std::optional<bool> top_first;
    std::optional<std::array<int, 4>> crop;
    Texts options;
};

// A request, checked against its input as `pixmill convert` would.
struct Job {
    ClipIndex input;
    ClipInfo output;
    std::string to_format;  // As it was named, since an alias such as yuvj420p implies tags.
    bool interlaced = false;
    std::vector<std::string> targets;

    Job(const std::string& source, const std::string& destination, const Request& request) {
        InputSettings reading{};
        OutputSettings writing{.path = destination, .image = {request.to_format}};
        Options options;
        reading.image = {request.from_format, request.size[0], request.size[1]};
        for (const auto& [name, value] : request.options)
            set_option(reading.image, writing.image, options, name, value);
        reading.start = request.start;
        reading.target_depth = target_depth(writing);
        if (request.rate) writing.rate = Ratio{(*request.rate)[0], (*request.rate)[1]};
        if (request.top_first) writing.field_order = *request.top_first ? Scan::top_first : Scan::bottom_first;
        input = index_clip(source, reading, request.frames.value_or(kAllFrames));

        const ClipInfo& stored = input.clip;
        if (!request.options.contains("interlaced")) options.interlaced = stored.metadata.scan != Scan::progressive;
        interlaced = options.interlaced;
        const auto area = request.crop.value_or(std::array{0, 0, stored.image.width, stored.image.height});
        const ClipInfo part = converted_part(stored, {area[0], area[1], area[2], area[3], interlaced}, options);
        output = plan_output(writing, part);
        options.backend = Backend::reference;  // This machine need not have the workers' devices.
        options.cpu_target.clear();
        options.budget_ms = 0;
        to_format = output.image.format;
        output.image = Converter(part.image, output.image, options).destination();
        targets = output_paths(destination, output);
        std::ranges::copy(output_notices(writing, stored, output), std::back_inserter(input.notices));
    }
};

nb::list locations_of(const Job& job) {
    nb::list all;
    nb::bytes path;  // One object for all the frames of a file, which pickle then stores once.
    for (const FrameLocation& frame : job.input.frames) {
        if (!path.is_valid() || from_bytes(path) != frame.path) path = to_bytes(frame.path);
        all.append(nb::make_tuple(path, frame.offset));
    }
    return all;
}

// Runs `work(path)` without the GIL.
template <class Work>
auto with_path(const nb::bytes& path, const Work& work) {
    const std::string name = from_bytes(path);
    const ReleasedGil released;
    return work(name);
}

void translate(const std::exception_ptr& thrown, void* /*unused*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const UsageError& error) {
        PyErr_SetString(PyExc_ValueError, error.what());
    } catch (const Failure& error) {
        if (!error.code()) return PyErr_SetString(PyExc_ValueError, error.what());
        // OSError picks its subclass by the number.
        const int number = error.code().default_error_condition().value();
        PyErr_SetObject(PyExc_OSError, nb::make_tuple(number, error.what()).ptr());
    }
}

void bind_clip(nb::module_& module) {
    nb::class_<ClipInfo>(module, "Clip")
        .def("__getstate__", get_state)
        .def("__setstate__", set_state)
        .def("format", [](const ClipInfo& clip) { return clip.image.format; })
        .def("size", [](const ClipInfo& clip) { return nb::make_tuple(clip.image.width, clip.image.height); })
        .def("frame_bytes", [](const ClipInfo& clip) { return checked_frame_bytes(clip.image, clip.padding); })
        .def("is_png", [](const ClipInfo& clip) { return clip.container == Container::png; })
        .def("source_tags", source_tags)
        .def("stray_bits",
             [](const ClipInfo& clip, const Buffer& frame) { return StrayBits(clip).check(bytes_of(frame).data()); })
        .def(
            "read",
            [](const ClipInfo& clip, const nb::bytes& path, int64_t offset, const Buffer& frame) {
                with_path(path, [&](const std::string& name) { read_frame_at(clip, {name, offset}, bytes_of(frame)); });
            })
        .def("create",
             [](const ClipInfo& clip, const nb::bytes& path) {
                 with_path(path, [&](const std::string& name) { create_clip(name, clip); });
             })
        .def("write_picture", [](const ClipInfo& clip, const nb::bytes& path, const Buffer& frame) {
            with_path(path, [&](const std::string& name) { write_picture(name, clip, bytes_of(frame)); });
        });
    const nb::call_guard<ReleasedGil> without_gil;
    nb::class_<IndexedWriter>(module, "Writer")
        .def("__init__",
             [](IndexedWriter* place, const nb::bytes& path, const ClipInfo& clip) {
                 with_path(path, [&](const std::string& name) { new (place) IndexedWriter(name, clip); });
             })
        .def("write",
             [](IndexedWriter& writer, int64_t index, const Buffer& frame) {
                 const ReleasedGil released;
                 writer.write(index, bytes_of(frame));
             })
        .def("close", &IndexedWriter::close, without_gil);
}

void bind_job(nb::module_& module) {
    nb::class_<Request>(module, "Request")
        .def(nb::init<>())
        .def_rw("from_format", &Request::from_format)
        .def_rw("to_format", &Request::to_format)
        .def_rw("size", &Request::size)
        .def_rw("start", &Request::start)
        .def_rw("frames", &Request::frames)
        .def_rw("rate", &Request::rate)
        .def_rw("top_first", &Request::top_first)
        .def_rw("crop", &Request::crop)
        .def_rw("options", &Request::options);
    nb::class_<Job>(module, "Job")
        .def("__init__",
             [](Job* place, const nb::bytes& source, const nb::bytes& destination, const Request& request) {
                 const std::string target = from_bytes(destination);
                 with_path(source, [&](const std::string& name) { new (place) Job(name, target, request); });
             })
        .def("input", [](const Job& job) { return job.input.clip; })
        .def("output", [](const Job& job) { return job.output; })
        .def("to_format", [](const Job& job) { return job.to_format; })
        .def("interlaced", [](const Job& job) { return job.interlaced; })
        .def("notices", [](const Job& job) { return texts_of(job.input.notices); })
        .def("locations", locations_of)
        .def("targets",
             [](const Job& job) {
                 std::vector<nb::bytes> all(job.targets.size());
                 std::ranges::transform(job.targets, all.begin(), to_bytes);
                 return all;
             })
        .def("check_targets", [](const Job& job, bool force) {
            for (const std::string& target : job.targets) check_target(target, job.input.files, force);
        });
}

}  // namespace

NB_MODULE(_clips, module) {
    nb::module_::import_("pixmill._core");  // It translates the library's exceptions.
    nb::register_exception_translator(translate);
    spell_setting = as_keyword;
    bind_clip(module);
    bind_job(module);
    module.def("rename", [](const nb::bytes& from, const nb::bytes& to, bool replace) {
        return system::rename_file(from_bytes(from), from_bytes(to), replace);
    });
    module.def("stale_pictures", [](const nb::bytes& path, int64_t frames) {
        return texts_of(stale_pictures(from_bytes(path), frames));
    });
}
