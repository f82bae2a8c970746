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

int report(std::string_view message, int status) {
    note(message);
    return status;
}

bool blames_the_call(Status status) {
    return status == Status::invalid_argument || status == Status::unknown_format || status == Status::unsupported;
}

}  // namespace

int run_program(Commands (*make_commands)(), const std::vector<std::string>& arguments) {
    try {
        return run(make_commands, arguments);
    } catch (const ClosedPipe&) {
        return 0;
    } catch (const UsageError& error) {
        return report(error.what(), kWrongCall);
    } catch (const Error& error) {
        return report(error.what(), blames_the_call(error.status()) ? kWrongCall : kFailed);
    } catch (const std::bad_alloc&) {
        return report("out of memory", kFailed);
    } catch (const std::exception& error) {
        return report(error.what(), kFailed);
    }
}

}  // namespace pixmill::apps
