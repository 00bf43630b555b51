#include "reconcile/accurate/adapters.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "reconcile/core/json.h"
#include "reconcile/core/log.h"
#include "reconcile/core/output.h"
#include "reconcile/core/word.h"
#include "reconcile/encoder/hub.h"

namespace reconcile::accurate {
namespace {

namespace fs = std::filesystem;
using encoder::Precision;
using encoder::Transformer;

fs::path cache_folder() {
  const std::string caches = encoder::user_cache_folder();
  if (caches.empty()) throw InputError({}, "there is no cache folder for the encoder", "set XDG_CACHE_HOME or HOME");
  return fs::path(caches) / "reconcile";
}

/// Keeps two pulls from writing to one download. The second waits, and then finds the work done.
class CacheLock {
 public:
  CacheLock() : descriptor_(open(cache_folder().c_str(), O_RDONLY)) { flock(descriptor_, LOCK_EX); }
  CacheLock(const CacheLock&) = delete;
  CacheLock& operator=(const CacheLock&) = delete;
  ~CacheLock() { close(descriptor_); }

 private:
  int descriptor_;
};

bool is_usable(const std::string& path) {
  try {
    Transformer::load(ModelFile::open(path));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Adapters Adapters::read(const TensorReader& weights) {
  const Json source = parse_json(weights.metadata("encoder"), {"the weights' metadata"});
  Adapters read{source.at("name"), source.at("revision"), {}, source.at("layers"), source.at("frozen")};
  for (const std::string_view file : encoder_files) read.digests.push_back(source.at("sha256").at(std::string(file)));
  for (int layer = read.frozen_layers; layer < read.layers; ++layer) {
    for (const std::string_view product : encoder::product_names) {
      const std::string name = fmt::format("encoder.layer.{}.{}", layer, product);
      read.adapters.push_back(
          {name, ByteMatrix(weights.matrix(name + ".down")), ByteMatrix(weights.matrix(name + ".up").transposed())});
    }
  }
  return read;
}

Transformer Adapters::open(const std::string& folder, Precision precision, const std::string& model_name) const {
  encoder::require_support();
  if (!folder.empty()) {
    if (!fs::is_directory(folder))
      throw InputError({folder}, "no such folder", "give --encoder a folder with a copy of " + repository);
    if (const std::string_view file = wrong_file(folder); !file.empty()) {
      throw InputError({fs::path(folder) / file}, "not the file that the model was trained on: its SHA-256 differs",
                       fmt::format("copy it again from {}, revision {}", repository, revision));
    }
    return merge(folder, precision);
  }
  const std::string path = cache_path(precision);
  const std::string cure = fmt::format(
      "run 'reconcile model pull {}{}', which downloads {}; or give a local copy with --encoder DIR",
      shell_quote(model_name),
      precision == Precision::fastest ? "" : fmt::format(" --set precision={}", encoder::precision_names[precision]),
      repository);
  if (!fs::exists(path)) throw InputError({model_name}, "its encoder is not in the cache", cure);
  try {
    return Transformer::load(ModelFile::open(path));
  } catch (const InputError&) {
    throw InputError({path}, "the cached encoder is damaged or unreadable", cure);
  }
}

std::string Adapters::pull(const std::string& folder, Precision precision) const {
  encoder::require_support();
  std::string path = cache_path(precision);
  make_folders(cache_folder());
  const CacheLock lock;
  if (is_usable(path)) return path;
  const std::string downloads = cache_folder() / fmt::format("download-{:016x}", hash_bytes(join(digests, "")));
  // In the oldest format, since older releases share the cache and nothing in it has changed.
  ModelFile cached(1);
  (folder.empty() ? merge(fetch(downloads), precision) : open(folder, precision, "")).save(cached);
  write_file(path, cached.bytes());
  fs::remove_all(downloads);
  return path;
}

std::string Adapters::fetch(const std::string& downloads) const {
  for (const std::string& snapshot : encoder::cached_snapshots(repository)) {
    const auto is_there = [&](std::string_view file) { return fs::exists(fs::path(snapshot) / file); };
    if (!std::ranges::all_of(encoder_files, is_there) || !wrong_file(snapshot).empty()) continue;
    log::info("using the copy in {}", snapshot);
    return snapshot;
  }
  make_folders(downloads);
  for (int i = 0; i < count(encoder_files); ++i) {
    const std::string file(encoder_files[i]);
    const std::string path = fs::path(downloads) / file;
    if (fs::exists(path) && encoder::sha256_of_file(path) == digests[i]) continue;
    log::info("downloading {} of {}", file, repository);
    encoder::download(repository, revision, file, path);
    if (encoder::sha256_of_file(path) == digests[i]) continue;
    fs::remove(path);
    throw InputError({file}, "the download is corrupt: its SHA-256 is not the expected one",
                     "run the command again; if this recurs, check the proxy and HF_ENDPOINT");
  }
  return downloads;
}

Transformer Adapters::merge(const std::string& folder, Precision precision) const {
  log::info("merging the adapters into {}", repository);
  const auto adapt = [&](const std::string& product, Matrix& weights) {
    const auto adapter = std::ranges::find(adapters, product, &Adapter::product);
    if (adapter == adapters.end()) return;
    if (!weights.has_shape(adapter->up.columns, adapter->down.columns) || weights.columns % matrix_alignment != 0)
      throw InputError({folder}, "the adapters do not fit this encoder", "train the model again");
    multiply_add_transposed(weights, adapter->up.expanded(), adapter->down.expanded());
  };
  return Transformer::read(folder, layers, adapt, precision);
}

std::string_view Adapters::wrong_file(const std::string& folder) const {
  for (int i = 0; i < count(encoder_files); ++i) {
    if (encoder::sha256_of_file(fs::path(folder) / encoder_files[i]) != digests[i]) return encoder_files[i];
  }
  return {};
}

std::string Adapters::cache_path(Precision precision) const {
  ByteWriter writer;
  writer(*this);
  return cache_folder() / fmt::format("encoder-1-{:016x}-{}.model", hash_bytes(writer.take()),
                                      encoder::precision_names[encoder::settled(precision)]);
}

bool Adapters::is_valid() const {
  const auto is_whole = [](const Adapter& adapter) {
    return adapter.down.is_valid() && adapter.up.is_valid() && adapter.down.rows() == adapter.up.rows();
  };
  return digests.size() == encoder_files.size() && frozen_layers >= 0 && frozen_layers <= layers &&
         std::ranges::all_of(adapters, is_whole);
}

}  // namespace reconcile::accurate
