import pytest
from learner.typing_in import Learner
from notebooks import LECTURE


@pytest.fixture
def student(tmp_path, monkeypatch, capsys):
    """01-lecture as released to a class, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    return Learner(LECTURE, capsys)
