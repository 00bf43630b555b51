"""CSV files and JSON arrays as documents, and the table of names."""

import csv
import io
import json

from harness import ProgramTest, as_csv

ROWS = [
    ["id", "text", "note"],
    ["a", 'Nora said "no", and she left.\nHer car stayed.', "-5"],
    ["b", "Tom fed his dog.", ""],
]


def as_saved(rows):
    """The ways in which people and spreadsheets save one table."""
    header, *body = rows
    return {
        "semicolons": as_csv(rows, delimiter=";"),
        "tabs": as_csv(rows, delimiter="\t"),
        "title": "Export of 5 May\n\n" + as_csv(rows),
        "excel": "\ufeffsep=;\r\n" + as_csv(rows, delimiter=";", lineterminator="\r\n"),
        "empty rows": as_csv([header, [""] * len(header), *body, []]),
        "capitals": as_csv([[f" {name.upper()}" for name in header], *body]),
        "all quoted": as_csv(rows, quoting=csv.QUOTE_ALL),
        "no last line feed": as_csv(rows).rstrip(),
    }


class Documents(ProgramTest):
    def answers(self, *arguments):
        return [(r["id"], r["resolved"], r["entities"]) for r in self.resolved("--with", "resolved", *arguments)]

    def test_rows_come_back_with_two_more_columns(self):
        self.call("resolve", self.write("a.csv", as_csv(ROWS)), "-o", "b.csv")
        rows = list(csv.reader(io.StringIO(self.read("b.csv"))))
        self.assertEqual([row[:3] for row in rows], ROWS)
        self.assertEqual([rows[0][3:], rows[2][3]], [["resolved", "entities"], "Tom fed Tom's dog."])
        self.assertEqual(json.loads(rows[2][4])[0]["name"], "Tom")
        self.assertEqual(self.out("resolve", "b.csv"), self.read("b.csv"))

    def test_a_table_as_people_save_it(self):
        clean = self.answers(self.write("a.csv", as_csv(ROWS)))
        for kind, content in as_saved(ROWS).items():
            self.assertEqual(self.answers(self.write("a.csv", content)), clean, kind)

    def test_cells_that_nobody_quoted(self):
        for name, content in [
            ("a.tsv", 'id\ttext\na\t"Go," Tom told his dog.\n'),
            ("a.csv", 'text\n"Go," Tom told his dog.\n'),
        ]:
            self.assertEqual(self.answers(self.write(name, content))[0][1], '"Go," Tom told Tom\'s dog.')

    def test_a_json_file_as_people_save_it(self):
        records = [{"id": row[0], "text": row[1] + " }]\\"} for row in ROWS[1:]]
        lines = "".join(json.dumps(record) + "\n" for record in records)
        clean = self.answers(self.write("a.jsonl", lines))
        for content in [json.dumps(records), "\ufeff" + json.dumps(records, indent=2), lines]:
            self.assertEqual(self.answers(self.write("a.json", content)), clean)
        self.assertEqual(self.answers(self.write("a.ndjson", lines)), clean)
        self.assertEqual(self.answers(self.write("a.json", json.dumps(records[0], indent=2))), clean[:1])

    def test_a_text_field_leaves_the_other_fields_whole(self):
        own = {"body": "Tom fed his dog.", "text": "a title", "entities": {"tags": []}, "mentions": ["@ann"]}
        (record,) = self.resolved("--text-field", "body", stdin=json.dumps(own))
        self.assertEqual(record["entities"][0]["name"], "Tom")
        self.assertEqual([record[key] for key in ["body", "input_text", "input_entities", "mentions"]], [*own.values()])

    def test_bad_tables_and_arrays(self):
        for name, content, message in [
            (
                "a.csv",
                "Report\nid;body\n1;Hello, you, there, now\n",
                "a.csv:2: the table has no column 'text'; it has 'id', 'body'",
            ),
            ("a.csv", "id,text\n1,Tom sat, and slept.\n", "a.csv:2: the row has 3 cells"),
            ("a.csv", 'id,text\n1,"Tom sat.\n2,Ann sat.\n', "a.csv:2: the double quotes"),
            ("a.csv", "text,Text\n", "two columns"),
            ("a.csv", "id,text\n1,caf\xe9\n".encode("latin-1"), "a.csv:2: byte 6"),
            ("a.json", '[{"Text": "Hello"}]', "--text-field: 'Text'"),
            ("a.json", '[\n"Hello"]', "a.json:2: '\"Hello\"]' is not a JSON record"),
            ("a.json", '[{"text": "Hello"},\n', "never closed"),
            ("a.json", '// Exported\n[{"text": "Hello"}]', "a.json:1: a comment or a code fence"),
            ("a.json", '```json\n[{"text": "Hello"}]\n```\n', "a.json:1: a comment or a code fence"),
        ]:
            self.refuses(message, "resolve", self.write(name, content), "-o", "out.jsonl")
        tables = self.write("a.csv", "text\nHello\n"), self.write("b.csv", "id,text\n1,Hello\n")
        self.refuses("header differs", "resolve", *tables, "-o", "out.csv")


