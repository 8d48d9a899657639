import pytest

from composer.contest.rules import poem_fault


@pytest.mark.parametrize("poem", ["а\nб\nв", "а\n" * 8, "а\n\n \nб\nв\n", "я" * 120 + "\nб\nв"])
def test_a_poem_within_the_limits_has_no_fault(poem):
    assert poem_fault(poem) is None


@pytest.mark.parametrize(
    ("poem", "fault"),
    [
        ("", "this has 0"),
        ("а\n\nб\n", "this has 2"),
        ("а\rб\rв", "this has 1"),
        ("а\n" * 9, "this has 9"),
        ("а\n" + "я" * 121 + "\nв", "line 2 has 121 characters"),
    ],
)
def test_a_fault_names_its_cause(poem, fault):
    assert fault in poem_fault(poem)
