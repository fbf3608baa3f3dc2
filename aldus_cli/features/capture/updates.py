"""News of earlier work, such as "I sent the contract": which open commitment it means, and what it does to it."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from aldus_cli.features.commitments import deferrals, kinds, work
from aldus_cli.model import records as r
from aldus_cli.model.records import Commitment, CommitmentKind, Status
from aldus_cli.model.times import When, day_of
from aldus_cli.store import records
from aldus_cli.store.changes import Changes
from aldus_cli.store.criteria import Holding, Not
from aldus_cli.store.workspace import Workspace
from aldus_cli.text import sameness
from aldus_cli.text.reading import Update
from aldus_cli.text.sameness import Fit, gist, probe, term, terms
from aldus_cli.text.words import words

# Words that say nothing of which commitment is meant: "the dentist appointment", "finished doing".
_VAGUE = terms("doing appointment task thing job 任务 事")
_OBTAINING = ("", "buy", "order", "book", "collect", "find", "rent", "hir", "borrow")
_ATTENDING = ("", "meet", "see", "attend", "visit")

_VERBS = {"done": "completed", "cancel": "cancelled", "move": "moved", "free": "unblocked"}


def meant_by(ws: Workspace, update: Update) -> tuple[list[r.Commitment], bool]:
    """The commitments that fit, and whether the fit is close enough to act on one without asking."""
    if update.verb:
        found, is_clear = _told_of(ws, update)
        if not found and _calls_off(update):
            return meant_by(ws, Update("cancel", f"{update.subject} {update.by}", of="event"))
    elif update.of == "event":
        found, is_clear = _called_off(ws, update)
    else:
        found, is_clear = _named(ws, update)
    return found, is_clear and not update.doubtful and not any(_is_another_day(update, one) for one in found)


def outcome(update: Update, commitment: r.Commitment) -> str:
    """ "Cancelled the gym" completes "cancel the gym". What arrives completes a wait, but only frees other work."""
    if update.action == "cancel" and update.of != "thing" and commitment.title.lower().startswith("cancel "):
        return "cancel" if "cancel" in update.subject.lower() else "done"
    if not update.verb or sameness.of_work(update, commitment.title):
        return update.action
    if _calls_off(update):
        return "cancel"
    return "free" if commitment.waiting_on and not kinds.is_theirs(commitment) else "done"


def _calls_off(update: Update) -> bool:
    return update.verb == "cancel" or (update.verb == "call" and sameness.of_news(update).particle == "off")


def _open_holding(ws: Workspace, letters: str) -> list[r.Commitment]:
    return records.open_commitments(ws, text=Holding([letters]))


def _letters(text: str, needed: frozenset[str]) -> str:
    """Any title that fits has each of the needed words, so one of them narrows the search."""
    return probe(" ".join(["buy", *(word.text for word in words(text) if term(word) in needed)]))


def _told_of(ws: Workspace, update: Update) -> tuple[list[r.Commitment], bool]:
    core = sameness.of_news(update).core
    found = _open_holding(ws, _letters(update.subject, core)) if core and not update.by else []
    if sameness.may_end_a_wait(update):
        # Whom one waits on need not be in the title, but what has come must be.
        things = [_letters(update.subject, frozenset([thing])) for thing in sameness.of_news(update).things]
        things += [probe(update.by)] if things and update.by else []
        waited_on = records.find(ws, Commitment, closed_at=None, waiting_on=Not(None), text=Holding(*zip(things)))
        # Or its title says that it is a wait.
        signed = records.open_commitments(ws, text=Holding(*zip(things), and_any=sameness.WAIT_SIGNS))
        found += sorted([*waited_on, *signed], key=lambda one: one.id or 0)
    candidates = {one.id: one for one in found}.values()
    fits = [(_fit(ws, update, one), one) for one in candidates]
    best = max((fit for fit, _ in fits), default=Fit.NONE)
    return [one for fit, one in fits if best and fit == best], best == Fit.SURE


def _fit(ws: Workspace, update: Update, commitment: r.Commitment) -> Fit:
    fit, title = sameness.of_work(update, commitment.title), commitment.title
    if sameness.may_end_a_wait(update) and (commitment.waiting_on or sameness.is_a_wait(title)):
        fit = max(fit, sameness.of_wait(update, title, commitment.waiting_on or ""))
    # "Had lunch with Theo" is not news of the lunch that is booked for next week.
    start = commitment.window_start
    is_ahead = start is not None and day_of(start) > ws.now().date()
    is_booked = commitment.fixed_at or commitment.rule or sameness.of_title(title, sameness.of_news(update)).verb == ""
    return min(fit, Fit.UNSURE) if is_ahead and is_booked and not commitment.waiting_on else fit


def _called_off(ws: Workspace, update: Update) -> tuple[list[r.Commitment], bool]:
    """ "The heating is off" calls nothing off, and "lunch is off" need not cancel "book a table for lunch"."""
    news = sameness.phrase(words(update.subject))
    if not news.things:
        return [], False
    events, related = [], []
    for one in _open_holding(ws, _letters(update.subject, news.things)):
        work = sameness.of_title(one.title, news)
        if not news.things <= work.things:
            continue
        is_event = work.verb in _ATTENDING and (work.is_event or one.window_start is not None)
        if is_event and work.heads <= news.things:
            events.append(one)
        elif any("gathering" in word.entry.classes for word in words(update.subject)):
            related.append(one)
    return (events, True) if events else (related, False)


def _named(ws: Workspace, update: Update) -> tuple[list[r.Commitment], bool]:
    said = gist(update.subject)
    wanted = said.all - _VAGUE
    if not wanted - set(said.verbs if update.retold or len(said.all) > 1 else ()):
        return [], False
    candidates = _open_holding(ws, probe(update.subject) if wanted == said.all else "")
    found = [c for c in candidates if wanted <= gist(c.title).all]
    whole = [c for c in found if set(gist(c.title).things) - _VAGUE <= wanted]
    if update.retold:
        return [c for c in whole if gist(c.title).verbs == said.verbs], True
    if update.action == "done":
        # "Finished the milk" is the opposite of having bought it.
        found = [c for c in found if gist(c.title).verbs != ("buy",) or "buy" in wanted]
    if len(found) != 1:
        return found, True
    title = found[0].title
    if update.of == "thing" and sameness.of_title(title, sameness.phrase(words(update.subject))).verb not in _OBTAINING:
        return found, False  # tickets that are no longer needed may still have to be sold
    things = set(gist(title).things) - _VAGUE
    # "Finished the report" need not mean "ask Dana about the report", though "move the report" can mean nothing else.
    only_about = any(sign in title.lower() for sign in (" about ", " re ", " whether ", " if ", "关于"))
    is_most = not only_about and len(things & wanted) * 3 >= len(things)
    is_one_of_several = update.of == "thing" and (" and " in title or "," in title)
    return found, update.action == "move" or bool(whole) or (is_most and not is_one_of_several)


def _is_another_day(update: Update, commitment: r.Commitment) -> bool:
    """ "Standup is off on Friday" leaves tomorrow's."""
    named = update.timing.window_start if update.action == "cancel" and update.timing else None
    its = commitment.window_start or commitment.deadline
    if named is None or its is None or update.timing is None:
        return False
    return not day_of(named) <= day_of(its) <= day_of(update.timing.window_end or named)


