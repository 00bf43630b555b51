#pragma once

#include <string>

namespace reconcile::encoder {

/// In hexadecimal.
std::string sha256_of_file(const std::string& path);

/// From the Hugging Face hub, or the mirror that HF_ENDPOINT names.
void download(const std::string& repository, const std::string& revision, const std::string& file,
              const std::string& path);

}  // namespace reconcile::encoder
