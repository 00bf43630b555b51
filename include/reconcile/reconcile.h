#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

// The whole public interface of the library. The other headers in this folder are internal, and are not installed.
#pragma GCC visibility push(default)
namespace reconcile::api {

/// Bad input or a bad model. The message says what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A start and an exclusive end.
using Range = std::pair<std::size_t, std::size_t>;

struct Mention {
  std::string text;
  std::size_t start = 0;  ///< In code points of the document's text. Every end is exclusive.
  std::size_t end = 0;
  std::size_t byte_start = 0;
  std::size_t byte_end = 0;
  std::size_t token_start = 0;
  std::size_t token_end = 0;
  std::string type;  ///< "name", "nominal" or "pronoun".
  /// That it belongs with its entity's earlier mentions.
  std::optional<double> probability;
  /// That it means what its entity's name means.
  std::optional<double> confidence;
  std::size_t sentence = 0;  ///< Counted from 0.
  /// With `Settings::explain`: the mention that it was linked to, in code points, and what made the link.
  std::optional<Range> antecedent;
  std::vector<std::string> because;
};

struct Entity {
  std::size_t id = 0;
  std::string name;
  std::vector<Mention> mentions;
  std::string type;                   ///< "person", "organization", "place" or "other".
  std::vector<std::string> aliases;   ///< Its distinct names, commonest first.
  std::vector<std::string> pronouns;  ///< Of "he", "she", "it" and "they", those that the text uses for it.
  /// For a "they" that means people named apart, their ids for `Document::entity`.
  std::vector<std::size_t> members;
  std::string key;  ///< From the table of `Settings::names`.
};

/// One replacement in the rewritten text.
struct Edit {
  std::size_t start = 0;  ///< In code points.
  std::size_t end = 0;
  std::string replacement;
  std::optional<std::size_t> entity;  ///< An id for `Document::entity`.
  std::optional<double> confidence;
  std::optional<Range> source;  ///< The place whose words were used.
};

/// Quoted words that someone says.
struct Quotation {
  std::size_t start = 0;  ///< In code points, with the marks.
  std::size_t end = 0;
  std::optional<std::size_t> speaker;  ///< An id for `Document::entity`.
  std::optional<std::size_t> addressee;
  double probability = 0;  ///< That the speaker is right.
};

/// One document: UTF-8 `text`, or `turns`, or `tokens`.
struct Input {
  std::string text;
  std::vector<std::pair<std::string, std::string>> turns;  ///< Each a speaker and a text.
  std::vector<std::string> tokens;
  std::vector<std::size_t> sentence_sizes;  ///< In tokens. With none, sentences are predicted.
  std::vector<std::string> speakers;        ///< One for each token, or none.
  /// The only spans to consider: in tokens if those were given, else in code points.
  std::optional<std::vector<Range>> mentions;
  /// Of `text`: "text", "markdown", "html" or "subtitles". By default plain text, unless its first line says otherwise.
  std::string format;
};

/// A resolved document. Copies are cheap.
class Document {
 public:
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::vector<std::string> tokens() const;
  [[nodiscard]] const std::vector<Entity>& entities() const;
  /// In text order. One inside another comes after it.
  [[nodiscard]] const std::vector<Quotation>& quotations() const;
  /// The groups, members, speakers and addressees that are mentioned only once. Their ids follow those of `entities`.
  [[nodiscard]] const std::vector<Entity>& bystanders() const;
  /// From either list.
  [[nodiscard]] const Entity& entity(std::size_t id) const;
  /// In text order. Applied to `text()`, they give `write("resolved")`.
  [[nodiscard]] std::vector<Edit> edits() const;
  /// As `reconcile resolve --to FORMAT` writes it, such as "resolved", "jsonl", "html" or "quotations".
  [[nodiscard]] std::string write(const std::string& format) const;

  /// For handing a document to another process. Only the release that wrote the bytes reads them.
  [[nodiscard]] std::string to_bytes() const;
  static Document from_bytes(const std::string& bytes);

 private:
  friend class Resolver;
  struct State;
  std::shared_ptr<const State> state_;
};

struct Settings {
  std::optional<double> threshold;  ///< The least probability for a link. By default the model's.
  std::optional<bool> keep_singletons;
  std::string encoder;    ///< A folder with a local copy of the accurate model's encoder.
  int threads = 0;        ///< 0 for all cores.
  std::string annotator;  ///< A trained annotator's file, in place of the model's.
  std::string names;      ///< A CSV file of the entities that you know.
  /// The rest are as the options of `reconcile resolve` with those names.
  std::vector<std::string> rewrite{"pronouns"};
  std::string rewrite_style = "replace";
  std::string rewrite_every = "mention";
  std::optional<double> rewrite_confidence;
  bool explain = false;  ///< As `--with explanation`.
};

/// A loaded model. Any number of threads may use one at once.
class Resolver {
 public:
  /// A built-in model's name, or a file that `reconcile train` wrote.
  explicit Resolver(const std::string& model = "default", const Settings& settings = {});

  [[nodiscard]] Document resolve(const std::string& text) const;
  [[nodiscard]] Document resolve(const Input& input) const;
  /// On all cores, and in order. One bad input does not stop the others.
  [[nodiscard]] std::vector<std::variant<Document, Error>> resolve_all(const std::vector<Input>& inputs) const;
  /// The same, but once another thread sets `stop` it soon returns, with an error for each input that is not done.
  [[nodiscard]] std::vector<std::variant<Document, Error>> resolve_all(const std::vector<Input>& inputs,
                                                                       const std::atomic<bool>& stop) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// In percent.
struct Score {
  double recall = 0;
  double precision = 0;
  double f1 = 0;
};

/// One document's entities. Two mentions match if they are equal.
using Clusters = std::vector<std::vector<Range>>;

/// Scores a corpus, given each document's key and response. The names are "mentions", "muc", "bcub", "ceafm", "ceafe",
/// "blanc", "lea" and "conll".
std::map<std::string, Score> score(const std::vector<std::pair<Clusters, Clusters>>& documents);

std::string version();

}  // namespace reconcile::api
#pragma GCC visibility pop
