"""How the numba kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """It releases the interpreter lock, and is cached wherever numba can write."""

    def compile_(function: Function) -> Function:
        try:
            return cast(Function, njit(nogil=True, cache=True, **options)(function))
        except RuntimeError:  # the install and the home folder are both read-only, as in many containers
            return cast(Function, njit(nogil=True, **options)(function))

    return compile_
