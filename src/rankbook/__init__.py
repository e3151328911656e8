"""Tournaments, ratings, ladders and certificates for Go and chess, with a reason for every number.

The names in `__all__` are the public interface. Every submodule is private, and may change in any release.
"""

from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = ["Refusal", "certify", "load_rulebook", "pair", "rate", "read"]

if TYPE_CHECKING:
    from rankbook._api import certify, load_rulebook, pair, rate, read
    from rankbook.model.reasons import Refusal
else:

    def __getattr__(name: str) -> object:
        """Imports on use, so that the command line does not pay for what it does not run."""
        if name not in __all__:
            raise AttributeError(f"module 'rankbook' has no attribute {name!r}")
        from rankbook import _api

        return getattr(_api, name)
