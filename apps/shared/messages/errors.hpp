// The ways in which a command fails. main prints the message and ends with the status.
#pragma once

#include <stdexcept>

namespace pixmill::apps {

// The call itself is wrong: status 2. So is a pixmill::Error for a bad argument or an unknown format.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Anything else: status 1.
class Failure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Whoever reads our output has had enough: no message, and status 0.
class ClosedPipe : public std::exception {};

}  // namespace pixmill::apps
