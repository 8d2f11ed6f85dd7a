"""Every failure that tabletruth expects. Each message is one line that names the cause and the cure."""

from pathlib import Path


class TabletruthError(Exception):
    """Base class: the command line prints these without a traceback."""


class InputError(TabletruthError):
    """A file, folder or data set cannot be read."""


class RecordError(InputError):
    """One record cannot be read; the records around it can."""


class SettingsError(TabletruthError):
    """A recipe or an option is wrong."""


class ModelError(TabletruthError):
    """A model cannot be found, loaded or run."""


class ScrapeError(TabletruthError):
    """A target could not be fetched. `reason` is its code among the rejects."""

    reason = "failed"
    kept: Path | None = None  # the response, to be looked at


class RefusedError(ScrapeError):
    """The site does not want this client: a 403, a challenge page or a robots rule."""

    reason = "refused"


class GoneError(ScrapeError):
    """The site has no such target."""

    reason = "not_found"


class NotSavedError(ScrapeError):
    """An offline run needs a response that was never kept."""

    reason = "not_saved"


class ChangedError(ScrapeError):
    """A response lacks what its parser expects."""

    reason = "changed"


class OutputError(TabletruthError):
    """The result cannot be written where it was asked for."""


class WorkerError(TabletruthError):
    """Another process or machine could not do its part."""


def first_line(error: BaseException) -> str:
    """A library's message, cut to fit inside one of ours."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
