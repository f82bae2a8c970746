#include "call_cache.hpp"

#include <cstring>
#include <span>
#include <string_view>

#include "interpreter.hpp"
#include "warnings.hpp"

namespace nb = nanobind;

namespace pixmill::python {
namespace {

constexpr size_t kMostEntries = 64;

// The memory of an array, or of a tuple of planes. It stays in place while this lives.
class Buffers {
public:
    Buffers() = default;
    Buffers(const Buffers&) = delete;
    Buffers& operator=(const Buffers&) = delete;
    ~Buffers() {
        for (size_t index = 0; index < count_; ++index) PyBuffer_Release(&views_[index]);
    }

    // False for anything that the Python code might read through another protocol.
    bool open(nb::handle value, nb::handle ndarray_type) {
        is_tuple_ = PyTuple_Check(value.ptr());
        if (!is_tuple_) return add(value.ptr(), ndarray_type);
        for (const nb::handle plane : nb::borrow<nb::tuple>(value)) {
            if (!add(plane.ptr(), ndarray_type)) return false;
        }
        return true;
    }

    [[nodiscard]] bool is_tuple() const { return is_tuple_; }
    [[nodiscard]] std::span<const Py_buffer> views() const { return {views_.data(), count_}; }

    [[nodiscard]] uintptr_t address_for(size_t plane) const {
        return reinterpret_cast<uintptr_t>(views_[is_tuple_ ? plane : 0].buf);
    }

private:
    bool add(PyObject* array, nb::handle ndarray_type) {
        const bool known = PyObject_TypeCheck(array, reinterpret_cast<PyTypeObject*>(ndarray_type.ptr())) != 0 ||
                           PyBytes_CheckExact(array) || PyByteArray_CheckExact(array) || PyMemoryView_Check(array);
        if (!known || count_ == views_.size()) return false;
        if (PyObject_GetBuffer(array, &views_[count_], PyBUF_RECORDS_RO) != 0) {
            PyErr_Clear();
            return false;
        }
        ++count_;
        return true;
    }

    std::array<Py_buffer, PIXMILL_MAX_PLANES> views_;
    size_t count_ = 0;
    bool is_tuple_ = false;
};

// A call as bytes. Each value comes with its type and length, so that 1 is not 1.0. The functions return false for a
// type that a key cannot hold, and when the key is full.
class Key {
public:
    bool add_value(nb::handle value) {
        PyObject* object = value.ptr();
        if (!add(Py_TYPE(object))) return false;
        if (value.is_none() || PyBool_Check(object)) return add(object == Py_True);
        if (PyFloat_CheckExact(object)) return add(PyFloat_AsDouble(object));
        if (PyLong_CheckExact(object)) {
            int overflow = 0;
            return add(PyLong_AsLongLongAndOverflow(object, &overflow)) && overflow == 0;
        }
        if (PyUnicode_CheckExact(object)) {
            Py_ssize_t length = 0;
            const char* text = PyUnicode_AsUTF8AndSize(object, &length);
            if (text == nullptr) PyErr_Clear();
            return text != nullptr && add(length) && add_bytes(text, length);
        }
        if (PyTuple_CheckExact(object)) return add_items(nb::borrow<nb::tuple>(value));
        if (PyList_CheckExact(object)) return add_items(nb::borrow<nb::list>(value));
        if (!PyDict_CheckExact(object)) return add_lut(value);
        if (!add(PyDict_Size(object))) return false;
        for (const auto [name, item] : nb::borrow<nb::dict>(value)) {
            if (!add_value(name) || !add_value(item)) return false;
        }
        return true;
    }

    bool add_arrays(const Buffers& buffers) {
        bool fits = add(buffers.is_tuple()) && add(buffers.views().size());
        for (const Py_buffer& view : buffers.views()) {
            const size_t axes_bytes = view.ndim * sizeof(Py_ssize_t);
            fits = fits && view.ndim > 0 && add(view.readonly) && add(view.ndim) && add_bytes(view.shape, axes_bytes) &&
                   add_bytes(view.strides, axes_bytes) && add_bytes(view.format, std::strlen(view.format) + 1);
        }
        return fits;
    }

    [[nodiscard]] std::string_view text() const { return {bytes_.data(), size_}; }

private:
    // By its content, since another may get its address once it is gone.
    bool add_lut(nb::handle value) {
        const nb::object digest = nb::getattr(value, "_pixmill_digest", nb::none());
        return PyUnicode_CheckExact(digest.ptr()) && add_value(digest);
    }

    template <class Sequence>
    bool add_items(const Sequence& items) {
        bool fits = add(items.size());
        for (const nb::handle item : items) fits = fits && add_value(item);
        return fits;
    }

