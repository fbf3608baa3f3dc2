"""What a receipt counts."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aldus_cli.features.capture.receipt import Receipt
    from aldus_cli.text.voice import Voice


def heading(receipt: Receipt, say: Voice) -> str:
    counts = [
        (len(receipt.commitments), "{n} commitment", "{n} commitments"),
        (len(receipt.thoughts), "{n} thought", "{n} thoughts"),
        (len(receipt.decisions), "{n} decision", "{n} decisions"),
        (len(receipt.memories), "{n} memory", "{n} memories"),
    ]
    what = say(", ").join(say.count(*count) for count in counts if count[0])
    return say("Would file {what}" if receipt.input_id is None else "Filed {what}", what=what)
