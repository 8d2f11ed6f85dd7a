"""The report: one page that holds its own styles, script and data."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from tabletruth.builders.output.build import Build
from tabletruth.core.memory import rare_collections
from tabletruth.core.text import counted
from tabletruth.notes import step_notes
from tabletruth.reporting import statistics
from tabletruth.reporting.contents import Contents
from tabletruth.reporting.sampling import sampled


def page_text(build: Build) -> str:
    """The same build gives the same text: no time and no local path goes in."""
    style, script = _asset("report.css"), _asset("chart.js") + _asset("example.js") + _asset("browser.js")
    policy = (
        f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    )
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"grouped": "{:,}".format, "counted": counted, "notes": step_notes}
    environment.policies["json.dumps_kwargs"] = {"default": vars, "separators": (",", ":")}
    with rare_collections():
        template = environment.from_string(_asset("report.html"))
        return template.render(style=style, script=script, policy=policy, **_values(build)) + "\n"


def _values(build: Build) -> dict[str, Any]:
    manifest, contents = build.manifest, Contents(build)
    verdicts = contents.verdicts()
    splits = list(manifest["variants"][contents.fullest]["splits"])
    splits += {split: 0 for each in manifest["variants"].values() for split in each["splits"] if split not in splits}
    repeats = [statistics.repeats(contents, field) for field in ("input", "summary")]
    parts = [*manifest.get("earlier", []), manifest]
    return {
        "manifest": manifest,
        "parts": parts,
        "splits": splits,
        "fullest": contents.fullest,
        "total": len(contents.ids),
        "emptied": len(contents.emptied),
        "set_aside": sum((Counter(step["reasons"]) for part in parts for step in part["steps"]), Counter()),
        "domains": statistics.domain_sizes(contents, splits),
        "shapes": statistics.shapes(contents),
        "lengths": statistics.lengths(contents),
        "scores": statistics.scores(verdicts),
        "reasons": statistics.reasons(verdicts),
        "repeats": repeats,
        "examples": contents.examples(sampled(contents, verdicts, (key for each in repeats for key in each.examples))),
    }


def _asset(name: str) -> str:
    return (files("tabletruth.reporting") / "assets" / name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
