"""Ranking by meaning, with a real but tiny ONNX model in which two words mean the same."""

import sys

import pytest
from sandbox import titles

from brain import api

pytestmark = pytest.mark.needs("huggingface_hub", "onnx", "onnxruntime", "tokenizers")


@pytest.fixture
def model(tmp_path):
    import numpy as np
    import onnx
    import tokenizers

    folder = tmp_path / "model"
    folder.mkdir()
    tokenizer = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({"?": 0, "automobile": 1, "sedan": 2, "kettle": 3}, unk_token="?")
    )
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    table = onnx.numpy_helper.from_array(np.array([[0, 0], [1, 0], [1, 0], [0, 1]], "float32"), "table")
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Gather", ["table", "input_ids"], ["out"])],
        "words",
        [onnx.helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["texts", "tokens"])],
        [onnx.helper.make_tensor_value_info("out", onnx.TensorProto.FLOAT, ["texts", "tokens", 2])],
        [table],
    )
    onnx.save(
        onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 17)]),
        folder / "model.onnx",
    )
    return folder


def served(clone):
    return clone.json("conversation-start", "--task", "wash the sedan")


def test_a_model_folder_turns_on_ranking_by_meaning_and_edits_are_followed(repo, model, monkeypatch):
    repo.entry("a", "Park each automobile indoors")
    repo.entry("b", "Descale the kettle")
    assert served(repo)["entries"] == []
    monkeypatch.setenv("BRAIN_SEMANTIC_MODEL", str(model))
    assert titles(served(repo)["entries"]) == ["Park each automobile indoors"]
    assert titles(repo.json("search", "sedan")["entries"]) == ["Park each automobile indoors"]
    repo.entry("a", "Fill the kettle")
    assert served(repo)["entries"] == []


def test_the_command_keeps_the_setting(repo, model):
    repo.entry("a", "Park each automobile indoors")
    assert repo.json("semantic", str(model))["embedded"] == 1
    assert len(served(repo)["entries"]) == 1


@pytest.mark.parametrize(
    ("name", "cause"), [("{}", "did not load"), ("{}/none", "lacks"), ("no-such/model", "not been downloaded")]
)
def test_a_model_that_fails_is_reported_and_done_without(repo, model, monkeypatch, name, cause):
    (model / "model.onnx").write_bytes(b"junk")
    monkeypatch.setenv("BRAIN_SEMANTIC_MODEL", name.format(model))
    repo.entry("a", "Wash the sedan weekly")
    answer = served(repo)
    assert len(answer["entries"]) == 1
    assert cause in answer["warnings"][0]


def test_a_repository_cannot_name_a_model(repo, model):
    repo.write(".brain/config.toml", f'semantic_model = "{model}"\n')
    assert repo.json("config")["settings"]["semantic_model"]["value"] == "none"


def test_a_prompts_hook_goes_by_meaning_and_leaves_many_new_entries_to_the_worker(repo, model, monkeypatch):
    repo.entry("a", "Park each automobile indoors")
    for number in range(20):
        repo.entry(f"k{number}", f"Descale kettle {number}")
    monkeypatch.setenv("BRAIN_SEMANTIC_MODEL", str(model))
    woken = []
    monkeypatch.setattr("brain.recall.reading.wake_worker", lambda _places, *args: woken.append(args))
    project = api.open_project(repo.root)
    assert api.conversation_start(project, task="polish the sedan", hook=True).entries == []
    assert woken == [("--embed",)]
    repo.run(sys.executable, "-m", "brain.worker", "--embed")
    assert [entry.id for entry in api.conversation_start(project, task="polish the sedan", hook=True).entries] == ["a"]


def test_setup_uses_the_model_only_on_a_yes_and_survives_its_failure(repo, model, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    project = api.open_project(repo.root)
    repo.brain("setup", "--no-agent")
    assert api.embeddings_offer(project) == ("Xenova/all-MiniLM-L6-v2", 24)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = repo.run(sys.executable, "-m", "brain", "setup", "--no-agent", "--semantic")
    assert "Cannot download Xenova/all-MiniLM-L6-v2" in done.out
    assert repo.setting("semantic_model") == ("none", "default")
    downloaded = tmp_path / "models--Xenova--all-MiniLM-L6-v2"
    for name in ("refs/main", "snapshots/abc/model.onnx"):
        (downloaded / name).parent.mkdir(parents=True)
        (downloaded / name).write_text("abc")
    assert api.embeddings_offer(project) == ("Xenova/all-MiniLM-L6-v2", 0)
    api.configure(project, "semantic_model", "none")
    assert api.embeddings_offer(project) is None
