"""Reads the text in a picture with RapidOCR, whose models come with the library."""

from typing import Any

import numpy as np
from PIL import Image
from rapidocr import RapidOCR

from models.hardware import physical_cores

# The library shrinks a picture to 2,000 pixels, which would blur a long screenshot or receipt.
TALLEST = 3  # times its width
# It also enlarges the short side, which would make a thin picture fill the memory.
LEAST_SIDE, THINNEST = 16, 6


class Ocr:
    def __init__(self) -> None:
        threads = {"EngineConfig.onnxruntime.intra_op_num_threads": physical_cores()}
        self._engine: Any = RapidOCR(params={"Global.log_level": "critical", **threads})

    def text_in(self, picture: Image.Image) -> str:
        parts = _parts_of(picture) if min(picture.size) >= LEAST_SIDE else []
        return "\n".join(line for part in parts for line in self._lines_in(_padded(part)))

    def _lines_in(self, picture: Image.Image) -> list[str]:
        """Joins what stands side by side, so that a price stays with its item."""
        found = self._engine(picture)
        if not found.txts:
            return []
        edges = found.boxes[:, 1] - found.boxes[:, 0]
        slope = edges[:, 1].sum() / max(edges[:, 0].sum(), 1)  # a photo is seldom straight
        across, down = found.boxes.mean(axis=1).T
        down, heights = down - slope * across, np.linalg.norm(found.boxes[:, 3] - found.boxes[:, 0], axis=1)
        lines: list[list[int]] = []
        for box in np.argsort(down).tolist():
            if lines and down[box] - down[lines[-1][0]] < min(heights[box], heights[lines[-1][0]]) / 2:
                lines[-1].append(box)
            else:
                lines.append([box])
        return [" ".join(found.txts[box] for box in sorted(line, key=across.__getitem__)) for line in lines]


def _padded(picture: Image.Image) -> Image.Image:
    least = max(picture.size) // THINNEST
    padded = Image.new("RGB", (max(picture.width, least), max(picture.height, least)), picture.getpixel((0, 0)))
    padded.paste(picture)
    return padded


def _parts_of(picture: Image.Image) -> list[Image.Image]:
    """Cuts a tall picture at its plainest rows, which lie between lines of text."""
    tallest, parts, top = max(TALLEST * picture.width, 2000), [], 0
    while picture.height - top > tallest:
        rows = np.asarray(picture.crop((0, top + tallest // 2, picture.width, top + tallest)).convert("L"))
        bottom = top + tallest // 2 + int(rows.std(axis=1).argmin())
        parts.append(picture.crop((0, top, picture.width, bottom)))
        top = bottom
    return [*parts, picture.crop((0, top, picture.width, picture.height))]
