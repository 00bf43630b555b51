#include "speech_drawing.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace reconcile::html {

SpeechLabels speech_labels(const Resolution& found, const std::vector<std::string>& names) {
  const auto name = [&](int party) { return party == nothing ? "someone" : escape(shortened(names[party])); };
  SpeechLabels labels;
  for (const auto& [range, speaker, addressee, probability] : found.listed_quotations()) {
    const bool is_listed = speaker != nothing && speaker < count(found.entities);
    // The name is drawn by the style sheet, so that copying the text leaves it behind.
    labels[range.begin] =
        fmt::format(R"(<span class="speaker{}"{} data-name="{}" title="{} to {}, probability {:.2f}"></span>)",
                    speaker == nothing ? "" : fmt::format(" c{}", speaker % colours),
                    is_listed ? fmt::format(R"( data-e="{}")", speaker + 1) : "", name(speaker), name(speaker),
                    name(addressee), probability);
  }
  return labels;
}

std::string conversation_figure(const Resolution& found, const std::vector<std::string>& names) {
  constexpr int fewest_speeches = 30;
  constexpr int most_people = 12;
  std::map<std::pair<int, int>, int> times;
  std::vector<int> spoken(names.size());
  for (const Utterance& quotation : found.listed_quotations()) {
    if (is_any(nothing, quotation.speaker, quotation.addressee)) continue;
    ++times[{quotation.speaker, quotation.addressee}];
    ++spoken[quotation.speaker];
  }
  if (std::accumulate(spoken.begin(), spoken.end(), 0) < fewest_speeches) return "";
  std::vector<int> people;
  for (int party = 0; party < count(spoken); ++party) {
    if (spoken[party] > 0) people.push_back(party);
  }
  std::ranges::stable_sort(people, std::greater(), [&](int party) { return spoken[party]; });
  people.resize(std::min(count(people), most_people));
  const int most = std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; })->second;
  std::string out =
      R"(<details class="talk" open><summary>Who speaks to whom</summary><table><tr><td>speaker ↓ to →</td>)";
  for (const int party : people)
    out += fmt::format(R"(<th scope="col"><span>{}</span></th>)", escape(shortened(names[party])));
  for (const int speaker : people) {
    out += fmt::format(
        "\n"
        R"(<tr class="c{}"><th scope="row" data-e="{}">{}</th>)",
        speaker % colours, speaker + 1, escape(shortened(names[speaker])));
    for (const int hearer : people) {
      const int speeches = times[{speaker, hearer}];
      out += speeches == 0
                 ? "<td></td>"
                 : fmt::format(R"(<td style="--share:{:.2f}">{}</td>)", std::sqrt(1.0 * speeches / most), speeches);
    }
  }
  return out + "</table></details>\n";
}

}  // namespace reconcile::html
