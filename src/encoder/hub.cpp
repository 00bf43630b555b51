#include "reconcile/encoder/hub.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "reconcile/core/files.h"
#include "reconcile/core/log.h"
#include "reconcile/core/word.h"
#include "reconcile/encoder/transformer.h"

#ifdef RECONCILE_HAS_ENCODER
#include <openssl/evp.h>
#endif
#ifdef RECONCILE_HAS_CURL
#include <curl/curl.h>
#endif

namespace reconcile::encoder {
namespace {

namespace fs = std::filesystem;

/// The value of the first of these environment variables that has one.
std::string setting(std::initializer_list<const char*> variables, const std::string& fallback = "") {
  for (const char* variable : variables) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') return value;
  }
  return fallback;
}

std::string hub_home() { return setting({"HF_HOME"}, user_cache_folder() + "/huggingface"); }

}  // namespace

std::string user_cache_folder() {
  const std::string home = setting({"HOME"});
  return setting({"XDG_CACHE_HOME"}, home.empty() ? "" : home + "/.cache");
}

std::vector<std::string> cached_snapshots(const std::string& repository) {
  const fs::path cache = setting({"HF_HUB_CACHE"}, hub_home() + "/hub");
  std::error_code absent;
  std::vector<std::string> folders;
  for (const auto& entry :
       fs::directory_iterator(cache / ("models--" + replaced(repository, "/", "--")) / "snapshots", absent))
    folders.push_back(entry.path());
  return folders;
}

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
  std::string hex;
  for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
  return hex;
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

/// Our packages carry the builder's libcurl, whose own path for certificates other systems may lack.
std::string certificate_file() {
  std::string chosen = setting({"CURL_CA_BUNDLE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"});
  const char* own = curl_version_info(CURLVERSION_NOW)->cainfo;
  if (!chosen.empty() || own == nullptr || fs::exists(own)) return chosen;
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (fs::exists(path)) return path;
  }
  return {};
}

class Transfer {
 public:
  Transfer(const std::string& url, const std::string& file, std::FILE* output)
      : curl_(curl_easy_init(), curl_easy_cleanup) {
    constexpr long stalled_seconds = 120;
    if (!curl_) throw std::bad_alloc();
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_USERAGENT, "reconcile/" RECONCILE_VERSION);
    set(CURLOPT_WRITEDATA, output);
    set(CURLOPT_ERRORBUFFER, reason_.data());
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, stalled_seconds);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, show_progress);
    set(CURLOPT_XFERINFODATA, &file);
    if (const std::string path = certificate_file(); !path.empty()) set(CURLOPT_CAINFO, path.c_str());
    if (const std::string path = setting({"SSL_CERT_DIR"}); !path.empty()) set(CURLOPT_CAPATH, path.c_str());
    // Given in this way, libcurl keeps it from any other host that a redirect names.
    if (const std::string token(trim(setting({"HF_TOKEN"}))); !token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, token.c_str());
    }
  }

  CURLcode run_from(curl_off_t offset) {
    set(CURLOPT_RESUME_FROM_LARGE, offset);
    return curl_easy_perform(curl_.get());
  }

  /// The seconds to wait before trying again; none if that would not help.
  [[nodiscard]] std::optional<curl_off_t> pause_after(CURLcode code) const {
    constexpr curl_off_t longest_wait = 300;
    if (is_any(code, CURLE_PARTIAL_FILE, CURLE_RECV_ERROR, CURLE_GOT_NOTHING, CURLE_HTTP2_STREAM, CURLE_RANGE_ERROR))
      return 0;
    if (code == CURLE_OPERATION_TIMEDOUT) return 1;
    long status = 0;
    curl_off_t asked = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl_.get(), CURLINFO_RETRY_AFTER, &asked);
    if (!is_any(status, 429, 500, 502, 503, 504) || asked > longest_wait) return std::nullopt;
    return std::max<curl_off_t>(asked, 1);
  }

  [[nodiscard]] std::string_view reason() const { return reason_.data(); }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(curl_.get(), option, value); }

  std::array<char, CURL_ERROR_SIZE> reason_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_;
};

}  // namespace

void download(const std::string& repository, const std::string& revision, const std::string& file,
              const std::string& path) {
  constexpr int most_attempts = 5;
  if (is_any(lower_case(setting({"HF_HUB_OFFLINE"})), "1", "true", "yes", "on")) {
    throw InputError({}, fmt::format("HF_HUB_OFFLINE is set, and {} holds no copy of {}", hub_home(), repository),
                     "unset it, or give a local copy with --encoder DIR");
  }
  std::string endpoint = setting({"HF_ENDPOINT"}, "https://huggingface.co");
  if (endpoint.ends_with('/')) endpoint.pop_back();
  const std::string url = fmt::format("{}/{}/resolve/{}/{}", endpoint, repository, revision, file);
  const File output(std::fopen(path.c_str(), "ab"), std::fclose);
  if (!output) throw InputError({path}, "cannot write", "set XDG_CACHE_HOME to a folder that you may write to");
  std::setvbuf(output.get(), nullptr, _IONBF, 0);
  Transfer transfer(url, file, output.get());
  for (int attempt = 1;; ++attempt) {
    const CURLcode code = transfer.run_from(static_cast<curl_off_t>(fs::file_size(path)));
    if (code == CURLE_OK) return;
    if (code == CURLE_RANGE_ERROR) fs::resize_file(path, 0);
    const std::optional<curl_off_t> seconds = transfer.pause_after(code);
    if (!seconds || attempt == most_attempts) break;
    log::info("{}; trying again in {} s", transfer.reason(), *seconds);
    std::this_thread::sleep_for(std::chrono::seconds(*seconds));
  }
  throw InputError({url}, fmt::format("the download failed: {}", transfer.reason()),
                   "check the connection, the proxy, HF_ENDPOINT, HF_TOKEN and the room on the disk, and run the "
                   "command again to go on from here; or give a local copy with --encoder DIR");
}

#else

void download(const std::string& repository, const std::string&, const std::string&, const std::string&) {
  throw InputError({}, "this build cannot download: it was made without libcurl",
                   fmt::format("copy {} from the hub yourself, and give its folder with --encoder DIR", repository));
}

#endif

}  // namespace reconcile::encoder
