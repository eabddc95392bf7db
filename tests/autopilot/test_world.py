"""Small versions of tests/benchmarks/autopilot.py."""

import pytest

from tests.support.unplayed import AGGRESSIONS, aggressor_loses, faults_of_a_peace


@pytest.mark.slow
def test_a_defensive_world_stays_at_peace_and_solvent_with_no_order_refused():
    assert not faults_of_a_peace(seed=0, turns=6)


@pytest.mark.slow
@pytest.mark.parametrize(("aggressor", "victim"), AGGRESSIONS[:2])
def test_a_minor_power_that_attacks_a_superpowers_ally_loses(aggressor, victim):
    loses, tale = aggressor_loses(aggressor, victim, seed=0, turns=6)
    assert loses, tale
