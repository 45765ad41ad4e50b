"""The models that Dormouse knows by name, and where their publishers keep them."""

from collections import ChainMap
from dataclasses import dataclass, field
from typing import Any, Literal

import psutil
from msgspec.structs import replace

from models.address import server_address
from models.hardware import physical_cores
from models.profile import ModelProfile

Quantization = Literal["Q4_K_M", "Q8_0"]


@dataclass(frozen=True)
class Source:
    repo: str
    revision: str
    files: tuple[str, ...]
    megabytes: int


@dataclass(frozen=True)
class ChatEntry:
    name: str
    about: str
    licence: str
    gguf: Source | None = None
    safetensors: Source | None = None
    quantization: Quantization = "Q4_K_M"
    profile: ModelProfile = field(default_factory=ModelProfile)

    @property
    def sources(self) -> list[Source]:
        """In the order in which they are tried."""
        return [source for source in (self.gguf, self.safetensors) if source]


@dataclass(frozen=True)
class Encoder:
    name: str
    about: str
    licence: str
    source: Source
    task: Literal["embed", "classify", "find"] = "embed"
    most_tokens: int = 512
    query_prefix: str = ""
    passage_prefix: str = ""
    similarity_band: tuple[float, float] = (0.0, 1.0)  # typical of unrelated texts, and of paraphrases
    eight_bits: bool = True  # whether it runs with rounded weights


@dataclass(frozen=True)
class Sense:
    """What turns pictures or speech into text. The package's extra of the same name brings its `libraries`."""

    name: str
    about: str
    licence: str
    source: Source
    libraries: tuple[str, ...]


_TOKENIZER = ("config.json", "tokenizer.json", "tokenizer_config.json")
_WEIGHTS = (*_TOKENIZER, "model.safetensors")
_SMOLLM3_WEIGHTS = (
    *_TOKENIZER,
    "chat_template.jinja",
    "model.safetensors.index.json",
    "model-00001-of-00002.safetensors",
    "model-00002-of-00002.safetensors",
)
# Each has the sampling that its publisher advises.
_SMOLLM2 = ModelProfile(temperature=0.2, top_p=0.9)
_TINY = replace(_SMOLLM2, punctuates=False)
_SMOLLM3 = ModelProfile(
    context_tokens=8192, memory_tokens=600, resumed_tokens=1600, temperature=0.6, top_p=0.95, judges_changes=True
)
_QWEN3 = ModelProfile(
    context_tokens=8192,
    memory_tokens=600,
    resumed_tokens=1600,
    temperature=0.7,
    top_p=0.8,
    top_k=20,
    presence_penalty=0.5,
)

# A source at "main" is one whose revision could not be confirmed, and which has not been run.
CHAT_MODELS = {
    model.name: model
    for model in (
        ChatEntry(
            "smollm3-3b",
            "The best tested; wants 8 GB of memory and four cores",
            "Apache-2.0",
            gguf=Source("ggml-org/SmolLM3-3B-GGUF", "main", ("SmolLM3-Q4_K_M.gguf",), 1920),
            safetensors=Source(
                "HuggingFaceTB/SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79", _SMOLLM3_WEIGHTS, 6170
            ),
            profile=_SMOLLM3,
        ),
        ChatEntry(
            "qwen3-4b",
            "Larger; has not been run with Dormouse",
            "Apache-2.0",
            gguf=Source("unsloth/Qwen3-4B-Instruct-2507-GGUF", "main", ("Qwen3-4B-Instruct-2507-Q4_K_M.gguf",), 2500),
            profile=_QWEN3,
        ),
        ChatEntry(
            "smollm2-1.7b",
            "Good on a small machine",
            "Apache-2.0",
            gguf=Source(
                "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", "main", ("smollm2-1.7b-instruct-q4_k_m.gguf",), 1060
            ),
            safetensors=Source(
                "HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674", _WEIGHTS, 3425
            ),
            profile=_SMOLLM2,
        ),
        # The two small ones have rows too narrow for K-quants, and suffer more from rounding.
        ChatEntry(
            "smollm2-360m",
            "Fast, and often wrong",
            "Apache-2.0",
            safetensors=Source(
                "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951", _WEIGHTS, 726
            ),
            quantization="Q8_0",
            profile=_TINY,
        ),
        ChatEntry(
            "smollm2-135m",
            "For tests",
            "Apache-2.0",
            safetensors=Source(
                "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac", _WEIGHTS, 271
            ),
            quantization="Q8_0",
            profile=_TINY,
        ),
    )
}
FALLBACK_MODEL = "smollm2-1.7b"

