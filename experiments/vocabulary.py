"""Teaches T5 the characters and tags that it would read as unknown, such as `<` and Ta2TS's `<row>`."""

import json
import unicodedata
from collections.abc import Sequence
from typing import Any

_TAGS = ("<row>", "</row>", "<sep>")
_WORD_START = "▁"


def extend_vocabulary(tokenizer: Any, model: Any, texts: Sequence[str]) -> list[str]:
    """Changes both in place, and returns what was added.

    They become pieces of the tokenizer's own model. As "added tokens" they would split a word, and `<5` would come
    back as `< 5`.
    """
    from tokenizers import Tokenizer

    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is None or (state := json.loads(backend.to_str()))["model"]["type"] != "Unigram":
        return []  # such as ByT5's, which reads any bytes
    known = backend.get_vocab()
    normalised = backend.normalizer.normalize_str if backend.normalizer else str
    characters = {each for text in texts for each in normalised(text) if not each.isspace()}
    tags = [_WORD_START + tag for tag in _TAGS if any(tag in text for text in texts)]
    pieces = [piece for piece in [*tags, *sorted(characters)] if piece not in known]
    if not pieces:
        return []
    spellings = [_known_spelling(piece, tokenizer) for piece in pieces]
    vocabulary, special = state["model"]["vocab"], set(tokenizer.all_special_tokens)
    for entry in vocabulary:
        if entry[0] in special:  # now that `<` is known, a `</s>` in a cell can be spelt out as the text that it is
            entry[1] = -1000.0
    # Tokens that were added on top of the pieces keep their numbers.
    vocabulary += [[backend.id_to_token(index), 0.0] for index in range(len(vocabulary), len(tokenizer))]
    first = len(vocabulary)
    vocabulary += [[piece, 0.0] for piece in pieces]
    backend.model = Tokenizer.from_str(json.dumps(state)).model
    _start_embeddings(model, first, spellings)
    return [piece.removeprefix(_WORD_START) for piece in pieces]


def _known_spelling(piece: str, tokenizer: Any) -> list[int]:
    words = unicodedata.name(piece, "symbol").lower() if len(piece) == 1 else piece.removeprefix(_WORD_START)
    return list(tokenizer(words, add_special_tokens=False)["input_ids"])


def _start_embeddings(model: Any, first: int, spellings: list[list[int]]) -> None:
    """Each starts as the mean of its name's tokens. T5's spare rows are too alike for fine-tuning to tell apart."""
    if first + len(spellings) > model.get_input_embeddings().num_embeddings:
        _resize(model, first + len(spellings))
    for weights in (model.get_input_embeddings().weight.data, model.get_output_embeddings().weight.data):
        for index, spelling in enumerate(spellings, first):
            weights[index] = weights[spelling].mean(dim=0)


def _resize(model: Any, size: int) -> None:
    """Flan-T5 has output weights of its own, which transformers would replace with those of the input."""
    import torch

    output = model.get_output_embeddings().weight
    is_its_own = output.data_ptr() != model.get_input_embeddings().weight.data_ptr()
    rows = output.data.clone()
    model.resize_token_embeddings(size, mean_resizing=False)
    if is_its_own:
        padded = torch.nn.functional.pad(rows, (0, 0, 0, size - len(rows)))
        model.get_output_embeddings().weight = torch.nn.Parameter(padded)
