#include "catch.h"
#include "documents.h"

using namespace reconcile;

namespace {

/// The name of an entity with one mention spelt `stray`, and then `uses` spelt `usual`.
std::string name_of_mix(const char* stray, MentionType stray_type, const char* usual, MentionType usual_type,
                        int uses) {
  Document document;
  Entity entity;
  for (int i = 0; i <= uses; ++i) {
    document.append_word(i == 0 ? stray : usual, " ");
    entity.push_back({{i, i + 1}, i, i == 0 ? stray_type : usual_type});
  }
  return std::string(document.form(best_name(document, entity).head));
}

}  // namespace

TEST_CASE("one stray mention does not name an entity that is mentioned often") {
  using enum MentionType;
  CHECK(name_of_mix("Thomas", name, "father", nominal, 3) == "Thomas");
  CHECK(name_of_mix("Thomas", name, "father", nominal, 50) == "father");
  CHECK(name_of_mix("pupil", nominal, "I", pronoun, 50) == "pupil");
  CHECK(name_of_mix("pupil", nominal, "I", pronoun, 500) == "I");
  CHECK(name_of_mix("Thomas", name, "I", pronoun, 500) == "Thomas");
}
