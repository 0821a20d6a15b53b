import pytest

from creature_teacher.playback.jobs import Job


def test_an_interrupted_job_starts_afresh():
    interruptions = [KeyboardInterrupt]

    def counting(limit):
        total = 0
        for number in range(limit):
            if number == 2 and interruptions:
                raise interruptions.pop()
            total += number
            yield
        return total

    job = Job(counting, 5)
    with pytest.raises(KeyboardInterrupt):
        job.finish()
    assert job.finish() == 10
