"""The code blocks of the README and docs.

A block's first word is its language. A second word names the slow check that runs it in place of the test suite:
`examples.py install` for scripts/check release, and `examples.py torch` in a Python with PyTorch.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Example:
    page: str
    language: str
    tag: str
    code: str


def examples():
    return [
        Example(page.name, *match)
        for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
        for match in re.findall(r"^```(\w*) ?(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    ]


def furnish(folder):
    """The files that the examples speak of."""
    documents = ["#begin" + rest for rest in (ROOT / "data/demo.conll").read_text().split("#begin")[1:]]
    splits = {"train": documents[:6], "dev": documents[6:8], "test": documents[8:]}
    story = (ROOT / "data/sample.txt").read_text()
    records = [
        {"id": i, "text": f"{name} said she would come.", "entities": [{"mentions": [[0, 3], [9, 12]]}]}
        for i, name in enumerate(["Ann", "Eve", "Ida", "Amy"])
    ]
    files = {
        "story.txt": story,
        "articles/one.txt": story,
        "articles/two.txt": "Tom fed his cat.",
        "notes/clara.md": "# Scooters\n\nClara parked her scooter.\n\nShe will be back at noon.\n",
        "corrected.jsonl": "".join(json.dumps(record) + "\n" for record in records),
        **{f"{split}.conll": "".join(texts) for split, texts in splits.items()},
        **{f"ontonotes/{split}/a.v4_gold_conll": "".join(texts) for split, texts in splits.items()},
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for name in ("scripts", "data"):
        (folder / name).symlink_to(ROOT / name)


def shell(code, folder):
    tools = Path(sys.executable).parent
    program = Path(os.environ.get("RECONCILE", tools / "reconcile"))
    environment = os.environ | {
        "PATH": f"{program.parent}:{tools}:{os.environ['PATH']}",
        "RECONCILE": str(program),
        "XDG_CACHE_HOME": str(ROOT / "build/cache"),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, f"{code}\n{result.stdout[-2000:]}\n{result.stderr[-3000:]}"
    return result.stdout


def write_cmake_project(method, folder, text, url):
    (source,) = (example.code for example in examples() if example.language == "cpp")
    (lists,) = (example.code for example in examples() if example.language == "cmake" and method in example.code)
    folder.mkdir()
    (folder / "example.cpp").write_text(re.sub(r'"Clara[^"]*"', lambda _: json.dumps(text.read_text()), source))
    (folder / "CMakeLists.txt").write_text(lists.replace("REPOSITORY_URL", url))


if __name__ == "__main__":
    tagged = [example.code for example in examples() if example.tag == sys.argv[1]]
    if sys.argv[1] == "install":
        for block in tagged:
            # As root there may be no sudo, and apt-get must not ask.
            block = block.replace("sudo ", "" if os.geteuid() == 0 else "sudo ").replace("apt-get", "apt-get -y")
            subprocess.run(["bash", "-euxc", block], check=True)
    elif sys.argv[1] == "torch":
        with tempfile.TemporaryDirectory() as scratch:
            furnish(Path(scratch))
            print(*(shell(block, scratch) for block in tagged))
    else:
        write_cmake_project(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4])
