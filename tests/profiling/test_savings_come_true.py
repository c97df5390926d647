"""What an audit says that a fix would save is what a scripted host then stops charging."""

import pytest

from benchmarks import savings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("planting", "host"),
    [
        pytest.param(planting, host, id=f"{'+'.join(planting.wastes) or 'clean'}-{host.name}")
        for planting in savings.PLANTINGS
        for host in planting.hosts
    ],
)
def test_the_estimate_comes_true_and_the_profile_is_the_bill(planting, host):
    assert list(savings.row(planting, host).faults()) == []
