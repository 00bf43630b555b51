#pragma once

#include <map>
#include <string>
#include <vector>

#include "reconcile/batches/batch.h"

namespace reconcile {

struct FileTask {
  std::string input;
  std::string output;
  std::string relative_output;
};

WordId hash_file(const std::string& path);
/// With its text, for a stand-off file.
WordId hash_input(const std::string& path);

/// A hidden file in the output folder that says what each output was made from. The last line about a file holds.
class Ledger {
 public:
  explicit Ledger(const std::string& folder);

  /// By an earlier run, whose stamp covers the output too, so that a changed one is redone.
  [[nodiscard]] bool has_finished(const FileTask& task, WordId stamp) const;
  /// Whether the output is there just as an earlier run wrote it.
  [[nodiscard]] bool has_written(const FileTask& task) const;
  void note(const FileTask& task, WordId stamp);

 private:
  std::string path_;
  std::map<WordId, WordId> stamps_;
  File file_;
};

/// Where each input goes in the output folder. Throws, before any work, if an output would be an input or be written
/// twice.
std::vector<FileTask> plan_folder(const Batch& batch, const Ledger& ledger);

}  // namespace reconcile