NAMES = [
    ["name", "aliases", "type", "pronouns", "key", "narrator"],
    ["Alexandra Kim", "Sasha|Dr. Kim", "person", "she", "p1", ""],
    ["Acme Limited", "Acme|Big Red", "organization", "it", "f1", ""],
    ["Una Berg", "", "", "", "p2", "yes"],
]


class Names(ProgramTest):
    def entities(self, text, rows=NAMES):
        table = rows if isinstance(rows, str) else as_csv(rows)
        (record,) = self.resolved("--names", self.write("names.csv", table), stdin=text)
        return {(e["name"], e.get("key")): [m["text"] for m in e["mentions"]] for e in record["entities"]}

    def test_aliases_join_under_the_listed_name_and_key(self):
        text = "Sasha joined Acme in May. I met Dr. Kim later. She said that Big Red pays well."
        wanted = {
            ("Alexandra Kim", "p1"): ["Sasha", "Dr. Kim", "She"],
            ("Acme Limited", "f1"): ["Acme", "Big Red"],
            ("Una Berg", "p2"): ["I"],
        }
        self.assertEqual(self.entities(text), wanted)
        for kind, content in as_saved(NAMES).items():
            self.assertEqual(self.entities(text, content), wanted, kind)

    def test_rows_never_merge(self):
        text = "Ann Lee came in. Lee sat down. Ann Lee smiled. Lee left."
        self.assertEqual(len(self.entities(text, [["name"]])), 1)
        found = self.entities(text, [["name"], ["Ann Lee"], ["Lee"]])
        self.assertEqual(found, {("Ann Lee", None): ["Ann Lee"] * 2, ("Lee", None): ["Lee"] * 2})

    def test_listed_pronouns_decide_the_links(self):
        text = "Tom met Mary. She paid, and he left."
        found = self.entities(text, [["name", "pronouns"], ["Tom", "she/her"], ["Mary", "he"]])
        self.assertEqual(found, {("Tom", None): ["Tom", "She"], ("Mary", None): ["Mary", "he"]})
        found = self.entities("Mary came late. They had missed the bus.", [["name", "pronouns"], ["Mary", "they"]])
        self.assertEqual(found, {("Mary", None): ["Mary", "They"]})

    def test_an_alias_inside_another_name_is_not_taken(self):
        found = self.entities("Ann Lee met Tom Lee. He smiled.", [["name", "aliases"], ["Ann Lee", "Lee"]])
        self.assertEqual(found["Ann Lee", None], ["Ann Lee"])

    def test_the_table_of_entities_can_be_corrected_and_given_back(self):
        self.write("a.txt", "Nora lost her keys. I said I would help. The inspector found them.")
        table = self.out("resolve", "a.txt", "--to", "entities")
        self.write("names.csv", table.replace(",Nora,Nora,", ",Nora Vance,Nora,"))
        written = self.out("resolve", "a.txt", "--names", "names.csv", "--to", "resolved")
        self.assertTrue(written.startswith("Nora lost Nora Vance's keys. I said I would help."), written)

    def test_a_changed_table_is_resolved_again(self):
        self.write("in/a.txt", "Nora lost her keys.")
        for name in ["Vance", "Berg"]:
            self.write("names.csv", f"name,aliases\n{name},Nora\n")
            self.call("resolve", "in", "--names", "names.csv", "--to", "resolved", "-o", "out/", "--resume")
            self.assertEqual(self.read("out/a.txt"), f"Nora lost {name}'s keys.")

    def test_bad_tables(self):
        for content, message in [
            ("Ann Lee,person\n", "no column 'name'"),
            ("name,type\nAnn,human\n", "names.csv:2: the column 'type' holds 'human'"),
            ("name,pronouns\nAnn,female\n", "he, she, it or they"),
            ("name,key\n,7\n", "the row has no name"),
        ]:
            self.refuses(message, "resolve", "--names", self.write("names.csv", content))
        self.refuses("list of names", "resolve", "-m", "sieve", "--names", self.write("names.csv", "name\n"), status=2)
