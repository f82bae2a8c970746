#include "warnings.hpp"

#include <nanobind/stl/string.h>

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "interpreter.hpp"

namespace nb = nanobind;

namespace pixmill::python {
namespace {

struct Warning {
    std::string text;
    Warning* earlier;
};

// Without a mutex, which a fork could leave locked.
std::atomic<Warning*> latest{nullptr};

}  // namespace

void queue_warning(void* /*context*/, const char* message) {
    auto* warning = new Warning{message, latest.load()};
    while (!latest.compare_exchange_weak(warning->earlier, warning)) {
    }
}

void log_warnings() {
    if (latest.load() == nullptr) return;
    std::vector<std::unique_ptr<Warning>> waiting;
    for (Warning* next = latest.exchange(nullptr); next != nullptr; next = next->earlier) waiting.emplace_back(next);
    // An import can give up the GIL too.
    const nb::object logging = nb::steal(sleep_if_python_exits([] { return PyImport_ImportModule("logging"); }));
    if (!logging.is_valid()) throw nb::python_error();
    const nb::object logger = call_python(logging.attr("getLogger"), nb::make_tuple("pixmill"));
    for (; !waiting.empty(); waiting.pop_back()) {
        call_python(logger.attr("warning"), nb::make_tuple("%s", waiting.back()->text));
    }
}

}  // namespace pixmill::python
