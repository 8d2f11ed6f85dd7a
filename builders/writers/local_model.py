"""A transformers model on this machine: one for chat, or an encoder-decoder such as flan-t5."""

from collections.abc import Iterator, Sequence
from typing import Any

from tabletruth.builders.writers.prompt import Messages, Reply, token_limit
from tabletruth.builders.writers.settings import DescribeSettings
from tabletruth.core.batching import Batcher
from tabletruth.core.hashing import fraction
from tabletruth.core.models import Checkpoint

_BATCH_TOKENS = {"cpu": 6_000, "mps": 12_000, "cuda": 48_000}
_LONGEST_PROMPT = 8192


class LocalModel:
    def __init__(self, settings: DescribeSettings) -> None:
        self._settings, self._checkpoint = settings, Checkpoint(settings)
        self.signature = self._checkpoint.signature
        self._has_encoder = bool(self._checkpoint.config.get("is_encoder_decoder"))
        self._new_tokens = token_limit(settings.max_words)

    def replies(self, prompts: Sequence[Messages]) -> Iterator[tuple[int, Reply]]:
        encoded = {index: self._fitted(prompt) for index, prompt in enumerate(prompts)}
        yield from ((index, Reply(problem="it is too long")) for index, tokens in encoded.items() if not tokens)
        lengths = {index: len(tokens) + self._new_tokens for index, tokens in encoded.items() if tokens}
        if not lengths:
            return
        from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

        model = self._checkpoint.load(AutoModelForSeq2SeqLM if self._has_encoder else AutoModelForCausalLM)
        batches = Batcher(_BATCH_TOKENS[self._checkpoint.device_kind], self._checkpoint.device, "prompt")
        for replies in batches(lengths, lambda batch: self._generated(model, [encoded[index] for index in batch])):
            yield from replies.items()

    def _fitted(self, prompt: Messages) -> list[int]:
        """The prompt with as many shots as fit; nothing if the table alone does not."""
        config = self._checkpoint.config
        window = config.get("max_position_embeddings") or config.get("n_positions") or _LONGEST_PROMPT
        # T5 has no hard limit, and still reads twice its training length well.
        limit = (
            2 * window if "t5" in config.get("model_type", "") else window - self._new_tokens * (not self._has_encoder)
        )
        for dropped in range(0, len(prompt) - 1, 2):
            if len(tokens := self._tokens([prompt[0], *prompt[1 + dropped :]])) <= min(limit, _LONGEST_PROMPT):
                return tokens
        return []

    def _tokens(self, prompt: Messages) -> list[int]:
        tokenizer = self._checkpoint.tokenizer
        if not tokenizer.chat_template:
            parts = (
                f"Description: {each['content']}" if each["role"] == "assistant" else each["content"] for each in prompt
            )
            return list(tokenizer("\n\n".join([*parts, "Description:"]), verbose=False)["input_ids"])
        # The template's own markers must be read as such, and the same text in a cell must not.
        markers = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
        plain = [each | {"content": _defused(each["content"], markers)} for each in prompt]
        text = tokenizer.apply_chat_template(plain, add_generation_prompt=True, tokenize=False)
        return list(tokenizer(text, add_special_tokens=False, split_special_tokens=False, verbose=False)["input_ids"])

    def _generated(self, model: Any, rows: list[list[int]]) -> list[Reply]:
        import torch

        tokenizer, width = self._checkpoint.tokenizer, max(map(len, rows))
        padding = tokenizer.eos_token_id if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        tokens = torch.tensor([[padding] * (width - len(row)) + row for row in rows], device=model.device)
        mask = torch.tensor([[0] * (width - len(row)) + [1] * len(row) for row in rows], device=model.device)
        heat = self._settings.temperature
        options = {"do_sample": True, "temperature": heat} if heat else {"do_sample": False}
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(int(fraction(self._settings.seed, rows) * 2**31))
            output = model.generate(
                input_ids=tokens, attention_mask=mask, max_new_tokens=self._new_tokens, pad_token_id=padding, **options
            )
        new = output[:, 1 if self._has_encoder else width :].tolist()
        ends = set(tokenizer.all_special_ids)
        return [Reply(tokenizer.decode(row, skip_special_tokens=True), row[-1] not in ends) for row in new]


def _defused(text: str, markers: list[str]) -> str:
    for marker in markers:
        text = text.replace(marker, f"{marker[0]} {marker[1:]}")
    return text
