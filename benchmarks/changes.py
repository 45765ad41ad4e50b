"""Whether a later fact is rightly seen to replace an earlier one: python -m benchmarks.changes [--with-model]"""

import sys
import tomllib
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

from assistant import load_settings
from assistant.inference.runtime import Runtime
from assistant.language.changes import Pair
from assistant.memory.revision import Reviser
from assistant.sleep.judge import judged_by


def main() -> None:
    labelled = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    with closing(Runtime(load_settings())) as runtime:
        judge = partial(judged_by, runtime.chat_model) if "--with-model" in sys.argv else None
        reviser = Reviser(runtime.changes, judge)
        for label, rows in labelled.items():
            pairs = [Pair(*row) for row in rows]
            verdicts = Counter(reviser.weighed(pair, runtime.changes.chances(pair)) for pair in pairs)
            print(f"{len(rows)} labelled {label}: {dict(verdicts.most_common())}", flush=True)


if __name__ == "__main__":
    main()
