// The ways in which a command fails. run_program prints the message and ends with the status.
#pragma once

#include <stdexcept>
#include <system_error>

namespace pixmill::apps {

// The call itself is wrong: status 2. So is a pixmill::Error for a bad argument or an unknown format.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Anything else: status 1.
class Failure : public std::runtime_error {
public:
    explicit Failure(const std::string& message, std::error_code code = {}) : runtime_error(message), code_(code) {}
    Failure(const std::string& message, std::errc code) : Failure(message, std::make_error_code(code)) {}

    // Set where a file could not be used; not where its contents are wrong.
    [[nodiscard]] std::error_code code() const { return code_; }

private:
    std::error_code code_;
};

// The reader of our output has closed it: no message, and status 0.
class ClosedPipe : public std::exception {};

}  // namespace pixmill::apps
