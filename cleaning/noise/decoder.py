"""GPT-2 decoding for many prompts, with no prompt padded to the length of another.

`generate` pads every prompt to the longest, copies the whole KV cache at each step and carries finished rows to the
end. Here each row has a slot in one cache, leaves when it is done, and a waiting prompt takes its place.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

import torch
from torch.nn.functional import pad, scaled_dot_product_attention
from transformers.pytorch_utils import Conv1D

from tabletruth.core.errors import ModelError
from tabletruth.core.hashing import fraction
from tabletruth.core.models import is_out_of_memory, overflow_error

# Float32 logits move by about 1e-4 with the shape of the batch. A closer call than this is made again alone.
_NEAR_TIE = 1e-3
_SAMPLED_FROM = 50  # the likeliest tokens


@dataclass(slots=True)
class Row:
    prompt: str
    tokens: list[int]
    prompt_length: int

    @property
    def generated(self) -> list[int]:
        return self.tokens[self.prompt_length :]


class Decoder:
    def __init__(self, model: Any, slots: int, max_length: int, temperature: float = 0, seed: int = 0) -> None:
        """Greedy, unless there is a temperature."""
        self._temperature, self._seed = temperature, seed
        self._model = model
        self._slots = slots
        self._max_length = max_length
        self._cache: torch.Tensor | None = None
        for layer in model.transformer.h.modules():
            if isinstance(layer, Conv1D):  # the same numbers, stored as `_project` reads them fastest
                layer.weight.data = layer.weight.T.contiguous().T

    def run(self, waiting: deque[Row], is_done: Callable[[Row], bool]) -> Iterator[list[Row]]:
        """Yields the rows that finish at each step. The caller may add to `waiting` in between."""
        running: list[Row] = []
        self._slots = min(self._slots, len(waiting))
        while running or waiting:
            room = min(self._slots - len(running), len(waiting), max(self._slots // 8, 1))
            joining = [waiting.popleft() for _ in range(room)]
            try:
                tokens = self._next_tokens(running, joining)
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
                if self._slots == 1:
                    raise ModelError(f"{self._model.device} has too little memory for even one prompt") from error
                # The rows lose their slots but keep their tokens, which are read again as a prompt is.
                waiting.extendleft(reversed(running + joining))
                running, self._cache, self._slots = [], None, self._slots // 2
                continue
            running += joining
            for row, token in zip(running, tokens, strict=True):
                row.tokens.append(token)
            if finished := self._release(running, is_done):
                yield finished

    @torch.inference_mode()
    def _release(self, running: list[Row], is_done: Callable[[Row], bool]) -> list[Row]:
        """Takes out the finished rows; the last row moves into each hole, so that the slots in use stay together."""
        assert self._cache is not None
        finished = []
        for slot in reversed(range(len(running))):
            if is_done(running[slot]):
                finished.append(running[slot])
                last = running.pop()
                if slot < len(running):
                    running[slot] = last
                    used = slice(len(last.tokens))
                    self._cache[:, :, slot, :, used] = self._cache[:, :, len(running), :, used]
        return finished

    @torch.inference_mode()
    def _next_tokens(self, running: list[Row], joining: list[Row]) -> list[int]:
        logits = self._logits(running, joining)
        best = logits.amax(dim=0)
        if not best.isfinite().all():
            raise overflow_error(logits.dtype)
        rows = running + joining
        if self._temperature:
            top = logits.topk(_SAMPLED_FROM, dim=0)
            return list(map(self._sampled, rows, top.values.T.tolist(), top.indices.T.tolist()))
        candidates: list[list[int]] = [[] for _ in rows]
        for token, index in (logits >= best - _NEAR_TIE).nonzero().tolist():
            candidates[index].append(token)
        exact = logits.dtype == torch.float32
        return [
            self._alone(row) if exact and len(tokens) > 1 else tokens[0]
            for row, tokens in zip(rows, candidates, strict=True)
        ]

    def _sampled(self, row: Row, logits: list[float], tokens: list[int]) -> int:
        """Each row has its own seeded draws, so the batch does not decide them."""
        weights = [math.exp((logit - logits[0]) / self._temperature) for logit in logits]
        return Random(fraction(self._seed, row.prompt, len(row.tokens))).choices(tokens, weights)[0]

    def _alone(self, row: Row) -> int:
        tokens = torch.tensor([row.tokens], device=self._model.device)
        return int(self._model(tokens, use_cache=False, logits_to_keep=1).logits.argmax())

    def _logits(self, running: list[Row], joining: list[Row]) -> torch.Tensor:
        """One pass over the newest token of each running row and every token of each joining one; a column a row."""
        network, config, device = self._model.transformer, self._model.config, self._model.device
        heads, head_size = config.n_head, config.n_embd // config.n_head
        if self._cache is None:
            shape = (config.n_layer, 2, self._slots, heads, self._max_length, head_size)
            self._cache = torch.zeros(shape, dtype=self._model.dtype, device=device)

        places = [(row.tokens[-1], slot, len(row.tokens) - 1) for slot, row in enumerate(running)]
        last_places = list(range(len(running)))
        for slot, row in enumerate(joining, start=len(running)):
            places += [(token, slot, position) for position, token in enumerate(row.tokens)]
            last_places.append(len(places) - 1)
        tokens, slots, positions = torch.tensor(places, device=device).T
        old, new = slice(len(running)), slice(len(running), len(running) + len(joining))
        old_length = max((len(row.tokens) for row in running), default=0)
        new_length = max((len(row.tokens) for row in joining), default=0)
        visible = (torch.arange(old_length, device=device) <= positions[old, None])[:, None, None]
        joined = (slots[len(running) :] - len(running), slice(None), positions[len(running) :])

        hidden = network.wte(tokens) + network.wpe(positions)
        for block, (keys, values) in zip(network.h, self._cache, strict=True):
            projected = _project(block.attn.c_attn, block.ln_1(hidden)).contiguous()
            query, key, value = projected.view(-1, 3, heads, head_size).unbind(1)
            keys[slots, :, positions], values[slots, :, positions] = key, value
            attended = []
            if running:
                seen = keys[old, :, :old_length], values[old, :, :old_length]
                attended.append(scaled_dot_product_attention(query[old, :, None], *seen, attn_mask=visible)[:, :, 0])
            if joining:
                padded = query.new_zeros(len(joining), heads, new_length, head_size)
                padded[joined] = query[len(running) :]
                seen = keys[new, :, :new_length], values[new, :, :new_length]
                attended.append(scaled_dot_product_attention(padded, *seen, is_causal=True)[joined])
            context = torch.cat(attended).flatten(1)
            if block is network.h[-1]:  # past here a prompt's earlier tokens no longer matter
                hidden, context = hidden[last_places], context[last_places]
            hidden += _project(block.attn.c_proj, context)
            hidden += _project(block.mlp.c_proj, _gelu(_project(block.mlp.c_fc, block.ln_2(hidden))))
        return torch.mm(self._model.lm_head.weight, _columns(network.ln_f(hidden)))[:, : len(hidden)]


def _project(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
    return torch.addmm(layer.bias[:, None], layer.weight.T, _columns(inputs)).T[: len(inputs)]


def _columns(rows: torch.Tensor) -> torch.Tensor:
    """A CPU multiplies a small batch a third faster with the weights on the left and a multiple of 8 columns."""
    spare = -len(rows) % 8 if len(rows) > 4 else 0
    return pad(rows.T, (0, spare)) if spare else rows.T


def _gelu(values: torch.Tensor) -> torch.Tensor:
    """GPT-2's tanh approximation, written with a sigmoid, which is twice as fast."""
    return (values * values).mul_(0.044715).add_(1).mul_(values).mul_(math.sqrt(8 / math.pi)).sigmoid_().mul_(values)