def verb(commitment: Commitment, update: Update) -> str:
    return _VERBS[outcome(update, commitment)]


def apply_update(ws: Workspace, changes: Changes | None, commitment: Commitment, update: Update) -> Commitment:
    """The commitment as the update leaves it. With no `changes`, nothing is written."""
    if update.action == "move":
        start, end, target = _destination(ws, commitment, update)
        if changes:
            return deferrals.move(ws, changes, commitment, start, end, target)
        dates: dict[str, Any] = deferrals.moved(ws, commitment, start, end, target)
        return replace(commitment, **dates)
    if outcome(update, commitment) == "free":
        if changes:
            records.update(changes, commitment, kind=CommitmentKind.TASK, waiting_on=None, follow_up=None)
        return replace(commitment, kind=CommitmentKind.TASK, waiting_on=None, follow_up=None)
    status = Status(verb(commitment, update))
    if changes is None:
        return replace(commitment, status=status)
    # "Yoga is cancelled" is said of this week's, not of the series.
    work.close(ws, changes, commitment, status, go_on=True)
    return records.fresh(ws, [commitment])[0]


def _destination(
    ws: Workspace, commitment: Commitment, update: Update
) -> tuple[When, When | None, deferrals.Target | None]:
    if update.timing and (start := update.timing.window_start):
        span = (start, update.timing.window_end)
        return *(deferrals.on_its_day(ws, commitment, *span) if update.keeps_day else span), None
    shift, today = timedelta(days=update.days), ws.now().date()
    if commitment.window_start:
        return commitment.window_start + shift, commitment.window_end and commitment.window_end + shift, None
    day = (commitment.deadline or today) + shift
    return day, day, "deadline" if commitment.deadline else None
