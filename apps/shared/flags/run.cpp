#include "flags/run.hpp"

#include <new>

#include "flags/parser.hpp"
#include "messages/errors.hpp"
#include "messages/print.hpp"
#include "pixmill/types.hpp"
#include "system/files.hpp"

namespace pixmill::apps {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

int run(Commands (*make_commands)(), const std::vector<std::string>& arguments) {
    system::prepare_process();
    const Commands commands = make_commands();
    const Command* command = parse_arguments(commands, arguments);
    const int status = command != nullptr ? command->run() : 0;
    system::flush_standard_output();
    return status;
}

bool blames_the_call(const std::exception& error) {
    if (const auto* refusal = dynamic_cast<const Error*>(&error)) {
        const Status status = refusal->status();
        return status == Status::invalid_argument || status == Status::unknown_format || status == Status::unsupported;
    }
    return dynamic_cast<const UsageError*>(&error) != nullptr;
}

}  // namespace

std::string message_of(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory";
    if (dynamic_cast<const Error*>(&error) != nullptr) return escaped(error.what());
    // The programs meet this code only in std::thread.
    const auto* refusal = dynamic_cast<const std::system_error*>(&error);
    if (refusal != nullptr && refusal->code() == std::errc::resource_unavailable_try_again) {
        return "cannot start a thread: the limit on threads (ulimit -u, or a container's pids.max) or on memory "
               "(ulimit -v) has been reached";
    }
    return error.what();
}

int run_program(Commands (*make_commands)(), const std::vector<std::string>& arguments) {
    int status = 0;
    try {
        status = run(make_commands, arguments);
    } catch (const ClosedPipe&) {
        status = 0;
    } catch (const std::exception& error) {
        note(message_of(error));
        status = blames_the_call(error) ? kWrongCall : kFailed;
    }
    system::end_if_interrupted();
    return status;
}

}  // namespace pixmill::apps
