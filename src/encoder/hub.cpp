#include "reconcile/encoder/hub.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <span>

#include "reconcile/core/files.h"
#include "reconcile/core/log.h"
#include "reconcile/encoder/transformer.h"

#ifdef RECONCILE_HAS_ENCODER
#include <openssl/evp.h>
#endif
#ifdef RECONCILE_HAS_CURL
#include <curl/curl.h>
#endif

namespace reconcile::encoder {

#ifdef RECONCILE_HAS_ENCODER

std::string sha256_of_file(const std::string& path) {
  const File file = open_for_reading(path);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr);
  char block[1 << 16];
  while (const std::size_t size = std::fread(block, 1, sizeof block, file.get()))
    EVP_DigestUpdate(context.get(), block, size);
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(context.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

#else

std::string sha256_of_file(const std::string&) {
  require_support();
  return {};
}

#endif

#ifdef RECONCILE_HAS_CURL

namespace {

int show_progress(void* file, curl_off_t total, curl_off_t done, curl_off_t, curl_off_t) {
  if (total > 0) log::progress(*static_cast<const std::string*>(file), done, total);
  return 0;
}

}  // namespace

void download(const std::string& repository, const std::string& revision, const std::string& file,
              const std::string& path) {
  constexpr long stalled_seconds = 120;
  const char* mirror = std::getenv("HF_ENDPOINT");
  std::string_view endpoint = mirror != nullptr && *mirror != '\0' ? mirror : "https://huggingface.co";
  if (endpoint.ends_with('/')) endpoint.remove_suffix(1);
  const std::string url = fmt::format("{}/{}/resolve/{}/{}", endpoint, repository, revision, file);
  const File output(std::fopen(path.c_str(), "wb"), std::fclose);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!output || !curl) throw InputError({path}, "cannot write", "set TMPDIR to a folder that you may write to");
  std::array<char, CURL_ERROR_SIZE> reason{};
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, output.get());
  curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, reason.data());
  curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, stalled_seconds);
  curl_easy_setopt(curl.get(), CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl.get(), CURLOPT_XFERINFOFUNCTION, show_progress);
  curl_easy_setopt(curl.get(), CURLOPT_XFERINFODATA, &file);
  if (const char* bundle = std::getenv("CURL_CA_BUNDLE")) curl_easy_setopt(curl.get(), CURLOPT_CAINFO, bundle);
  if (curl_easy_perform(curl.get()) == CURLE_OK) return;
  throw InputError({url}, fmt::format("the download failed: {}", reason.data()),
                   "check the connection, the proxy, HF_ENDPOINT and the room on the disk, and run the command again; "
                   "or give a local copy with --encoder DIR");
}

#else

void download(const std::string& repository, const std::string&, const std::string&, const std::string&) {
  throw InputError({}, "this build cannot download: it was made without libcurl",
                   fmt::format("copy {} from the hub yourself, and give its folder with --encoder DIR", repository));
}

#endif

}  // namespace reconcile::encoder
