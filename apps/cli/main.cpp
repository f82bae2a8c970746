// The pixmill program.
#include "commands/commands.hpp"
#include "run.hpp"
#include "system/files.hpp"

namespace pixmill::cli {
namespace {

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

}  // namespace
}  // namespace pixmill::cli

int main(int argc, char** argv) {
    return pixmill::cli::run_program(pixmill::cli::all_commands, pixmill::cli::system::arguments(argc, argv));
}
