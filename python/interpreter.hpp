// Giving up the GIL and calling into Python, safely while the interpreter exits.
//
// Once Python is exiting, it ends any daemon thread that asks for the GIL with pthread_exit. That unwinds the stack,
// and aborts the process at the first noexcept frame. So the unwinding is caught, and the thread sleeps until the
// process ends, as Python itself does from 3.14 on.
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace pixmill::python {

// `call` may use only Python's C API: no destructor may need the GIL while it unwinds.
template <class Call>
auto sleep_if_python_exits(const Call& call) noexcept {
    try {
        return call();
    } catch (...) {
        while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
}

class ReleasedGil {
public:
    ReleasedGil() : state_(PyEval_SaveThread()) {}
    ~ReleasedGil() {
        sleep_if_python_exits([this] { PyEval_RestoreThread(state_); });
    }
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;

private:
    PyThreadState* state_;
};

// function(*arguments)
inline nanobind::object call_python(nanobind::handle function, nanobind::handle arguments) {
    PyObject* result = sleep_if_python_exits([&] { return PyObject_Call(function.ptr(), arguments.ptr(), nullptr); });
    if (result == nullptr) throw nanobind::python_error();
    return nanobind::steal(result);
}

}  // namespace pixmill::python
