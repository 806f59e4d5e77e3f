import pytest

from mathmill.cli.timeleft import Timing, reported, time_left


def test_quick_jobs_say_nothing_of_one_that_has_never_been_timed():
    quick = [Timing(None, worked=2, done=True)] * 40
    assert time_left([*quick, Timing(None, worked=5), Timing(3)], elapsed=85) is None


def test_a_job_that_reports_its_own_time_needs_no_record():
    assert time_left([Timing(None, worked=50, reported=400), Timing(30)], elapsed=50) == 430


def test_records_are_scaled_by_todays_speed_and_the_jobs_that_run_at_a_time():
    twice_as_slow = [Timing(20, worked=40, done=True)] * 2
    assert time_left([*twice_as_slow, *[Timing(10)] * 6], elapsed=40) == 6 * 20 / 2
    assert time_left([*twice_as_slow, Timing(100), Timing(1)], elapsed=40) == 200


def test_a_job_far_past_its_record_ends_the_estimate():
    assert time_left([Timing(10, worked=15), Timing(20)], elapsed=15) == 20
    assert time_left([Timing(10, worked=600), Timing(20)], elapsed=600) is None


@pytest.mark.parametrize(
    ("log", "seconds"),
    [
        (["step 5 of 90: loss 2.1; 900 tokens/s, 0:08:12 left", "checkpoint at step 5"], 492),
        (["step 5 of 90: loss 2.1; 900 tokens/s, 2 days, 1:00:00 left"], 49 * 3600),
        ([" 52%|█████▏    | 12048/23080 [00:10<01:09, 1204.75 pages/s]"], 69),
        (["12048 pages [00:10, 1204.75 pages/s]", "10:15:42 step 40 of 40: loss 0.2"], None),
    ],
)
def test_the_time_that_a_log_gives(log, seconds):
    assert reported(log) == seconds
