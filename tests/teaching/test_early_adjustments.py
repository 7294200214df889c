"""Extensions and excusals are often given before there is a download to name the student."""

import json
from datetime import datetime

from lms_downloads import Upload, blackboard_zip
from notebooks import LECTURE, copy_course

from bughunt.authoring.synthetic import solved

ROSTER = "id,name,username\nS1,Ada A,ada\nS2,Bo B,bo\nS3,Cy C,cy\nS4,Di D,di\nS5,Ed E,ed\n"


def test_adjustments_follow_the_roster_to_the_downloads_id(tmp_path, bughunt, grade_json):
    settings = "roster: class.csv\nlate: {percent_per_day: 10}"
    course = copy_course(tmp_path / "course", settings, "{id: 01-lecture, due: 2027-02-01}")
    (course / "class.csv").write_text(ROSTER)
    early = {
        "S1": ["--extend-days", 2],
        "S2": ["--excuse"],
        "S3": ["--score", 1, "--exercise", "upper-bound"],
        "S5": ["--extend-days", 2],
        "nobody": ["--excuse"],
    }
    for student, action in early.items():
        place = ("--course", course, "--out", tmp_path / "out", "--new")
        assert bughunt("adjust", "01-lecture", student, *action, *place)[0] == 0
    work, late = json.dumps(solved(LECTURE)), datetime(2027, 2, 2, 12)
    uploads = [Upload(name, name, work, time=late) for name in ("ada", "bo", "cy", "di")]
    download = blackboard_zip(tmp_path / "download.zip", uploads)

    for moved in (3, 0):
        document = grade_json(download, "--course", course)
        finals = {name: one["final_score"] for name, one in document["submissions"].items()}
        assert finals == {"ada": 10, "bo": None, "cy": 8, "di": 9}
        assert document["missing"] == ["S5"]
        assert sum("now apply" in note for note in document["notes"]) == moved
        assert "adjusted ids: nobody." in document["notes"][-1]
