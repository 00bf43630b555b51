#pragma once

namespace reconcile::cli {

/// Runs the command that the words name, and returns the exit status.
int run_program(int argc, char** argv);

}  // namespace reconcile::cli
