"""Rebuild the bundled models: python -m scripts.build_models [STEP...]

Needs EMBEDDINGS_DATA (see docs/architecture.md). Later steps use what earlier ones made.
"""

import sys

from scripts import (
    fast_encoder,
    opinion_accurate,
    opinion_fast,
    photo_models,
    synonyms,
    table_models,
    verdict_accurate,
    verdict_mix,
    word_models,
)
from scripts.lexicon import large_models

STEPS = {
    "words-classic": word_models.classic,
    "words-comments": word_models.comments,
    "words-general": large_models.build,
    "texts-fast": fast_encoder.build,
    "texts-opinion": opinion_accurate.build,
    "texts-fast-opinion": opinion_fast.build,
    "texts-verdict": verdict_accurate.build,
    "texts-fast-verdict": fast_encoder.build_verdict,
    "texts-verdict-mix": verdict_mix.build,
    "texts-synonyms": synonyms.build,
    "photos-classic": photo_models.classic,
    "photos-grids": photo_models.grids,
    "photos-background": photo_models.background,
    "photos-grocery": photo_models.grocery,
    "tables-adult": table_models.default,
    "tables-classic": table_models.classic,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or STEPS:
        print(name, flush=True)
        STEPS[name]()
