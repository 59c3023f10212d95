"""A small table of word vectors, cut from the input layer of a pretrained sentence encoder."""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from sklearn.decomposition import PCA

from gistmap.core.errors import GistmapError

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
LICENCE = f"MIT. The word vectors and vocabulary derive from {SOURCE} (Apache-2.0)."


def word_vectors(size: int) -> tuple[list[str], np.ndarray]:
    """The vocabulary, and a half-precision row of `size` principal components for each entry."""
    try:
        vocabulary = Path(hf_hub_download(SOURCE, "vocab.txt")).read_text(encoding="utf-8").split("\n")[:-1]
        weights = hf_hub_download(SOURCE, "model.safetensors")
    except OSError as error:
        raise GistmapError(f"{SOURCE}: cannot download the word vectors. Connect to the internet once.") from error
    with safe_open(weights, framework="numpy") as file:
        table = file.get_tensor("embeddings.word_embeddings.weight")
    reduced = PCA(size, svd_solver="full").fit_transform(table)
    return vocabulary, (reduced / reduced.std()).astype(np.float16)
