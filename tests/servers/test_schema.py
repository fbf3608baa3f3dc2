"""Generated requests for every route. FUZZ_EXAMPLES sets how many each gets."""

import os

import pytest

from tests.support.serving import Place

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "2"))


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    with Place(tmp_path_factory.mktemp("filled")) as place:
        for text in (
            "Send Dana the contract by Friday +legal",
            "I live in Lisbon",
            "We decided to use Postgres",
            "The hallway echoes",
            "Feed the cat on 30 February",
            "Water the plants every day at 3pm",
        ):
            place.owner.capture(text)
        place.owner.acting_as("assistant", "editor").propose("delete", 1, reason="old")
        place.allow("memory.read")
        yield place


def test_schemathesis_finds_no_server_error_and_no_answer_that_breaks_its_schema(filled):
    import schemathesis
    from hypothesis import HealthCheck, Phase, given, settings
    from requests import Session
    from schemathesis.checks import not_a_server_error
    from schemathesis.specs.openapi import checks

    wanted = [not_a_server_error, checks.status_code_conformance, checks.response_schema_conformance]
    wanted += [checks.content_type_conformance]
    schema = schemathesis.openapi.from_dict(filled.http("owner").get("/v1/openapi.json").json())
    session = filled.enter_context(Session())
    session.trust_env = False
    how = {"derandomize": True, "database": None, "deadline": None, "phases": [Phase.generate]}
    answered = set()

    for method, path, _ in filled.routes:

        @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), **how)
        @given(schema[path][method].as_strategy())
        def send(case):
            for role, secret in filled.tokens.items():
                response = case.call(filled.url, session=session, headers={"Authorization": f"Bearer {secret}"})
                case.validate_response(response, checks=wanted)
                answered.add((role, response.status_code))

        send()
    assert {("owner", 200), ("assistant", 200), ("assistant", 403)} <= answered
    assert not {("owner", 401), ("assistant", 401)} & answered
