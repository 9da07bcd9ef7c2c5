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
        ("id,survival,survival_years,vital_status/a,0,2,Dead/b,1,1,Alive", {}, 1),
        ("id,overall_survival,os_years,death_from_cancer/a,0,2,Died of Disease/b,1,1,Living", {}, 1),
        ("id,survival,days,days_to_death/a,0,2,2/b,1,1,", {}, 365.25),
        ("id,vital_status,years,year_of_death,days_to_surgery/a,Dead,2,2011,9/b,Alive,1,,8", {}, 1),
        ("id,os_status,os_years,vital status/a,2,2,deceased/b,1,1,living", {}, 1),
        ("id,censored,days,days_to_death/a,0,2,2/b,1,1,", {"event_value": "0"}, 365.25),
        ('id,"status (1=alive, 0=dead)",years/a,0,2/b,1,1', {}, 1),
        ('id,"Overall\nsurvival (years)",OSevent/a,2,1/b,1,0', {}, 1),
        ("id,status,months/a,Died of disease,24/b,Lost to follow-up,12", {}, 1),
        ("id,status,months/a,DOD,24/b,Died of other causes,12", {"endpoint": "DSS"}, 1),
        ("sample,_EVENT,_TIME_TO_EVENT,_OS_IND,_OS/a,1,2,1,2/b,0,1,0,1", {}, 365.25),
        ("id,os.event,os.delay (months),rfs.event/a,1,24,0/b,0,12,1", {}, 1),
        ("id,t.rfs,e.rfs,t.os,e.os/a,2,1,9,0/b,1,0,9,1", {"endpoint": "RFS", "time_unit": "years"}, 1),
        ("id,death,days before death or censor/a,dead,2/b,alive,1", {}, 365.25),
        (
            "id,Disease Free (Years),Disease Free Status/a,2,Recurred or Progressed/b,1,DiseaseFree",
            {"endpoint": "DFI"},
            1,
        ),
        ("id,vital_status,days_to_death,days_to_last_follow_up,duration_days/a,Dead,2,,30/b,Alive,,1,31", {}, 365.25),
        (
            "icgc_donor_id,donor_vital_status,last_status,donor_survival_time,donor_interval_of_last_followup/"
            "a,deceased,progression,2,2/b,alive,stable,,1",
            {},
            365.25,
        ),
        (
            "geo_accession,characteristics_ch1,characteristics_ch1.1,characteristics_ch1.2/a,kras: "
            "G12D,os_years: 2,os_event: 1/b,os_years: 1,os_event: 0,",
            {},
            1,
        ),
        ("id,vital_status,days_to_death,days_to_last_follow_up/a,Dead,2,1/a,Dead,2,'--/b,Alive,'--,1", {}, 365.25),
    ],
)
def test_outcomes(clinical, text, options, days):
    np.testing.assert_allclose(clinical(text, **options).outcomes, [[1, 730.5 / days], [0, 365.25 / days]])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,event,time/a,1,24/b,0,12", {}, "what unit 'time' is in .*: set `intake.time_unit`"),
        ("id,OS,OS.time/a,1,24/b,0,12", {}, "set `intake.time_unit`"),
        ("id,event,time_days/a,1,24/b,0,12", {"time_unit": "months"}, "is not in months"),
        ("id,event,time_years/a,1,2400/b,0,12", {}, "over 100 years"),
        ("id,status,days/a,2,24/b,1,12", {}, "patient 'a', column 'status', holds '2'.*`intake.event_value`"),
        ("id,censored,days/a,0,24/b,1,12", {}, "`intake.event_value`"),
        ("id,overall_survival,os_days/a,1,24/b,0,3", {}, "`intake.event_value`"),
        ("id,os_event,os_days,vital_status/a,1,2,Dead/b,0,1,Alive", {"event_value": 0}, "alive by 'vital_status'"),
        ("id,event,days,vital_status/a,1,2,Dead/b,1,1,Alive/c,0,3,Dead/d,0,4,Alive", {}, "`intake.event_column`"),
        ("id,event,days,relapse/a,1,2,1/b,1,1,0/c,0,3,1/d,0,4,0", {"endpoint": "RFS"}, "`intake.event_column`"),
        ("id,status,days/a,Dead,2/b,Alive,1", {"endpoint": "PFI"}, "no status column for PFI"),
        ("id,status,days/a,Relapsed,2/b,no relapse,1", {}, "no status column for OS"),
        (
            "id,event,days/" + "/".join(f"p{n},{n + 5},{n % 2}" for n in range(9)),
            {"event_value": 5},
            "so it is no status",
        ),
        ("id,label/a,1/b,0", {}, "give the poor one as `intake.event_value`"),
        ("a,1,24/b,0,12", {}, "has no header"),
        ("id,event,days/a,1,24/a,0,12", {}, "patient 'a' different outcomes"),
        ("id,event,days,follow_up_days/a,1,2,3/b,0,1,3", {}, "`intake.time_column`"),
        ("id,OS,OS.time/a,1,900/b,0,12", {"endpoint": "PFI"}, "no status column for PFI"),
        ("id,vital_status,days_to_death/a,Dead,2/b,Alive,", {}, "no time for most patients without an event"),
        ("id,event,days/a,1,24/b,0,12", {"covariates": "event"}, "'event' is the outcome"),
        ("id,event,days/a,1,24/b,0,12", {"covariates": "smoker"}, "no column 'smoker'"),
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


def test_numbered_labels_take_the_poor_one_from_the_user(clinical):
    assert clinical("patient,label/a,0/b,1", event_value="0").outcomes["event"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("PATH_STAGE", "Stage IIA/pStage 3b/FIGO IIIC1/\u2163/4.0/Stage IS/Stage X", [2, 3, 3, 4, 4, 1, np.nan]),
        ("Neoplasm Disease Stage American Joint Committee on Cancer Code", "STAGE IB/stage_2", [1, 2]),
        (
            "Neoplasm Histologic Grade",
            "G2/WHO grade IV/poorly differentiated/Undifferentiated/3 (poor)",
            [2, 4, 3, 4, 3],
        ),
        ("age (yrs)", "61/unknow/650/inf/60-69/90+/48 years", [61, np.nan, np.nan, np.nan, 64.5, 90, 48]),
        ("age_months", "6/30", [0.5, 2.5]),
        ("demographic.sex_at_birth", "male/female", [1, 0]),
    ],
)
def test_spellings_of_covariates(clinical, column, cells, expected):
    rows = "/".join(f"p{number},1,5,{cell}" for number, cell in enumerate(cells.split("/")))
    np.testing.assert_allclose(clinical(f"id,event,days,{column}/{rows}").covariates.iloc[:, 0], expected)


def test_the_stage_of_another_cancer_is_not_taken(clinical):
    rows = "a,1,5,,true/a,1,5,Stage IV,false/b,0,6,Stage I,true"
    found = clinical(f"case_submitter_id,event,days,ajcc_pathologic_stage,diagnosis_is_primary_disease/{rows}")
    np.testing.assert_array_equal(found.covariates["stage"], [np.nan, 1])
