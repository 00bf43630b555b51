#pragma once

#include <string>
#include <vector>

namespace reconcile::encoder {

/// In hexadecimal.
std::string sha256_of_file(const std::string& path);

/// $XDG_CACHE_HOME or ~/.cache; empty if there is neither.
std::string user_cache_folder();

/// The folders in which Hugging Face's own tools keep the revisions of a repository that they have fetched.
std::vector<std::string> cached_snapshots(const std::string& repository);

/// From the Hugging Face hub, or the mirror that HF_ENDPOINT names. Goes on from whatever is already at `path`, and
/// leaves there what it got if it fails.
void download(const std::string& repository, const std::string& revision, const std::string& file,
              const std::string& path);

}  // namespace reconcile::encoder
