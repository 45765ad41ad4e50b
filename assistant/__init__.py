"""Dormouse's core. Front ends use only what `__init__.pyi` names: see docs/architecture.md."""

import lazy_loader

# Each name is imported at its first use, so that the app can draw before the rest has loaded.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
