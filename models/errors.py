class ModelError(Exception):
    """An expected failure, worded for the user."""


class ModelUnavailable(ModelError):
    """A model has not been downloaded, or cannot be loaded."""


class TooLarge(ModelError):
    """A picture or a recording is past a limit."""


class HubRefused(ModelError):
    """The hub answered, and will not serve a file."""


class Cancelled(Exception):
    """Work on a model was dropped, because it was told to stop or because chat needs the model."""
