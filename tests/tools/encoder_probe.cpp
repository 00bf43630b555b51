// Shows the encoder's insides, for comparing them with Hugging Face's.
// encoder_probe ids TOKENIZER.json: the subword ids of each JSON string on standard input, a line each.
// encoder_probe states MODEL ENCODER_FOLDER PRECISION: the same, with the opening and closing marks and the last
// states.
#include <iostream>

#include "reconcile/accurate/adapters.h"
#include "reconcile/core/json.h"
#include "reconcile/models/catalogue.h"

namespace reconcile {
namespace {

void print_ids(const std::string& tokenizer) {
  const encoder::Subwords subwords = encoder::Subwords::read(tokenizer);
  for (std::string line; std::getline(std::cin, line);) {
    std::vector<int> ids;
    subwords.encode(Json::parse(line).get<std::string>(), ids);
    std::cout << as_line(ids);
  }
}

void print_states(const std::string& model, const std::string& folder, const std::string& precision) {
  const auto adapters = find_model(model).get<accurate::Adapters>("adapters");
  const encoder::Transformer transformer =
      adapters.open(folder, encoder::precision_names.find(precision).value(), model);
  Json changes = Json::object();
  for (const auto& [product, down, up] : adapters.adapters)
    changes[product] = {{"rank", down.rows()}, {"down", down.expanded().values}, {"up", up.expanded().values}};
  std::cout << as_line({{"layers", adapters.layers}, {"adapters", changes}});
  for (std::string line; std::getline(std::cin, line);) {
    std::vector<int> ids{transformer.subwords.opening};
    transformer.subwords.encode(Json::parse(line).get<std::string>(), ids);
    ids.resize(std::min(count(ids), encoder::Transformer::longest_window - 1));
    ids.push_back(transformer.subwords.closing);
    const auto states = [&](TokenRange wanted) {
      const Matrix both = transformer.run(ids, adapters.frozen_layers, wanted);
      Json rows = Json::array();
      for (int row = 0; row < both.rows; ++row)
        rows.push_back(std::vector(both[row] + transformer.width(), both[row + 1]));
      return rows;
    };
    std::cout << as_line(
        {{"ids", ids}, {"states", states({0, count(ids)})}, {"unmarked", states({1, count(ids) - 1})}});
  }
}

}  // namespace
}  // namespace reconcile

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  words.at(0) == "ids" ? reconcile::print_ids(words.at(1))
                       : reconcile::print_states(words.at(1), words.at(2), words.at(3));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
