"""The folder of downloaded models, which every vault shares."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from models.catalogue import (
    CATALOGUE,
    CHAT_MODELS,
    ENCODERS,
    EXPORTED,
    FALLBACK_MODEL,
    SENSES,
    ChatEntry,
    Encoder,
    Source,
    suggested_chat_model,
)
from models.errors import HubRefused, ModelError, ModelUnavailable
from models.progress import Progress

# Converting holds the checkpoint, a first copy and the result at once.
CONVERSION_SPACE_FACTOR, EXPORT_SPACE_FACTOR = 2.6, 3.1


class ModelStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def has(self, name: str) -> bool:
        return all(path.is_file() for path in self.files_of(name))

    def default_chat_model(self) -> str:
        """Returns the model for a user who has chosen none. On a large machine, the one downloaded first stays."""
        if (suggested := suggested_chat_model()) == FALLBACK_MODEL:
            return suggested
        present = filter(self.has, (suggested, "qwen3-4b"))
        return min(present, key=lambda name: self._location(name).stat().st_mtime, default=suggested)

    def files_of(self, name: str) -> list[Path]:
        files = SENSES[name].source.files if name in SENSES else EXPORTED if name in ENCODERS else ()
        return [self._location(name) / file for file in files] or [self._location(name)]

    def path(self, name: str) -> Path:
        """Where a catalogue model, or the GGUF file `name`, lies. Raises if it is not there."""
        if self.has(name):
            return self._location(name)
        if name in CATALOGUE:
            command = "dormouse models get" + f" {name}" * (name in SENSES)
            raise ModelUnavailable(f"The model {name} is not downloaded yet. Run `{command}`.")
        raise ModelUnavailable(
            f"{name} is not a GGUF file, NAME@URL, or one of the catalogue's models: {', '.join(CHAT_MODELS)}."
        )

    def fetch(self, name: str) -> Iterator[Progress]:
        """Downloads a catalogue model, unless it is there."""
        if self.has(name):
            return
        if name not in CATALOGUE:
            self.path(name)  # raises, naming the choices
        with self._alone_fetching(name):
            if encoder := ENCODERS.get(name):
                yield from self._fetch_encoder(encoder)
            elif sense := SENSES.get(name):
                yield from self._download(sense.source, self._location(name))
            else:
                yield from self._fetch_chat_model(CHAT_MODELS[name])

    def checkpoint_of(self, name: str) -> Path:
        """The folder of a chat model's safetensors, which only training needs."""
        return self.folder / f"{name}.safetensors"

    def has_checkpoint(self, name: str) -> bool:
        source = CHAT_MODELS[name].safetensors if name in CHAT_MODELS else None
        return source is not None and all((self.checkpoint_of(name) / file).is_file() for file in source.files)

    def fetch_checkpoint(self, name: str) -> Iterator[Progress]:
        if (source := CHAT_MODELS[name].safetensors) and not self.has_checkpoint(name):
            with self._alone_fetching(name):
                yield from self._download(source, self.checkpoint_of(name))

    @contextmanager
    def _alone_fetching(self, name: str) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.folder / f"{name}.lock", blocking=False, thread_local=False):
                yield
        except Timeout as error:
            raise ModelError(f"Another Dormouse is fetching {name}. Wait for it to finish.") from error

    def _location(self, name: str) -> Path:
        if name in ENCODERS or name in SENSES:
            return self.folder / name
        return self.folder / f"{name}.gguf" if name in CHAT_MODELS else Path(name).expanduser()

    def _fetch_encoder(self, encoder: Encoder) -> Iterator[Progress]:
        folder = self._location(encoder.name)
        yield from self._download(encoder.source, folder, EXPORT_SPACE_FACTOR)
        yield Progress(f"Converting {encoder.name} (under a minute)")
        from models.eight_bits import in_eight_bits
        from models.export import export

        export(folder, encoder)
        for file in EXPORTED:
            sync(folder / file)
        (folder / "model.safetensors").unlink()
        if encoder.eight_bits:
            in_eight_bits(folder)

    def _fetch_chat_model(self, model: ChatEntry) -> Iterator[Progress]:
        workshop = self.folder / f"{model.name}.partial"
        result = None
        if model.gguf:
            try:
                yield from self._download(model.gguf, workshop)
                result = workshop / model.gguf.files[0]
            except HubRefused:
                if not model.safetensors:
                    raise
        if result is None:
            result = workshop / "quantized.gguf"
            yield from self._build(model, workshop, result)
        result.replace(self._location(model.name))
        shutil.rmtree(workshop)

    def _build(self, model: ChatEntry, workshop: Path, result: Path) -> Iterator[Progress]:
        from models.convert import convert, quantize

        assert model.safetensors
        yield from self._download(model.safetensors, workshop, CONVERSION_SPACE_FACTOR)
        yield from convert(workshop, workshop / "f16.gguf")
        duration = "a few minutes on two cores" if model.quantization == "Q4_K_M" else "a few seconds"
        yield Progress(f"Quantizing {model.name} ({duration})")
        quantize(workshop / "f16.gguf", result, model.quantization)
        sync(result)

    def _download(self, source: Source, folder: Path, space_factor: float = 1.0) -> Iterator[Progress]:
        from models.download import download

        present = sum(file.stat().st_size for file in folder.rglob("*"))
        needed = source.megabytes * 1e6 * space_factor - present
        if (free := shutil.disk_usage(self.folder).free) < needed:
            raise ModelError(
                f"{source.repo} needs {needed / 1e9:.1f} GB in {self.folder}, which has {free / 1e9:.1f} GB free. "
                "Make room, or point DORMOUSE_MODELS at another disk."
            )
        yield from download(source, folder)


def sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
