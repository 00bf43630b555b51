#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "reconcile/core/output.h"
#include "reconcile/core/parallel.h"
#include "reconcile/evaluation/drop_in.h"
#include "reconcile/evaluation/pairing.h"
#include "reconcile/io/reader.h"
#include "reconcile/learn/word_vectors.h"
#include "reconcile/mentions/extractor.h"
#include "reconcile/models/known_names.h"
#include "reconcile/models/layers.h"
#include "reconcile/models/model.h"
#include "reconcile/syntax/conversion.h"

// One libFuzzer entry for every reader. RECONCILE_FUZZ_TARGET names a format, or "gzip", "names", "model", "config" or
// "vectors".
using namespace reconcile;

namespace {

std::string as_file(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, bytes.data(), bytes.size(), 0) < 0) std::abort();
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// Every offset in an output comes from these.
void check_places(const Document& document) {
  std::uint32_t reached = 0;
  for (const Span token : document.original.tokens) {
    if (token.begin < reached || token.end < token.begin || token.end > document.original.text.size()) std::abort();
    reached = token.end;
  }
  try {
    require_utf8(document.text, {});
    for (const Span token : document.original.tokens) require_utf8(document.original_view(token), {});
  } catch (const InputError&) {
    // JSON may escape a null.
    if (document.text.find('\0') == std::string::npos) std::abort();
  }
}

/// A file is unpacked by its name.
std::string as_gzip_file(std::string_view bytes) {
  static const std::string link = fmt::format("build/fuzz/input-{}.gz", getpid());
  if (const std::string path = as_file(bytes); !std::filesystem::is_symlink(link))
    std::filesystem::create_symlink(path, link);
  return link;
}

/// Its text is found beside it.
std::string as_brat_file(std::string_view bytes) {
  static const std::string stem = fmt::format("build/fuzz/input-{}", getpid());
  if (const std::string path = as_file(bytes); !std::filesystem::is_symlink(stem + ".ann")) {
    std::filesystem::create_symlink(path, stem + ".ann");
    write_file(stem + ".txt", "Zoë parked her scooter.\r\nShe locked it.");
  }
  return stem + ".ann";
}

void read_documents(const std::string& path, Format format) {
  static const Model sieve = Model::open("sieve");
  RecordReader reader({path}, {format});
  while (std::optional<Record> record = reader.next()) {
    parse_record(*record, Depth::all_layers);
    score_entities(record->key, record->key);
    Document& document = record->document;
    check_places(document);
    // The annotator is too slow under sanitizers, so only input with its own syntax goes further.
    if (!document.layers.has(Layer::dependencies) && !document.layers.has(Layer::constituents)) continue;
    derive_layers(document);
    const Resolution entities = sieve.resolve(document, {}, true);
    for (const Format output :
         {Format::conll, Format::conllu, Format::e2e, Format::jsonl, Format::resolved, Format::html}) {
      write_record(*record, entities, output);
    }
  }
  if (format == Format::conll) drop_in_report("all", path, path, std::nullopt);
}

/// The checksums would stop nearly every mutation, so the bytes are also tried as the content of each kind of section.
void read_model(std::string_view bytes) {
  const auto parse = [&](auto value) {
    try {
      ByteReader(bytes, "input")(value);
      static_cast<void>(value.is_valid());
    } catch (const InputError&) {
      return;
    }
  };
  parse(Lexicon());
  parse(WordVectors());
  parse(Annotator());
  static_cast<void>(ModelFile(bytes, "input").get<Lexicon>("lexicon"));
  Model::open(as_file(bytes));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string_view target = [] {
    limit_threads(1);
    return std::getenv("RECONCILE_FUZZ_TARGET");
  }();
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    if (target == "model") {
      read_model(bytes);
    } else if (target == "config") {
      const Setup setup(open_config(as_file(bytes), {}));
    } else if (target == "names") {
      const KnownNames names(read_names_file(as_file(bytes)));
    } else if (target == "gzip") {
      read_documents(as_gzip_file(bytes), Format::text);
    } else if (target == "brat") {
      read_documents(as_brat_file(bytes), Format::brat);
    } else if (target == "vectors") {
      read_vector_file(as_file(bytes), 1000);
    } else {
      read_documents(as_file(bytes), format_named(target).value());
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
