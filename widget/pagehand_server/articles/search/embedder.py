"""Sentence embeddings from all-MiniLM-L6-v2, downloaded once and run on the CPU."""

import hashlib
import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime
from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.utils.tqdm import tqdm
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from ...core.errors import SetupError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# The revision is pinned, because thresholds are tuned to these weights, and every replica must have
# the same ones.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
MAX_TOKENS = 256
# A text is cut to this length before it is tokenized, which bounds the time and the size of the
# cache's keys.
MAX_CHARACTERS = 2000
CACHE_SIZE = 4096


class Embedder:
    """Turns a text into a unit vector. One instance may be shared between threads."""

    def __init__(self, model_path: str, tokenizer_path: str) -> None:
        self._paths = (model_path, tokenizer_path)
        options = onnxruntime.SessionOptions()
        # A question is too small to gain from more threads, and idle threads would use the CPU.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            model_path, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(tokenizer_path).compile()
        self._cached = lru_cache(maxsize=CACHE_SIZE)(self._embed)

    @classmethod
    def load(cls) -> Self:
        """Loads the model from Hugging Face's cache, and downloads it first if need be."""
        model_path, tokenizer_path = model_file(MODEL_FILE), model_file(TOKENIZER_FILE)
        try:
            return cls(model_path, tokenizer_path)
        except Exception as error:  # onnxruntime's errors share no narrower base class.
            folder = "models--" + REPOSITORY.replace("/", "--")
            raise SetupError(
                f"Could not read the embedding model {REPOSITORY}: {error}\n"
                f"Delete {folder} in {constants.HF_HUB_CACHE} and start again to download it anew."
            ) from error

    def __call__(self, text: str) -> Sequence[float]:
        return self._cached(text[:MAX_CHARACTERS])

    def count_tokens(self, text: str) -> int:
        """Returns how many tokens the model would read. The time to embed grows with this."""
        return len(self._ids(text[:MAX_CHARACTERS]))

    def matrix(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Returns a row for each text. It bypasses the cache, which is for questions and tools."""
        return np.array([self._embed(text[:MAX_CHARACTERS]) for text in texts], np.float32)

    @cached_property
    def fingerprint(self) -> str:
        """A hash that differs between any two embedders whose vectors cannot be compared."""
        digest = hashlib.sha256(f"{MAX_TOKENS} {MAX_CHARACTERS}".encode())
        for path in self._paths:
            digest.update(Path(path).read_bytes())
        return digest.hexdigest()

    def _ids(self, text: str) -> Sequence[int]:
        # JSON can carry half a surrogate pair, which the tokenizer refuses.
        text = text.encode(errors="replace").decode()
        # Padding would shift a quantized model's scores, so texts are embedded one at a time.
        encoding = self._tokenizer.encode(text, padding=None, truncation=Truncation(MAX_TOKENS))
        return encoding.ids

    def _embed(self, text: str) -> Sequence[float]:
        ids = np.array([self._ids(text)], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return tuple((mean / np.linalg.norm(mean)).tolist())


class _Progress(tqdm):
    """The hub's progress bar, made to show even where stderr is not a terminal."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{**kwargs, "disable": False})  # type: ignore[no-untyped-call]


def model_file(filename: str) -> str:
    cached = try_to_load_from_cache(REPOSITORY, filename, revision=REVISION)
    if isinstance(cached, str):
        return cached
    if filename == MODEL_FILE:
        print(f"Downloading the embedding model {REPOSITORY} (23 MB, once)", file=sys.stderr)
    try:
        return hf_hub_download(REPOSITORY, filename, revision=REVISION, tqdm_class=_Progress)
    except Exception as error:  # The hub, its HTTP client and the disk each raise their own errors.
        raise SetupError(
            f"Could not download {filename} of the embedding model {REPOSITORY} "
            f"from {constants.ENDPOINT}: {error.__cause__ or error}\n"
            f"Check the connection, that HF_HUB_OFFLINE is not set, and that "
            f"{constants.HF_HUB_CACHE} is writable. Without a network, copy that folder from a "
            f"machine that has the model, or set HF_ENDPOINT to a mirror."
        ) from error
