"""Counts what goes into and comes out of each step, and says it in words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from tabletruth.builders.keys import Keys
from tabletruth.cleaning.noise.settings import NoiseSettings
from tabletruth.core.record import Record, Reject
from tabletruth.core.text import counted


class Funnel:
    def __init__(self, set_aside: Callable[[Reject], None]) -> None:
        self.set_aside = set_aside
        self.steps: list[dict[str, Any]] = []
        self.examples: dict[tuple[str, str], tuple[str, str]] = {}  # by step and reason, the first's name and message

    def passed(
        self, step: str, items: Iterable[Record | Reject], figures: Callable[[], Mapping[str, Any]] = dict
    ) -> Iterator[Record]:
        """The records that go on. The step is noted, with its `figures`, once they all have."""
        reasons: Counter[str] = Counter()
        count = 0
        for item in items:
            if isinstance(item, Record):
                count += 1
                yield item
            else:
                reasons[item.reason] += 1
                name = item.record.id if item.record else item.place
                self.examples.setdefault((step, item.reason), (str(name), item.message))
                self.set_aside(item)
        self.note(step, count, reasons, **figures())

    def weighed(self, step: str, records: list[Keys]) -> list[Keys]:
        """Notes a step that worked on keys, and returns those that go on. Their rejects are written later."""
        reasons: Counter[str] = Counter()
        for record in records:
            if cause := record.set_aside:
                reasons[cause.reason] += 1
                self.examples.setdefault((step, cause.reason), (record.id, cause.message))
        self.note(step, len(records) - reasons.total(), reasons)
        return [record for record in records if not record.set_aside]

    def note(self, step: str, count: int, reasons: Counter[str] | None = None, **figures: Any) -> None:
        reasons = reasons or Counter()
        counts = {"in": count + reasons.total(), "out": count, "rejected": reasons.total()}
        self.steps.append({"step": step, **counts, "reasons": dict(reasons.most_common()), **figures})


def cleaning_note(figures: Mapping[str, Any]) -> str:
    kinds = (kind for kind in ("cut", "added", "overridden") if f"sentences_{kind}" in figures)
    repairs = (f", {figures[f'sentences_{kind}']:,} {kind}" for kind in kinds)
    return f"{figures['sentences_kept']:,} of {counted(figures['sentences'], 'sentence')} kept{''.join(repairs)}"


def noise_note(figures: Mapping[str, Any]) -> str:
    shares = f"{figures['share_achieved']:.0%}, of {figures['share_asked']:.0%} asked for"
    return f"{figures['noised']:,} of {figures['eligible']:,} summaries noised ({shares})"


def noise_shortfall(figures: Mapping[str, Any], settings: NoiseSettings) -> str:
    """Empty unless under half of the share was reached."""
    if 2 * figures["noised"] >= figures["chosen"]:
        return ""
    needs = f"{' and '.join(settings.kind)} noise found no place in the rest; lower the share, or add other kinds"
    return f"only {noise_note(figures)}: {needs}"


def step_notes(step: Mapping[str, Any]) -> list[str]:
    notes = [f"{step[key]:,} {key}" for key in ("changed", "written") if step.get(key)]
    if "sentences" in step:
        notes.append(cleaning_note(step))
    if "noised" in step:  # older builds noted no shares
        notes.append(noise_note(step) if "share_asked" in step else f"{step['noised']:,} noised")
    return notes


def summary_lines(manifest: Mapping[str, Any]) -> list[str]:
    """What a build did, for the terminal."""
    lines = []
    for step in manifest["steps"]:
        notes = [f"{count:,} {reason}" for reason, count in step["reasons"].items()]
        notes += step_notes(step)
        lines.append(f"{step['step']:<9}{step['in']:>8,} ->{step['out']:>8,}  {', '.join(notes)}".rstrip())
    for name, variant in manifest["variants"].items():
        lines.append(f"{name:<9}  " + ", ".join(f"{split} {count:,}" for split, count in variant["splits"].items()))
    hidden = manifest["hidden_evidence"]
    share = f"of {hidden['sentences']:,} sentences in {hidden['variant']} use words or numbers"
    if hidden["hidden_by_style"]:
        lines.append(f"{hidden['hidden_by_style']:,} {share} of the title, labels or context that `input` leaves out.")
    if hidden["inputs_over_limit"]:
        lines.append(
            f"{hidden['hidden_by_length']:,} {share} past token {manifest['recipe']['linearize']['max_tokens']:,} "
            f"of `input` ({counted(hidden['inputs_over_limit'], 'input')} longer than that; none was cut)."
        )
    return lines
