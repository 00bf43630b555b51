#pragma once

#include "reconcile/io/html.h"

// `names` are those of the entities and then the bystanders.
namespace reconcile::html {

SpeechLabels speech_labels(const Resolution& found, const std::vector<std::string>& names);

/// A grid of how often each main speaker addresses each other one. Empty for a text with little speech.
std::string conversation_figure(const Resolution& found, const std::vector<std::string>& names);

}  // namespace reconcile::html
