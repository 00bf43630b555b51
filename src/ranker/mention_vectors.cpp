#include "reconcile/ranker/mention_vectors.h"

#include <cmath>

#include "reconcile/core/parallel.h"

namespace reconcile::ranker {

MentionVectors::MentionVectors(const Context& context, const Profiles& mentions, const WordVectors& table,
                               const std::vector<int>& rows)
    : words_(&table.bytes()), rows_(mentions.size()) {
  constexpr int most_words = 12;
  constexpr int block_size = 2048;
  const int width = phrases_.columns = table.dimensions();
  phrases_.scales.resize(mentions.size());
  phrases_.values.resize(mentions.size() * width);
  for_each_block(count(mentions), block_size, [&](int begin, int end) {
    std::vector<float> sum;
    for (int m = begin; m < end; ++m) {
      const Profile& mention = mentions[m];
      rows_[m] = {rows[mention.head], m, mention.governor == nothing ? nothing : rows[mention.governor]};
      sum.assign(width, 0);
      for (int token = mention.range.begin; token < std::min(mention.range.end, mention.range.begin + most_words);
           ++token) {
        if (mention.content.contains(context.word(token)) && !context.classes[token].has(WordClass::stop_word))
          table.add_to(sum.data(), rows[token]);
      }
      const float square = dot(sum.data(), sum.data(), width);
      if (square == 0) continue;
      phrases_.set_row(m, sum.data());
      phrases_.scales[m] /= std::sqrt(square + 1e-6F);
    }
  });
}

Matrix MentionVectors::of(int begin, int end) const {
  Matrix vectors(end - begin, width());
  for (int m = begin; m < end; ++m) {
    for (int part = 0; part < count(rows_[m]); ++part) {
      if (rows_[m][part] != nothing)
        holder(static_cast<Part>(part)).add_row_to(vectors[m - begin] + part * phrases_.columns, rows_[m][part]);
    }
  }
  return vectors;
}

float MentionVectors::cosine(int left, Part of_left, int right, Part of_right) const {
  const int first = rows_[left][static_cast<int>(of_left)];
  const int second = rows_[right][static_cast<int>(of_right)];
  return first == nothing || second == nothing ? 0 : holder(of_left).dot_rows(first, holder(of_right), second);
}

}  // namespace reconcile::ranker
