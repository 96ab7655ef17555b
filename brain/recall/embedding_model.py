"""A local ONNX model that turns texts into vectors. Only `download` uses the network."""

import hashlib
import importlib.util
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from brain.model.errors import BrainError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_MEGABYTES = 24  # of its download
# The 8-bit weights come first: they are a quarter of the size, load in half the time, and rank as well.
_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENS = 192  # how much of a text is embedded; an entry's point comes early
_PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")
INSTALL = 'Install brain with its extra, from its checkout: pip install ".[semantic]"'


def can_run() -> bool:
    """Whether the packages of the `semantic` extra are installed."""
    return all(importlib.util.find_spec(name) for name in _PACKAGES)


def _is_folder(name: str) -> bool:
    """Whether a model's name is a local path, and not `owner/model` on Hugging Face."""
    return os.path.isdir(os.path.expanduser(name)) or name.startswith(("/", "~", ".")) or name.count("/") != 1


def is_downloaded(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return any(isinstance(try_to_load_from_cache(name, file), str) for file in _FILES)


def download(name: str) -> None:
    if _is_folder(name):
        return
    try:
        from huggingface_hub import hf_hub_download

        hf_hub_download(name, "tokenizer.json")
        for file in _FILES[:-1]:
            with suppress(Exception):  # most models have only some of these files
                hf_hub_download(name, file)
                return
        hf_hub_download(name, _FILES[-1])
    except ImportError as error:
        raise BrainError(f"Embeddings need {error.name}, which is not installed.", INSTALL) from None
    except Exception as error:  # the hub's client has many kinds
        hint = "It needs the network, and a model with tokenizer.json and onnx/model.onnx or model.onnx."
        raise BrainError(f"Cannot download {name}: {str(error).splitlines()[0]}", hint) from None


def _folder(name: str, note: Path) -> Path:
    """Where a model's files are. The answer is kept in `note`, as the hub's client is slower to import than a hook."""
    if _is_folder(name):
        return Path(name).expanduser()
    with suppress(OSError, ValueError):
        noted, folder = note.read_text(encoding="utf-8").split("\n")
        if noted == name and Path(folder, "tokenizer.json").is_file() and _weights(Path(folder)):
            return Path(folder)
    from huggingface_hub import hf_hub_download

    try:
        found = Path(hf_hub_download(name, "tokenizer.json", local_files_only=True)).parent
    except OSError:
        raise BrainError("it has not been downloaded", f"`brain semantic {name}` does that.") from None
    with suppress(OSError):  # a sandbox may be read-only
        note.write_text(f"{name}\n{found}", encoding="utf-8")
    return found


def _weights(folder: Path) -> Path | None:
    patterns = (*_FILES, "onnx/*.onnx", "*.onnx")
    return next((file for pattern in patterns for file in sorted(folder.glob(pattern)) if file.is_file()), None)


class Model:
    def __init__(self, folder: Path, *, prefixed: bool = False) -> None:
        """With `prefixed`, texts begin with `query:` or `passage:`, as the e5 family is trained to expect."""
        file = _weights(folder)
        if not file or not (folder / "tokenizer.json").is_file():
            raise BrainError(f"{folder} lacks an .onnx file or tokenizer.json")
        # Starting a thread for each core takes numpy longer than all that we ask of it.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.name = hashlib.sha256(os.fsencode(f"{file.resolve()} {file.stat().st_size} {_TOKENS}")).hexdigest()[:12]
        self._prefixed = prefixed
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=_TOKENS), None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = 1  # more would spin beside the agent, for texts this short
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it never pays back
        self._session = onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])

    def embed(self, text: str, role: str) -> Any:
        """Return a text's unit vector. `role` is `query` or `passage`.

        Texts go one at a time, because with 8-bit weights a vector would depend on the others in its batch.
        """
        import numpy as np

        (encoded,) = self._tokenizer.encode_batch([f"{role}: {text[:2000]}" if self._prefixed else text[:2000]])
        given = {"input_ids": encoded.ids, "attention_mask": encoded.attention_mask, "token_type_ids": encoded.type_ids}
        inputs = {one.name: np.array([given[one.name]], "int64") for one in self._session.get_inputs()}
        out = self._session.run(None, inputs)[0][0]
        pooled = out.sum(0) if out.ndim == 2 else out
        return (pooled / (np.linalg.norm(pooled) + 1e-9)).astype("float32")


@lru_cache(maxsize=1)
def load(name: str, note: Path) -> Model:
    """Load a model by its name or folder. `note` is a file in which to remember where it was found."""
    try:
        model = Model(_folder(name, note), prefixed="e5-" in name.lower())
        model.embed("a test", "query")
    except ImportError as error:
        raise BrainError(f"The embedding model needs {error.name}, which is not installed.", INSTALL) from None
    except Exception as error:  # onnxruntime and tokenizers raise bare exceptions
        cause = getattr(error, "message", "") or (str(error) or type(error).__name__).splitlines()[0]
        raise BrainError(
            f"The embedding model {name} did not load: {cause.rstrip('.')}.", getattr(error, "hint", "")
        ) from None
    return model
