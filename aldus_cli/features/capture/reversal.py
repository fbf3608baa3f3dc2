"""The earlier decision that a new one seems to take back. Whether it does is the user's to say."""

import re

from aldus_cli.features.records import store
from aldus_cli.model.records import Decision, DecisionState
from aldus_cli.store.criteria import Not
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.similarity import gist, topics

_TURNS = re.compile(
    r"\b(?:instead|rather than|after all|no longer|any ?more|changed? (?:my|our) minds?|change of plan|second thoughts?"
    r"|switch\w*|revers\w+|revert\w*|back to|scrap\w*|drop\w*|not going to|won['’]t)\b|改[为用成回]|不再|换成|放弃",
    re.IGNORECASE,
)
_OF_ANY_DECISION = {"decision", "going", "use", "using", "决定"}
_LEAST_SHARED = 2


def taken_back_by(ws: Workspace, new: Decision) -> Decision | None:
    if not _TURNS.search(new.text):
        return None
    own = topics(new.text).keys() - _OF_ANY_DECISION
    active = store.find(ws, Decision, state=DecisionState.ACTIVE, id=Not(new.id))
    earlier = (old for old in reversed(active) if old.input_id != new.input_id)
    shared = [(len(own & {*topics(old.text), *gist(old.text).verbs}), old) for old in earlier]
    count, likeliest = max(shared, key=lambda pair: pair[0], default=(0, None))
    return likeliest if count >= _LEAST_SHARED else None
