"""GPT-2's next sentence after each prompt, from the cache or from the model."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tabletruth.core.cache import ResultCache
from tabletruth.core.errors import ModelError
from tabletruth.core.models import Checkpoint
from tabletruth.core.sentences import split_sentences
from tabletruth.core.text import words

if TYPE_CHECKING:
    from tabletruth.cleaning.noise.decoder import Row

# Yields prompts, is sent the continuation of each, and returns when it has had enough.
Conversation = Generator[str, str, None]

MAX_PROMPT_TOKENS = 64
MAX_NEW_TOKENS = 56
COPIED_WORDS = 8
_STOP_RULES_VERSION = 1  # part of the cache's key: raise it when `_is_done` changes
_SLOTS = {"cpu": 128, "mps": 256, "cuda": 1024}
_PLAIN_GPT2 = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
}


class Continuations:
    def __init__(
        self, checkpoint: Checkpoint, batch_size: int | None = None, temperature: float = 0, seed: int = 0
    ) -> None:
        config = checkpoint.config
        if "model_type" not in config or any(config.get(key, value) != value for key, value in _PLAIN_GPT2.items()):
            raise ModelError(f"model '{checkpoint.settings.model}' is not a GPT-2; try openai-community/gpt2")
        self._checkpoint = checkpoint
        self._sampling = (temperature, seed) if temperature else ()
        self._slots = batch_size or _SLOTS[checkpoint.device_kind]
        limits = (MAX_PROMPT_TOKENS, MAX_NEW_TOKENS, COPIED_WORDS, _STOP_RULES_VERSION)
        self._cache = ResultCache("gpt2", checkpoint.signature, limits, *self._sampling)

    def answer(self, conversations: Iterable[Conversation]) -> Iterator[None]:
        """Runs all conversations side by side, and yields as each one ends."""
        asking: dict[str, list[Conversation]] = {}
        new_prompts: list[str] = []

        def resume(conversation: Conversation, reply: str | None) -> Iterator[None]:
            try:
                prompt = next(conversation) if reply is None else conversation.send(reply)
                while (cached := self._cache.get(prompt)) is not None:
                    prompt = conversation.send(cached)
            except StopIteration:
                yield
                return
            if prompt not in asking:
                new_prompts.append(prompt)
            asking.setdefault(prompt, []).append(conversation)

        for conversation in conversations:
            yield from resume(conversation, None)
        if not new_prompts:
            return

        from tabletruth.cleaning.noise.decoder import Decoder

        # Rows of a like length share a step, since attention is padded to the longest.
        waiting = deque(sorted(self._rows(new_prompts), key=lambda row: -row.prompt_length))
        max_length = MAX_PROMPT_TOKENS + MAX_NEW_TOKENS
        decoder = Decoder(self._model, self._slots, max_length, *self._sampling)
        for finished in decoder.run(waiting, self._is_done):
            results = {row.prompt: self._text(row) for row in finished}
            self._cache.save(results)
            new_prompts.clear()
            for prompt, text in results.items():
                for conversation in asking.pop(prompt):
                    yield from resume(conversation, text)
            waiting.extendleft(self._rows(new_prompts))

    @cached_property
    def _model(self) -> Any:
        from transformers import AutoModelForCausalLM

        return self._checkpoint.load(AutoModelForCausalLM)

    def _rows(self, prompts: list[str]) -> "list[Row]":
        from tabletruth.cleaning.noise.decoder import Row

        encoded = self._checkpoint.tokenizer(prompts, verbose=False)["input_ids"] if prompts else []
        ends = [tokens[-MAX_PROMPT_TOKENS:] for tokens in encoded]
        return [Row(prompt, tokens, len(tokens)) for prompt, tokens in zip(prompts, ends, strict=True)]

    def _text(self, row: "Row") -> str:
        """What the row has generated, with the end of the text as a line break."""
        tokenizer = self._checkpoint.tokenizer
        text: str = tokenizer.backend_tokenizer.decode(row.generated, skip_special_tokens=True)
        return f"{text}\n" if row.tokens[-1] == tokenizer.eos_token_id else text

    def _is_done(self, row: "Row") -> bool:
        """Done one token past a sentence's end, which alone shows that `rose 2.` was none; or once it is of no use."""
        if len(row.generated) >= MAX_NEW_TOKENS or row.tokens[-1] == self._checkpoint.tokenizer.eos_token_id:
            return True
        text = self._text(row).lstrip()
        if "\n" in text or len(split_sentences(text)) > 1:
            return True
        said = words(text)
        latest = " ".join(said[-COPIED_WORDS:])
        earlier = " ".join([*words(row.prompt), *said[:-1]])
        return len(said) >= COPIED_WORDS and f" {latest} " in f" {earlier} "


def whole_sentence(continuation: str) -> str | None:
    """The continuation's first sentence, if it was seen to end."""
    line, line_break, _ = continuation.lstrip().partition("\n")
    spans = split_sentences(line)
    return line[slice(*spans[0])] if len(spans) > 1 or (spans and line_break) else None
