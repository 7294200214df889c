import pytest
from reports.synthetic import Classroom


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)
