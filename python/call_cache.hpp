// Repeats calls on host arrays without running Python code.
//
// The first call goes through the Python code, which checks the arguments and finds the planes in the arrays. All of
// that depends only on the arguments' values and the arrays' types, shapes and strides. So those are the key under
// which the outcome is kept: the converter, each plane's offset in its array, and how to make the result.
#pragma once

#include <nanobind/nanobind.h>

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "frames.hpp"

namespace pixmill::python {

// A call is its `source`, its `out` and all its other `arguments`. Only the GIL guards the cache.
class CallCache {
public:
    CallCache();
    CallCache(const CallCache&) = delete;
    CallCache& operator=(const CallCache&) = delete;

    // The call's result, or None if no call like it has been recorded.
    nanobind::object replay(nanobind::handle arguments, nanobind::handle source, nanobind::handle out) const;

    // Keeps a call that has succeeded, if its arrays and arguments are of types that a key can hold.
    // Where `out` is None, `allocate(shape, dtype)` makes arrays like those of `result`.
    void record(nanobind::handle arguments, nanobind::handle source, nanobind::handle out, nanobind::handle result,
                const Converter& converter, const Frames& sources, const Frames& destinations,
                nanobind::handle allocate);

private:
    struct Entry;
    using Entries = std::map<std::string, std::shared_ptr<const Entry>, std::less<>>;

    nanobind::object ndarray_type_;
    Entries entries_;
    std::deque<Entries::iterator> oldest_first_;
};

}  // namespace pixmill::python
