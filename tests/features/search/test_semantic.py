import shutil

import pytest

from aldus_cli.features.search import embedding_model
from tests.features.search import tiny_model

needs_extra = pytest.mark.skipif(not embedding_model.is_installed(), reason="the semantic extra is not installed")


@pytest.fixture
def model(tmp_path):
    return tiny_model.write(tmp_path / "tiny")


@pytest.fixture
def hub(sh):
    with tiny_model.hub() as server:
        sh.env["HF_ENDPOINT"] = server.address
        yield server


def test_without_the_extra_it_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setattr(embedding_model, "find_spec", lambda name: None)
    assert "[semantic]" in cli.error("semantic", "on")
    assert "[semantic]" in cli("semantic").out
    assert cli.json("semantic")["on"] is False


@needs_extra
def test_meaning_finds_what_words_miss_until_it_is_turned_off(cli, model):
    puppy, hound, _ = (
        cli.commit("Walk the puppy", "--project", "pets"),
        cli.commit("Sell hound"),
        cli.commit("Wash car"),
    )
    assert cli.ids("search", "dog") == []
    assert cli.json("semantic", "on", "--from", model)["vectors"] == 3
    assert set(cli.ids("search", "dog")) == {puppy, hound}
    assert cli.ids("search", "puppy") == [puppy, hound]
    assert cli.ids("search", "dog", "--project", "pets") == [puppy]
    assert cli.json("semantic", "off")["vectors"] == 0
    assert cli.ids("search", "dog") == []
    assert (model / "model.onnx").exists()


@needs_extra
def test_capture_leaves_its_vector_for_later(aldus, sh, model):
    aldus.searching.semantic.turn_on(folder=model)
    sh.env["PYTHONVERBOSE"] = "1"
    assert "onnxruntime" not in sh("capture", "Walk the puppy").err
    assert aldus.searching.semantic.status().missing == 1
    assert aldus.searching.semantic.catch_up() == 0
    assert aldus.searching.semantic.status().vectors == 1


@needs_extra
def test_vectors_follow_edits_and_deletion(cli, model):
    cli("semantic", "on", "--from", model)
    number = cli.commit("Walk the puppy")
    assert cli.ids("search", "dog") == [number]
    cli("edit", number, "--title", "Wash the car")
    assert (cli.ids("search", "dog"), cli.ids("search", "vehicle")) == ([], [number])
    cli("done", number)
    assert cli.json("semantic")["vectors"] == 1
    cli("delete", number)
    assert cli.json("semantic")["vectors"] == 0


@needs_extra
def test_a_replaced_model_gets_new_vectors(cli, model):
    number = cli.commit("Walk the puppy")
    cli("semantic", "on", "--from", model)
    tiny_model.write(model, ["cat", *tiny_model.TOPICS])
    assert cli.ids("search", "dog") == [number]


@needs_extra
@pytest.mark.parametrize("damage", [shutil.rmtree, lambda folder: (folder / "model.onnx").write_text("broken")])
def test_search_says_when_it_falls_back_to_words(cli, model, damage):
    cli.commit("Walk the puppy")
    cli("semantic", "on", "--from", model)
    assert cli("search", "puppy").err == ""
    assert "cannot read this query" in cli("search", "小狗").err
    damage(model)
    outcome = cli("search", "puppy")
    assert "Walk the puppy" in outcome.out
    assert "Searched by words alone" in outcome.err
    assert cli.json("semantic")["problem"]


@needs_extra
def test_a_model_that_does_not_work_is_not_turned_on(cli, model, tmp_path):
    assert "lacks tokenizer.json" in cli.error("semantic", "on", "--from", tmp_path / "nowhere")
    assert "OWNER/NAME" in cli.error("semantic", "on", "--model", "../../elsewhere", code=2)
    assert "not both" in cli.error("semantic", "on", "--model", "a/b", "--from", model, code=2)
    (model / "tokenizer.json").write_text("{")
    assert "cannot be run" in cli.error("semantic", "on", "--from", model)
    assert cli.json("semantic")["on"] is False


@needs_extra
def test_only_turning_it_on_uses_the_network(sh, cli, hub):
    number = cli.commit("Walk the puppy")
    assert "Cannot download tests/absent" in sh.error("semantic", "on", "--model", "tests/absent")
    assert "Downloading model.onnx" in sh.screen("semantic", "on", "--model", tiny_model.NAME)
    hub.requests.clear()
    sh("semantic", "on")
    assert sh.ids("search", "dog") == [number]
    assert hub.requests == []
    cli("semantic", "off")
    assert list((cli.home / "models").iterdir()) == []
    assert {path.name for path in sh.root.iterdir()} == {"home", "run"}, "a library left files in the user's home"
