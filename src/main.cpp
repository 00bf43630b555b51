#include "cli/program.h"

int main(int argc, char** argv) { return reconcile::cli::run_program(argc, argv); }
