"""Finds models, picks their device and loads them no sooner than they are needed."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from tabletruth.core.errors import ModelError, first_line
from tabletruth.core.hashing import digest, file_digest
from tabletruth.core.settings import Settings

Dtype = Literal["auto", "float32", "float16", "bfloat16"]


class ModelSettings(Settings):
    model: str
    revision: str | None = None
    device: str = "auto"
    dtype: Dtype = "auto"

    @field_validator("device")
    @classmethod
    def _known_device(cls, device: str) -> str:
        if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device):
            raise ValueError(f"should be auto, cpu, mps, cuda or cuda:N, not {device!r}")
        return device


def model_file(name: str, filename: str, revision: str | None = None) -> Path:
    """A file of a local model, or of a Hub model. A copy in the Hub's cache is used without asking for a newer one."""
    if Path(name).is_dir():
        if not (path := Path(name) / filename).is_file():
            raise ModelError(f"model folder '{name}' has no {filename}; give the folder that save_pretrained wrote")
        return path
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, filename, revision=revision)
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, filename, revision=revision))
    except Exception as error:  # the client raises its own, its HTTP library's and built-in errors
        raise ModelError(
            f"model '{name}' is not a folder, and the Hub did not give its {filename} ({type(error).__name__}); "
            "check the name, the connection and your login"
        ) from error


@dataclass
class Checkpoint:
    """A model that is known to exist. Making one reads only its configuration."""

    settings: ModelSettings

    def __post_init__(self) -> None:
        name = self.settings.model
        path = model_file(name, "config.json", self.settings.revision)
        try:
            self.config: dict[str, Any] = json.loads(path.read_bytes())
        except ValueError as error:
            raise ModelError(f"model '{name}': its config.json is not JSON ({error})") from error
        self._is_local = Path(name).is_dir()
        if self._is_local:
            files = sorted(file for file in path.parent.iterdir() if file.is_file())
            self.revision = digest(*(f"{file.name} {file_digest(file)}" for file in files))[:40]
        else:
            self.revision = path.parent.name  # the Hub's cache names a snapshot by its commit
        self.device = pick_device(self.settings.device)
        self.device_kind = self.device.partition(":")[0]
        automatic = "float32" if self.device_kind == "cpu" else "float16"
        self.dtype = automatic if self.settings.dtype == "auto" else self.settings.dtype

    @property
    def signature(self) -> dict[str, str]:
        """All that the model's output depends on, besides its input."""
        name = Path(self.settings.model).resolve().name if self._is_local else self.settings.model
        return {"model": name, "revision": self.revision, "dtype": self.dtype, "device": self.device_kind}

    @property
    def label(self) -> str:
        """Its part of a score's signature."""
        return f"{self.signature['model']}|revision:{self.revision[:12]}|dtype:{self.dtype}"

    @cached_property
    def tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        # A "</s>" in a cell is text, not the end of the input.
        return self._from_pretrained(AutoTokenizer, split_special_tokens=True)

    def load(self, model_class: Any, **options: Any) -> Any:
        import torch

        with without_bars():
            model = self._from_pretrained(model_class, dtype=getattr(torch, self.dtype), **options)
        return model.to(self.device).eval().requires_grad_(False)

    def _from_pretrained(self, loader: Any, **options: Any) -> Any:
        try:
            return loader.from_pretrained(
                self.settings.model, revision=None if self._is_local else self.revision, **options
            )
        except Exception as error:  # each file format and model class has errors of its own
            raise ModelError(f"model '{self.settings.model}' cannot be loaded: {first_line(error)}") from error


@contextmanager
def without_bars() -> Iterator[None]:
    """Loading and saving take a moment, and their bars would break up ours. A download keeps its own."""
    from transformers.utils.logging import set_tqdm_hook

    hook = set_tqdm_hook(lambda bar, arguments, options: bar(*arguments, **options | {"disable": True}))
    try:
        yield
    finally:
        set_tqdm_hook(hook)


def pick_device(wanted: str) -> str:
    import torch

    present = [f"cuda:{index}" for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)]
    present += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    device = {"auto": present[0], "cuda": "cuda:0"}.get(wanted, wanted)
    if device not in present:
        raise ModelError(f"device '{wanted}' is not available; this machine has {', '.join(present)}")
    return device


def is_out_of_memory(error: BaseException) -> bool:
    # MPS and the CPU allocator raise a plain RuntimeError, so the wording is all there is to go by.
    return isinstance(error, MemoryError) or bool(re.search("out of memory|can't allocate memory", str(error)))


def overflow_error(dtype: object) -> ModelError:
    return ModelError(f"the model overflows in {dtype}; use --dtype float32")
