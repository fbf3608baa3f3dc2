"""The one way to a model. It decides what may leave, masks it, keeps the account and checks what comes back."""

import json
import threading
from itertools import zip_longest
from typing import Any

from aldus_cli.features.llm import calls, policy
from aldus_cli.features.llm.calls import NoAnswer, Outcome
from aldus_cli.features.llm.policy import NEVER_LEAVES, OFFLINE, Route
from aldus_cli.features.llm.providers import Completion, Prompt, Provider
from aldus_cli.features.llm.redaction import masker_for
from aldus_cli.features.llm.request import Answer, F, Piece, Request, Sections, described, parsed
from aldus_cli.model.visibility import of_language_model
from aldus_cli.store import inputs
from aldus_cli.store.llm import Heading
from aldus_cli.store.workspace import Workspace
from aldus_cli.text.masking import Masker, holds_secret


def tokens_in(text: str) -> int:
    """On the high side for English, and about right for Chinese."""
    return len(text.encode(errors="replace")) // 3 + 1


class Gateway:
    """Under the policy as it is when the gateway is made. If that changes, no answer comes through."""

    def __init__(self, ws: Workspace) -> None:
        self._ws, self.policy = ws, policy.load(ws.vault)
        self._secret_inputs: dict[int, bool] = {}

    def ask(self, request: Request[F]) -> Answer[F]:
        route, heading = self._admit(request)
        masker = request.masker or masker_for(self._ws.vault, heading.level)
        prompt, sent = self._prompt(request, route, heading, masker)
        refused = policy.refused(self._ws.vault, route, prompt.model)
        provider = provider_for(route, self._key(route, heading), self.policy.limits.timeout_seconds, refused)
        if not self.is_current():
            raise calls.refuse(self._ws, heading, Outcome.DISCARDED)
        call = calls.reserve(self._ws, heading, _size(prompt) + prompt.most_tokens, self.policy.limits)
        try:
            completion = _within(self.policy.limits.timeout_seconds, provider, prompt)
            value = self._checked(request, completion)
        except NoAnswer as failure:
            calls.settle(self._ws, call, failure.outcome, failure.tokens)
            raise
        except KeyboardInterrupt:
            calls.settle(self._ws, call, Outcome.LOST, None)
            raise
        finally:
            if provider.refused != refused:
                policy.note_refused(self._ws.vault, route, prompt.model, provider.refused)
        calls.settle(self._ws, call, Outcome.OK, completion.tokens)
        return Answer(value, masker, sent, route.provider, prompt.model)

    def refuse(self, purpose: str, outcome: Outcome) -> NoAnswer:
        """Log that something was kept back whole."""
        route = self.policy.main or self.policy.private
        heading = Heading(purpose, route.provider if route else OFFLINE, route.model if route else "", NEVER_LEAVES)
        return calls.refuse(self._ws, heading, outcome)

    def is_current(self) -> bool:
        return policy.load(self._ws.vault) == self.policy

    def _admit(self, request: Request[F]) -> tuple[Route, Heading]:
        needed = [piece for pieces in request.needed.values() for piece in pieces]
        route = self.policy.route(private=any(piece.private for piece in needed))
        if route is None:
            raise self.refuse(request.purpose, Outcome.PRIVATE)
        if objection := next(filter(None, (self._objection(piece, route) for piece in needed)), None):
            raise self.refuse(request.purpose, objection)
        level = 0 if route.local else self.policy.limits.level
        return route, Heading(request.purpose, route.provider, route.model_for(request.task), level)

    def _prompt(self, request: Request[F], route: Route, heading: Heading, masker: Masker) -> tuple[Prompt, Sections]:
        limits, schema = self.policy.limits, request.form.model_json_schema()
        allowed = {
            name: [piece for piece in pieces if not self._objection(piece, route)]
            for name, pieces in request.helpful.items()
        }
        for text in (
            text for pieces in (*request.needed.values(), *allowed.values()) for p in pieces for text in p.texts
        ):
            masker.notice(text)
        document = {name: [_masked(piece, masker) for piece in pieces] for name, pieces in request.needed.items()}
        instructions = request.instructions + described(schema)
        prompt = Prompt(heading.model, instructions, _written(document), schema, limits.output_tokens)
        room = limits.input_tokens - _size(prompt)
        if room < 0:
            size = f"It is about {_size(prompt):,} tokens, and input_tokens is {limits.input_tokens:,}."
            raise calls.refuse(self._ws, heading, Outcome.TOO_LONG, f"{size} Nothing was cut or sent.")
        sent = _fill(document, allowed, masker, room)
        return prompt._replace(content=_written(document)), sent

    def _key(self, route: Route, heading: Heading) -> str | None:
        key = policy.find(self._ws.settings, route, self._ws.prompts)
        is_needed = policy.source(route).variable is not None
        if (key is None and is_needed) or (key and not policy.is_well_formed(key)):
            raise calls.refuse(self._ws, heading, Outcome.NO_KEY, policy.how_to_give(route))
        return key

    def _checked(self, request: Request[F], completion: Completion) -> F:
        if not self.is_current():
            raise NoAnswer(Outcome.DISCARDED, tokens=completion.tokens)
        if (value := parsed(request.form, completion.text)) is None:
            raise NoAnswer(Outcome.MALFORMED, tokens=completion.tokens)
        return value

    def _objection(self, piece: Piece, route: Route) -> Outcome | None:
        audience = of_language_model(is_local=route.local, shows_memories=self.policy.shows_memories)
        if piece.private and not audience.sees_private:
            return Outcome.PRIVATE
        if piece.is_memory and not audience.sees_memories:
            return Outcome.MEMORY
        return Outcome.SECRET if any(map(holds_secret, piece.texts)) or self._has_a_secret_source(piece) else None

    def _has_a_secret_source(self, piece: Piece) -> bool:
        """Filing can part a password from the words that show it to be one."""
        if (number := piece.input_id) is not None and number not in self._secret_inputs:
            self._secret_inputs[number] = holds_secret(inputs.text_of(self._ws.vault, number))
        return number is not None and self._secret_inputs[number]


