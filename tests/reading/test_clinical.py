import numpy as np
import pytest
from support import read_clinical

from netprog import NetprogError
from netprog.core.outcome import GOOD, POOR, has_times, labels_at, make_outcome
from netprog.reading.options import IntakeOptions


@pytest.fixture
def clinical(tmp_path):
    def read(text, follow_up=None, **options):
        files = {}
        for role, content in {"clinical": text, "follow_up": follow_up}.items():
            if content:
                (path := tmp_path / f"{role}.csv").write_text(content.replace("/", "\n") + "\n")
                files[role] = path
        return read_clinical(files, IntakeOptions(**options))

    return read


@pytest.mark.parametrize(
    ("text", "options", "days"),
    [
        ("id,OS,OS.time,PFI,PFI.time/a,1,730.5,0,1/b,0,365.25,1,1", {}, 1),
        ("id,OS,OS.time,PFI,PFI.time/a,0,1,1,730.5/b,1,1,0,365.25", {"endpoint": "pfi"}, 1),
        ("PATIENT_ID,OS_STATUS,OS_MONTHS/a,1:DECEASED,24/b,0:LIVING,12", {}, 1),
        ("id,DSS_STATUS,DSS_MONTHS/a,1:DEAD WITH TUMOR,24/b,0:ALIVE OR DEAD TUMOR FREE,12", {"endpoint": "DSS"}, 1),
        ("Patient ID,Vital status,Survival time (years)/a,DEAD.,2/b, alive ,1", {}, 1),
        ("id,event,time/a,TRUE,24/b,FALSE,12", {"time_unit": "months"}, 1),
        ("id,status,time_days/a,2,2/b,1,1", {"event_value": 2}, 365.25),
        ("id,censored,days/a,0,2/b,1,1", {"event_value": "0"}, 365.25),
        ("id,x,y_days/a,1.0,2/b,0.0,1", {"event_column": "X", "time_column": "y_days"}, 365.25),
        ("id,vital_status,days_to_death,days_to_last_follow_up/a,Dead,2,1/a,Dead,2,'--/b,Alive,'--,1", {}, 365.25),
    ],
)
def test_outcomes(clinical, text, options, days):
    np.testing.assert_allclose(clinical(text, **options).outcomes, [[1, 730.5 / days], [0, 365.25 / days]])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,event,time/a,1,24/b,0,12", {}, "what unit 'time' is in: set `intake.time_unit`"),
        ("id,OS,OS.time/a,1,24/b,0,12", {}, "set `intake.time_unit`"),
        ("id,event,time_days/a,1,24/b,0,12", {"time_unit": "months"}, "is not in months"),
        ("id,event,time_years/a,1,2400/b,0,12", {}, "over 100 years"),
        ("id,status,days/a,2,24/b,1,12", {}, "patient 'a', column 'status', holds '2'.*`intake.event_value`"),
        ("id,censored,days/a,0,24/b,1,12", {}, "`intake.event_value`"),
        ("id,event,days/a,1,24/b,0,-3", {}, "patient 'b', column 'days', holds '-3', a negative time"),
        ("id,event,days/a,1,24/a,0,12", {}, "patient 'a' different outcomes"),
        ("id,event,days,follow_up_days/a,1,2,3/b,0,1,3", {}, "`intake.time_column`"),
        ("id,OS,OS.time/a,1,900/b,0,12", {"endpoint": "PFI"}, "no status column for PFI"),
        ("id,vital_status,days_to_death/a,Dead,2/b,Alive,", {}, "no time for most patients without an event"),
        ("id,event,days/a,1,24/b,0,12", {"covariates": "event"}, "'event' is the outcome"),
        ("id,event,days/a,1,24/b,0,12", {"covariates": "smoker"}, "no column 'smoker'"),
        ("id,event,days,age/a,1,24,650/b,0,12,60", {}, "no age in years"),
    ],
)
def test_what_cannot_be_told_is_asked(clinical, text, options, message):
    with pytest.raises(NetprogError, match=message):
        clinical(text, **options)


def test_gdc_takes_the_living_from_follow_up(clinical):
    found = clinical(
        "cases.submitter_id,demographic.vital_status,demographic.days_to_death/a,Dead,9/b,Alive,'--",
        follow_up="cases.submitter_id,follow_ups.days_to_follow_up/b,5/b,70/a,8",
    )
    assert found.outcomes["time"].tolist() == [9, 70]


def test_labels_hold_at_any_horizon(clinical):
    found = clinical("sample,prognosis/a,Poor/b,good")
    y = make_outcome(found.outcomes["event"], found.outcomes["time"])
    assert found.endpoint == "label" and not has_times(y)
    assert labels_at(y, 0.1).tolist() == labels_at(y, 100).tolist() == [POOR, GOOD]


TABLE = (
    "id,event,days,Age,gender,stage,grade,tumor_status,site/a,1,2,>89,MALE,Stage IIIB,G2,1,Head/b,0,1,40,f,4,GX,0,tail"
)


def test_only_the_four_covariates_are_taken_unasked(clinical):
    covariates = clinical(TABLE).covariates
    assert covariates.columns.tolist() == ["age", "sex", "stage", "grade"]
    np.testing.assert_array_equal(covariates, [[89, 1, 3, 2], [40, 0, 4, np.nan]])


def test_named_covariates(clinical):
    found = clinical(TABLE, covariates="age+site").covariates
    assert found.to_dict("list") == {"age": [89, 40], "site=head": [1, 0], "site=tail": [0, 1]}
