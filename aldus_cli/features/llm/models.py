"""Language models: turning them on, their limits, and what they have done."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from aldus_cli.features.capture.receipt import Receipt
from aldus_cli.features.gate.trust import only_the_user
from aldus_cli.features.llm import calls, policy, queue
from aldus_cli.features.llm.calls import Outcome
from aldus_cli.features.llm.policy import LIMITS, OFFLINE, Limits, Route
from aldus_cli.features.llm.queue import Backlog, Enriched
from aldus_cli.features.search.reply import Reply
from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.records import Actor
from aldus_cli.model.results import Result
from aldus_cli.model.text import checked, excerpt
from aldus_cli.store import enrichment, llm
from aldus_cli.store.llm import WithheldMemory
from aldus_cli.store.workspace import Feature

if TYPE_CHECKING:
    from aldus_cli.features.llm.connection_check import Check
    from aldus_cli.features.llm.redaction import Redaction

_IS_OFF = "No model is on. Choose one: aldus model use anthropic, or openai"


@dataclass(frozen=True)
class ModelStatus(Result):
    provider: str
    main: Route | None
    private: Route | None
    limits: Limits
    shows_memories: bool
    spent_today: int
    backlog: tuple[Backlog, ...]
    key_advice: tuple[str, ...] = ()


class Models(Feature):
    """What calls a model or masks a text is imported on first use, since pydantic and the masker load slowly."""

    def status(self) -> ModelStatus:
        ws, rules = self._ws, policy.load(self._ws.vault)
        if rules.is_on:
            enrichment.add_new(ws.vault)
        name, spent = rules.main.provider if rules.main else OFFLINE, calls.spent_today(ws)
        advice = tuple(filter(None, map(self._key_advice, (rules.main, rules.private))))
        return ModelStatus(
            name, rules.main, rules.private, rules.limits, rules.shows_memories, spent, queue.backlog(ws), advice
        )

    def use(
        self,
        provider: str,
        *,
        model: str | None = None,
        strong_model: str | None = None,
        base_url: str | None = None,
        local: bool = False,
        for_private: bool = False,
        key_env: str | None = None,
    ) -> ModelStatus:
        """With `for_private` it is a second, local model, for private text alone. "offline" without it ends both."""
        only_the_user(self._ws, "choose a model")
        provider, vault = provider.strip().lower(), self._ws.vault
        if provider == OFFLINE and (model or strong_model or base_url or local or key_env):
            raise InvalidInput("offline takes no model and no address.")
        if for_private and not local and provider != OFFLINE:
            raise InvalidInput("Private text goes only to a local model. If this one is, say so with --local.")
        route = (
            None
            if provider == OFFLINE
            else policy.route_of(provider, model, strong_model, base_url, local=local, key_env=key_env)
        )
        with vault.transaction():
            before = policy.load(vault)
            for name in ["private"] if for_private else ["main"] if route else ["main", "private"]:
                policy.put(vault, name, route)
            policy.forget_refused(vault)
            after = policy.load(vault)
            if not before.is_on or before.place(private=False) != after.place(private=False):
                enrichment.restart(vault)
            elif before.place(private=True) != after.place(private=True):
                enrichment.restart_private(vault)
        return self.status()

    def set_limit(self, name: str, value: int | None) -> ModelStatus:
        """None goes back to the default."""
        only_the_user(self._ws, "change a model's limits")
        if name not in LIMITS:
            raise InvalidInput(f"“{excerpt(name)}” is not a limit. Choose from: {', '.join(LIMITS)}.")
        if value is not None and not LIMITS[name][0] <= value <= LIMITS[name][1]:
            raise InvalidInput(f"{name} is a whole number from {LIMITS[name][0]:,} to {LIMITS[name][1]:,}.")
        with self._ws.vault.transaction():
            was_shut = policy.load(self._ws.vault).place(private=False) is None
            policy.put(self._ws.vault, name, value)
            if was_shut and policy.load(self._ws.vault).place(private=False):
                enrichment.restart(self._ws.vault)
            enrichment.wake(self._ws.vault, Outcome.OVER_BUDGET)
        return self.status()

    def set_key(self, provider: str, key: str | None) -> None:
        """Keep the API key of a provider, or of the endpoint at an address, in the keychain. None removes it."""
        policy.keep(self._ws.settings, provider, key, self._ws.prompts)

    def _key_advice(self, route: Route | None) -> str | None:
        """For someone who has a provider's usual key, and may expect another endpoint to be given it."""
        if route is None or policy.source(route).variable:
            return None
        settings, usual = self._ws.settings, replace(route, base_url=policy.BASE_URLS[route.provider])
        prompts = self._ws.prompts
        is_keyless = not policy.find(settings, route, prompts) and policy.find(settings, usual, prompts)
        return f"{route.base_url} is sent no key. {policy.how_to_give(route)}" if is_keyless else None

    def check(self) -> list[Check]:
        """A real call to each model in use, with fixed and harmless text."""
        from aldus_cli.features.llm.connection_check import check_models

        self._need_one()
        return check_models(self._ws)

    def usage(self, days: int = 30, *, latest: int = 20) -> calls.Usage:
        return calls.usage(self._ws, policy.load(self._ws.vault).limits, days, latest)

    def withheld(self) -> list[WithheldMemory]:
        """Memories that a model proposed and the checks kept out, newest first."""
        return llm.withheld(self._ws)

    def enrich(
        self, *, earlier: bool = False, retry: bool = False, progress: Callable[[int], object] = lambda _: None
    ) -> Enriched:
        """`earlier` takes in what was typed before the model was on, and `retry` what failed or waits for a retry."""
        from aldus_cli.features.llm.enrichment import Worker

        self._need_one()
        if earlier:
            enrichment.add_earlier(self._ws.vault)
        if retry:
            enrichment.retry(self._ws.vault)
        return Worker(self._ws).run(progress)

    def preview(self, text: str) -> Receipt:
        """What the model's reading of a text would file. Nothing is kept but the call's entry in the log."""
        from aldus_cli.features.llm.enrichment import preview

        self._need_one()
        return preview(replace(self._ws, actor=Actor.MODEL), checked(text))

    def ask(self, question: str, *, private: bool = False, offline: bool = False) -> Reply:
        rules = policy.load(self._ws.vault)
        if offline or rules.route(private=private) is None:
            from aldus_cli.features.answers.answer import offline as answer

            return answer(self._ws, checked(question, "The question"))
        from aldus_cli.features.llm import model_answer

        return model_answer.ask_model(self._ws, checked(question, "The question"), private=private)

    def redact(self, text: str, level: int | None = None) -> Redaction:
        from aldus_cli.features.llm.redaction import redact

        if level is not None and not 0 <= level <= policy.NEVER_LEAVES:
            raise InvalidInput(f"The level is from 0 to {policy.NEVER_LEAVES}.")
        vault = self._ws.vault
        return redact(vault, checked(text), policy.load(vault).limits.level if level is None else level)

    def _need_one(self) -> None:
        if not policy.load(self._ws.vault).is_on:
            raise Refused(_IS_OFF)
