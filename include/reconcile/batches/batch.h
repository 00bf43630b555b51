#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reconcile/io/reader.h"

namespace reconcile {

/// Streams documents through a function on all threads, and writes the results in order.
struct Batch {
  std::vector<std::string> inputs;
  InputOptions input;
  std::string output;  ///< A file, standard output, or a folder that mirrors the inputs.
  std::optional<Format> to;
  bool keeps_going = false;
  bool resumes = false;
  WordId fingerprint = 0;  ///< Of the model and options, for resuming.

  /// Turns an unparsed record into its output.
  std::function<std::string(Record&, Format)> process;

  /// With `keeps_going`, throws at the end if anything failed.
  void run() const;
};

}  // namespace reconcile