    template <class Plain>
    bool add(Plain value) {
        return add_bytes(&value, sizeof(Plain));  // NOLINT(bugprone-sizeof-expression): one value is a pointer.
    }

    bool add_bytes(const void* data, size_t size) {
        if (size > bytes_.size() - size_) return false;
        std::memcpy(bytes_.data() + size_, data, size);
        size_ += size;
        return true;
    }

    std::array<char, 1024> bytes_;
    size_t size_ = 0;
};

struct OpenedCall {
    Buffers source;
    Buffers destination;  // Not opened where the call has no `out`.
    Key key;
    bool has_key;

    OpenedCall(nb::handle arguments, nb::handle given, nb::handle out, nb::handle ndarray_type)
        : has_key(source.open(given, ndarray_type) && key.add_value(arguments) && key.add_arrays(source) &&
                  (out.is_none() || (destination.open(out, ndarray_type) && key.add_arrays(destination)))) {}
};

// A frame whose planes are offsets from the start of their arrays.
class RelativeFrame {
public:
    RelativeFrame(const Frame& frame, const Buffers& buffers) {
        for (; planes_ < offsets_.size() && frame.planes[planes_] != nullptr; ++planes_) {
            offsets_[planes_] = reinterpret_cast<uintptr_t>(frame.planes[planes_]) - buffers.address_for(planes_);
            strides_[planes_] = frame.strides[planes_];
        }
    }

    [[nodiscard]] Frame in(const Buffers& buffers) const {
        std::array<const void*, PIXMILL_MAX_PLANES> pointers{};
        for (size_t plane = 0; plane < planes_; ++plane) {
            pointers[plane] = pointer_to<const void>(buffers.address_for(plane) + offsets_[plane]);
        }
        return Frame(pointers, strides_);
    }

private:
    size_t planes_ = 0;
    std::array<uintptr_t, PIXMILL_MAX_PLANES> offsets_{};
    Strides strides_{};
};

}  // namespace

struct CallCache::Entry {
    Converter converter;
    std::vector<std::pair<RelativeFrame, RelativeFrame>> frames{};  // Source and destination.
    nb::object allocate{};
    std::vector<nb::tuple> allocations{};  // The arguments of `allocate` for each array of the result.
    bool result_is_tuple = false;

    [[nodiscard]] nb::object new_result() const {
        if (!result_is_tuple) return call_python(allocate, allocations.front());
        nb::list planes;
        for (const nb::tuple& arguments : allocations) planes.append(call_python(allocate, arguments));
        return nb::tuple(planes);
    }
};

CallCache::CallCache() : ndarray_type_(nb::module_::import_("numpy").attr("ndarray")) {}

nb::object CallCache::replay(nb::handle arguments, nb::handle source, nb::handle out) const {
    OpenedCall call(arguments, source, out, ndarray_type_);
    const auto found = call.has_key ? entries_.find(call.key.text()) : entries_.end();
    if (found == entries_.end()) return nb::none();
    const std::shared_ptr<const Entry> entry = found->second;  // Another thread may evict it meanwhile.
    nb::object result = out.is_none() ? entry->new_result() : nb::borrow(out);
    if (out.is_none() && !call.destination.open(result, ndarray_type_)) return nb::none();
    {
        const ReleasedGil released;
        for (const auto& [from, to] : entry->frames) entry->converter(from.in(call.source), to.in(call.destination));
    }
    log_warnings();
    return result;
}

void CallCache::record(nb::handle arguments, nb::handle source, nb::handle out, nb::handle result,
                       const Converter& converter, const Frames& sources, const Frames& destinations,
                       nb::handle allocate) {
    OpenedCall call(arguments, source, out, ndarray_type_);
    if (!call.has_key || (out.is_none() && !call.destination.open(result, ndarray_type_))) return;
    Entry entry{converter};
    for (size_t index = 0; index < destinations.all.size(); ++index) {
        entry.frames.emplace_back(RelativeFrame(sources.all.at(index), call.source),
                                  RelativeFrame(destinations.all[index], call.destination));
    }
    if (out.is_none()) {
        entry.allocate = nb::borrow(allocate);
        entry.result_is_tuple = call.destination.is_tuple();
        for (const Py_buffer& view : call.destination.views()) {
            const nb::handle array = view.obj;
            entry.allocations.push_back(nb::make_tuple(array.attr("shape"), array.attr("dtype")));
        }
    }
    const auto [place, added] = entries_.emplace(call.key.text(), std::make_shared<const Entry>(std::move(entry)));
    if (added) oldest_first_.push_back(place);
    if (oldest_first_.size() > kMostEntries) {
        entries_.erase(oldest_first_.front());
        oldest_first_.pop_front();
    }
}

}  // namespace pixmill::python
