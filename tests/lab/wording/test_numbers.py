import pytest

from descent_lab.wording.numbers import brief, readable


@pytest.mark.parametrize(
    ("value", "in_a_table", "in_a_sentence"),
    [
        (0.38, "0.3800", "0.38"),
        (-0.00098707, "-0.0009871", "-0.000987"),
        (89597.9095, "89,598", "89,600"),
        (1.988562596e9, "1.9886e9", "1.99e9"),
        (1.5e-9, "1.5000e-9", "1.5e-9"),
        (0.0, "0", "0"),
    ],
)
def test_numbers_read_well_at_any_size(value, in_a_table, in_a_sentence):
    assert (readable(value), brief(value)) == (in_a_table, in_a_sentence)
