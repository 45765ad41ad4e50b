"""The models that a running assistant has loaded."""
