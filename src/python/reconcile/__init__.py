"""Finds which phrases in an English text refer to the same thing."""

from . import _native
from ._document import Document, Edit, Entity, Mention, Quotation
from ._native import Error
from ._resolver import Resolver
from ._scoring import score, score_corpus

__version__ = _native.version()
__all__ = ["Document", "Edit", "Entity", "Error", "Mention", "Quotation", "Resolver", "score", "score_corpus"]
