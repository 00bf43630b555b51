#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <future>

#include "reconcile/reconcile.h"

namespace nb = nanobind;
using namespace reconcile::api;

namespace {

using Unlocked = nb::call_guard<nb::gil_scoped_release>;
using Strings = std::vector<std::string>;

/// Python handles signals only between its own instructions, so long work runs aside while this thread looks for one.
std::vector<std::variant<Document, Error>> resolve_until_interrupted(const Resolver& resolver,
                                                                     const std::vector<Input>& inputs) {
  std::atomic<bool> stop = false;
  auto work = std::async(std::launch::async, [&] { return resolver.resolve_all(inputs, stop); });
  while (work.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() == 0) continue;
    stop = true;
    throw nb::python_error();
  }
  return work.get();
}

/// A thread costs more than a sentence does.
bool is_brief(const std::vector<Input>& inputs) {
  return inputs.size() == 1 && inputs[0].turns.empty() && inputs[0].text.size() + 5 * inputs[0].tokens.size() < 2000;
}

/// Errors come back as their messages.
std::vector<std::variant<Document, std::string>> resolve_all(const Resolver& resolver,
                                                             const std::vector<Input>& inputs) {
  std::vector<std::variant<Document, std::string>> results;
  for (const auto& result :
       is_brief(inputs) ? resolver.resolve_all(inputs) : resolve_until_interrupted(resolver, inputs)) {
    const Error* error = std::get_if<Error>(&result);
    error == nullptr ? results.emplace_back(std::get<Document>(result)) : results.emplace_back(error->what());
  }
  return results;
}

/// As plain tuples, which Python turns into objects that pickle and compare.
nb::list entity_rows(const std::vector<Entity>& listed) {
  nb::list entities;
  for (const Entity& entity : listed) {
    nb::list mentions;
    for (const Mention& m : entity.mentions)
      mentions.append(nb::make_tuple(m.text, m.start, m.end, m.byte_start, m.byte_end, m.token_start, m.token_end,
                                     m.type, m.probability, m.confidence, m.sentence, m.antecedent, m.because));
    entities.append(nb::make_tuple(entity.id, entity.name, mentions, entity.type, entity.aliases, entity.pronouns,
                                   entity.members, entity.key));
  }
  return entities;
}

nb::list quotation_rows(const Document& document) {
  nb::list rows;
  for (const Quotation& q : document.quotations())
    rows.append(nb::make_tuple(q.start, q.end, q.speaker, q.addressee, q.probability));
  return rows;
}

nb::list edit_rows(const Document& document) {
  nb::list rows;
  for (const Edit& e : document.edits())
    rows.append(nb::make_tuple(e.start, e.end, e.replacement, e.entity, e.confidence, e.source));
  return rows;
}

}  // namespace

NB_MODULE(_native, module) {
  const nb::exception<Error> error(module, "Error", PyExc_ValueError);
  nb::class_<Input>(module, "Input")
      .def(nb::init<std::string, std::vector<std::pair<std::string, std::string>>, Strings, std::vector<std::size_t>,
                    Strings, std::optional<std::vector<Range>>, std::string>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg() = "");
  nb::class_<Document>(module, "Document")
      .def("text", &Document::text)
      .def("tokens", &Document::tokens)
      .def("entities", [](const Document& document) { return entity_rows(document.entities()); })
      .def("bystanders", [](const Document& document) { return entity_rows(document.bystanders()); })
      .def("quotations", quotation_rows)
      .def("edits", edit_rows)
      .def("write", &Document::write, Unlocked())
      .def("__getstate__",
           [](const Document& document) {
             const std::string bytes = document.to_bytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Document& document, const nb::bytes& bytes) {
        new (&document) Document(Document::from_bytes({bytes.c_str(), bytes.size()}));
      });
  nb::class_<Settings>(module, "Settings")
      .def(nb::init<std::optional<double>, std::optional<bool>, std::string, int, std::string>(), nb::arg().none(),
           nb::arg().none(), nb::arg(), nb::arg(), nb::arg() = "")
      .def_rw("names", &Settings::names)
      .def_rw("rewrite", &Settings::rewrite)
      .def_rw("rewrite_style", &Settings::rewrite_style)
      .def_rw("rewrite_every", &Settings::rewrite_every)
      .def_rw("rewrite_confidence", &Settings::rewrite_confidence)
      .def_rw("explain", &Settings::explain);
  nb::class_<Resolver>(module, "Resolver")
      .def(nb::init<std::string, Settings>(), Unlocked())
      .def("resolve_all", resolve_all, Unlocked());
  nb::class_<Score>(module, "Score")
      .def_ro("recall", &Score::recall)
      .def_ro("precision", &Score::precision)
      .def_ro("f1", &Score::f1);
  module.def("score", score, Unlocked());
  module.def("version", version);
}
