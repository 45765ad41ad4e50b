class ModelError(Exception):
    """An expected failure, worded for the user."""


class ModelUnavailable(ModelError):
    """A model has not been downloaded, or cannot be loaded."""


class HubRefused(ModelError):
    """The hub answered, and will not serve a file."""


class Cancelled(Exception):
    """The engine dropped a job, because it was asked to or because chat needs the model."""
