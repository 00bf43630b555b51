"""Installs each peer under build/peers when it is first wanted."""

import shutil
import subprocess
import sys
from pathlib import Path

from measure import ROOT

FOLDER = ROOT / "build/peers"
FIRST_RELEASE = "75ae2a4"
CORENLP_VERSION = "4.5.10"
CORENLP_SYSTEMS = ["deterministic", "statistical", "fastneural", "neural"]


def install(needs: str, *command: object) -> None:
    if shutil.which(needs) is None:
        sys.exit(f"error: installing this peer needs {needs}, which is not on the PATH")
    subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)


def conda_python(name: str, *packages: str) -> Path:
    python = FOLDER / name / "bin/python"
    if not python.exists():
        install(
            "micromamba",
            "micromamba",
            "create",
            "-qy",
            "-p",
            FOLDER / name,
            "-c",
            "conda-forge",
            "python=3.11",
            *packages,
        )
    return python


def spacy_python() -> Path:
    return conda_python("spacy", "spacy", "spacy-model-en_core_web_lg", "click")


def torch_python() -> Path:
    python = conda_python("torch", "pytorch-cpu", "numpy", "pip")
    install(str(python), python, "-m", "pip", "install", "--quiet", "transformers")
    return python


def onnx_encoder() -> list[object]:
    """The start of a command line."""
    folder = FOLDER / "onnx"
    if not (folder / "bin/python").exists():
        install(sys.executable, sys.executable, "-m", "venv", folder)
    packages = ["onnxruntime", "onnx", "sympy", "safetensors", "tokenizers<1", "huggingface_hub"]
    install(sys.executable, folder / "bin/pip", "install", "--quiet", *packages)
    return [folder / "bin/python", Path(__file__).with_name("onnx_encoder.py"), folder]


def first_release() -> Path:
    folder = FOLDER / FIRST_RELEASE
    program = folder / "build/release/reconcile"
    if not program.exists():
        folder.mkdir(parents=True, exist_ok=True)
        install("git", "git", "-C", ROOT, "archive", FIRST_RELEASE, "-o", folder / "source.tar")
        install("tar", "tar", "-xf", folder / "source.tar", "-C", folder)
        install("bash", folder / "scripts/build")
    return program


def scorch() -> Path:
    folder = FOLDER / "scorch"
    if not (folder / "bin/scorch").exists():
        install(sys.executable, sys.executable, "-m", "venv", folder)
        install(sys.executable, folder / "bin/pip", "install", "--quiet", "scorch", "setuptools")
    return folder / "bin"


def corenlp(system: str) -> list[object]:
    """The start of a command line. The shift-reduce parser is in the English models."""
    folder = FOLDER / "corenlp"
    if not (folder / f"jars/stanford-corenlp-{CORENLP_VERSION}-models-english.jar").exists():
        folder.mkdir(parents=True, exist_ok=True)
        artifact = "<groupId>edu.stanford.nlp</groupId><artifactId>stanford-corenlp</artifactId>"
        artifact += f"<version>{CORENLP_VERSION}</version>"
        wanted = ["", "<classifier>models</classifier>", "<classifier>models-english</classifier>"]
        (folder / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>peers</groupId><artifactId>corenlp</artifactId>"
            "<version>1</version><dependencies>"
            + "".join(f"<dependency>{artifact}{classifier}</dependency>" for classifier in wanted)
            + "</dependencies></project>"
        )
        install("mvn", "mvn", "-q", "-f", folder / "pom.xml", "dependency:copy-dependencies", "-DoutputDirectory=jars")
    return [
        "java",
        "-Xmx6g",
        "-XX:+UseSerialGC",
        "-cp",
        folder / "jars/*",
        Path(__file__).with_name("CoreNlp.java"),
        system,
    ]
