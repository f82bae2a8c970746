// The pixmill program: picks a command, runs it and turns its failure into a message and a status.
#include <new>

#include "args/parser.hpp"
#include "commands/commands.hpp"
#include "common/errors.hpp"
#include "common/text.hpp"
#include "pixmill/types.hpp"
#include "system/files.hpp"

namespace pixmill::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;

Commands all_commands() {
    return {convert_command(),
            generate_command(),
            compare_command(),
            formats_command(),
            devices_command(),
            explain_command(),
            check_command(),
            bench_command(),
            manual_command(all_commands),
            completion_command(all_commands)};
}

int run(const std::vector<std::string>& arguments) {
    system::prepare_process();
    const Commands commands = all_commands();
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
}  // namespace pixmill::cli

int main(int argc, char** argv) {
    using namespace pixmill::cli;
    try {
        return run(pixmill::cli::system::arguments(argc, argv));
    } catch (const ClosedPipe&) {
        return 0;
    } catch (const UsageError& error) {
        return report(error.what(), kWrongCall);
    } catch (const pixmill::Error& error) {
        return report(error.what(), blames_the_call(error.status()) ? kWrongCall : kFailed);
    } catch (const std::bad_alloc&) {
        return report("out of memory", kFailed);
    } catch (const std::exception& error) {
        return report(error.what(), kFailed);
    }
}
