"""Every failure that tabletruth expects. Each message is one line that names the cause and the cure."""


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


class OutputError(TabletruthError):
    """The result cannot be written where it was asked for."""


def first_line(error: BaseException) -> str:
    """A library's message, cut to fit inside one of ours."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