_EMBEDDER_FILES = ("modules.json", "sentence_bert_config.json", "1_Pooling/config.json", *_WEIGHTS)
EMBEDDERS = {
    embedder.name: embedder
    for embedder in (
        Encoder(
            "e5-small-v2",
            "Finds memories by meaning",
            "MIT",
            Source("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52", _EMBEDDER_FILES, 134),
            query_prefix="query: ",
            passage_prefix="passage: ",
            similarity_band=(0.70, 0.90),
        ),
        Encoder(
            "minilm-l6-v2",
            "A smaller embedder, which finds less",
            "Apache-2.0",
            Source(
                "sentence-transformers/all-MiniLM-L6-v2",
                "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
                _EMBEDDER_FILES,
                91,
            ),
            most_tokens=256,
            similarity_band=(0.0, 0.75),
        ),
        Encoder(
            "multilingual-minilm",
            "Finds memories by meaning in 50 languages, and across them",
            "Apache-2.0",
            Source(
                "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
                "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
                _EMBEDDER_FILES,
                480,
            ),
            most_tokens=128,
            similarity_band=(0.05, 0.8),
        ),
    )
}
DEFAULT_EMBEDDER = "e5-small-v2"
VERIFIER = Encoder(
    "nli-deberta-v3-small",
    "Checks what is learnt against what was said",
    "Apache-2.0",
    Source("cross-encoder/nli-deberta-v3-small", "fa2804872c3b4bd748f38c0185cc85775361e735", _WEIGHTS, 576),
    task="classify",
    eight_bits=False,  # rounding moves its log-odds by up to 1.4
)
RERANKER = Encoder(
    "ms-marco-minilm",
    "Puts the best memories first",
    "Apache-2.0",
    Source("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", _WEIGHTS, 92),
    task="classify",
)
FINDER = Encoder(
    "tinyroberta-squad2",
    "Tells whether a memory answers a question",
    "CC-BY-4.0",
    Source("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf", _WEIGHTS, 328),
    task="find",
    most_tokens=384,
    eight_bits=False,
)
# Whichever embedder is chosen, these are needed too.
JUDGES = {judge.name: judge for judge in (VERIFIER, RERANKER, FINDER)}
ENCODERS = EMBEDDERS | JUDGES
# What an encoder's checkpoint is turned into.
EXPORTED = "encoder.onnx", "encoder.weights", "encoder.json"

_WITH_A_PROCESSOR = (*_WEIGHTS, "generation_config.json", "preprocessor_config.json")
PICTURES = Sense(
    "pictures",
    "Lets imports read photos and scans (RapidOCR and SmolVLM-256M)",
    "Apache-2.0",
    Source(
        "HuggingFaceTB/SmolVLM-256M-Instruct",
        "d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
        (*_WITH_A_PROCESSOR, "processor_config.json", "chat_template.json"),
        517,
    ),
    ("PIL", "pi_heif", "pypdfium2", "rapidocr"),
)
SPEECH = Sense(
    "speech",
    "Transcribes recordings and dictation (Whisper base)",
    "Apache-2.0",
    Source("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", _WITH_A_PROCESSOR, 294),
    ("av", "sounddevice"),
)
SENSES = {sense.name: sense for sense in (PICTURES, SPEECH)}
CATALOGUE = ChainMap[str, Any](SENSES, ENCODERS, CHAT_MODELS)

# A machine sold with 8 GB reports less: firmware and graphics keep some.
_EIGHT_GIGABYTES = 7 * 2**30


def profile_of(name: str) -> ModelProfile:
    """Returns the catalogue's profile of a model, or the careful one. A server's context is taken to be small."""
    careful, address = ModelProfile(), server_address(name)
    entry = CHAT_MODELS.get(address.model if address else name)
    profile = entry.profile if entry else careful
    return replace(profile, context_tokens=careful.context_tokens, structured_output="schema") if address else profile


def suggested_chat_model() -> str:
    roomy = psutil.virtual_memory().total >= _EIGHT_GIGABYTES and physical_cores() >= 4
    return "smollm3-3b" if roomy else FALLBACK_MODEL