def _masked(piece: Piece, masker: Masker) -> Any:
    if isinstance(piece.content, str):
        return masker.mask(piece.content)
    return {name: masker.mask(value) if isinstance(value, str) else value for name, value in piece.content.items()}


def _fill(document: dict[str, list[Any]], helpful: Sections, masker: Masker, room: int) -> Sections:
    """The sections take turns, so that a long one starves none. A piece goes whole or not at all."""
    sent: dict[str, list[Piece]] = {}
    for turn in zip_longest(*helpful.values()):
        for name, piece in ((name, piece) for name, piece in zip(helpful, turn, strict=True) if piece):
            masked = _masked(piece, masker)
            if (cost := tokens_in(_written({name: [masked]}))) <= room:
                document.setdefault(name, []).append(masked)
                sent.setdefault(name, []).append(piece)
                room -= cost
    return sent


def _written(document: object) -> str:
    return json.dumps(document, ensure_ascii=False)


def _size(prompt: Prompt) -> int:
    return tokens_in(prompt.instructions + prompt.content + _written(prompt.schema))


def _within(seconds: int, provider: Provider, prompt: Prompt) -> Completion:
    """A client's own timeout is for each read, which a server that drips bytes never meets."""
    results: list[Completion | Exception] = []

    def call() -> None:
        try:
            results.append(provider.complete(prompt))
        except Exception as error:  # noqa: BLE001 (raised again below, on the caller's thread)
            results.append(error)

    thread = threading.Thread(target=call, daemon=True)
    thread.start()
    thread.join(seconds)
    result = results[0] if results else NoAnswer(Outcome.TIMEOUT)
    if isinstance(result, Completion):
        return result
    raise result if isinstance(result, NoAnswer) else NoAnswer(Outcome.MALFORMED, f"({type(result).__name__})")


def provider_for(route: Route, key: str | None, timeout: int, refused: frozenset[str]) -> Provider:
    if route.provider == "anthropic":
        from aldus_cli.features.llm.providers.anthropic_api import Anthropic

        return Anthropic(route, key, timeout, refused)
    from aldus_cli.features.llm.providers.openai_api import OpenAICompatible

    return OpenAICompatible(route, key, timeout, refused)
