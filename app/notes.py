"""Says in words what each step did."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from tabletruth.cleaning.noise.settings import NoiseSettings
from tabletruth.core.record import Reject
from tabletruth.core.text import counted


def reasons_note(rejects: Iterable[Reject]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in Counter(each.reason for each in rejects).items())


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
