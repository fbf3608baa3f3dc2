"""The arguments that several tools take."""

from typing import Annotated, Literal

from pydantic import Field

Id = Annotated[int, Field(description="A record's id.", ge=1, lt=2**62)]
Limit = Annotated[int, Field(ge=1, le=200)]
Offset = Annotated[int, Field(ge=0)]
Reason = Annotated[str, Field(description="Why, in a sentence. The user reads it.")]
Version = Annotated[int, Field(description="The memory's version as you read it. A stale one is refused.")]
Type = Literal["commitment", "thought", "decision", "memory"]
