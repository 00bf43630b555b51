import json
from pathlib import Path

from measure import run

SENTENCE = "Clara parked her scooter."


def plain_texts(corpus: Path) -> list[str]:
    return [json.loads(line)["text"] for line in run("convert", corpus, "--to", "jsonl").output.split("\n")[:-1]]


def write_texts(path: Path, texts: list[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return path


def in_pieces(texts: list[str], size: int) -> list[str]:
    """Of so many words each."""
    split = [text.split() for text in texts]
    return [" ".join(words[i : i + size]) for words in split for i in range(0, len(words) - size + 1, size)]


def words_in(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)
