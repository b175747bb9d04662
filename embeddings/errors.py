"""The one error that users are meant to see."""

from functools import partial
from typing import Any

from embeddings.messages import Message


class InputError(ValueError):
    """Bad input. `str(error)` names the cause in English; `error.message.say("es")` in Spanish."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.message = Message(key, **values)
        super().__init__(self.message.say())

    def __reduce__(self) -> tuple[Any, ...]:
        # Errors cross process boundaries: scikit-learn's workers, ZeroGPU's fork.
        return partial(type(self), self.key, **self.message.values), ()
