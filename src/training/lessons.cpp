#include "reconcile/training/lessons.h"

#include <filesystem>

#include "reconcile/core/log.h"
#include "reconcile/core/output.h"
#include "reconcile/core/parallel.h"
#include "reconcile/io/reader.h"
#include "reconcile/models/model.h"

namespace reconcile {
namespace {

/// About a minute of the teacher's time.
constexpr std::size_t bytes_a_file = 400'000;

std::string lessons_of(std::vector<Record>& records, const Model& teacher, const AnnotationOptions& annotation) {
  std::vector<Lesson> lessons(records.size());
  parallel_for(count(records), [&](int i) {
    parse_record(records[i], Depth::all_layers);
    complete_layers(records[i].document, annotation);
    lessons[i] = teacher.teach(records[i].document);
    lessons[i].document = std::move(records[i].document);
    for (const Entity& entity : records[i].key) lessons[i].chains.push_back(mention_ranges({entity}));
  });
  ModelFile file;
  file.put("lessons", lessons, 1);
  return file.bytes();
}

}  // namespace

std::vector<std::string> prepare_lessons(const Teaching& teaching, const AnnotationOptions& annotation) {
  const Model teacher = Model::open(teaching.teacher);
  make_folders(teaching.folder);
  RecordReader reader(teaching.texts, {});
  std::vector<std::string> files;
  for (std::optional<Record> next = reader.next(); next;) {
    std::vector<Record> records;
    WordId fingerprint = teacher.fingerprint();
    for (std::size_t bytes = 0; next && bytes < bytes_a_file; next = reader.next()) {
      bytes += next->source.size();
      fingerprint = mix(fingerprint, hash_bytes(next->source));
      records.push_back(std::move(*next));
    }
    const std::string& file = files.emplace_back(fmt::format("{}/{:016x}.lessons", teaching.folder, fingerprint));
    if (std::filesystem::exists(file)) continue;
    write_file(file, lessons_of(records, teacher, annotation));
    log::info("{} has read part {} of the unlabelled texts", teacher.name(), files.size());
  }
  return files;
}

}  // namespace reconcile
