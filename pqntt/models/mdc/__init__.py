"""The radix-2 and radix-2^2 multi-path delay commutator (MDC) pipelines of kundi2022, Section V."""

from pqntt.models.mdc._model import R2MdcModel, R22MdcModel

__all__ = ["R2MdcModel", "R22MdcModel"]
