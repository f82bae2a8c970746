#include "api/guard.hpp"

#include <array>
#include <new>

namespace pixmill::api {
namespace {

// A fixed buffer, so that reporting a failure cannot fail.
thread_local std::array<char, 1024> last_error{};

pixmill_status record(Status status, std::string_view message) {
    last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
    return static_cast<pixmill_status>(status);
}

}  // namespace

pixmill_status record_current_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return record(error.status(), error.what());
    } catch (const std::bad_alloc&) {
        return record(Status::out_of_memory, "out of host memory");
    } catch (const std::exception& error) {
        return record(Status::internal, error.what());
    } catch (...) {
        return record(Status::internal, "an unknown exception");
    }
}

}  // namespace pixmill::api

const char* pixmill_last_error() { return pixmill::api::last_error.data(); }

const char* pixmill_version() { return PIXMILL_VERSION_TEXT; }
