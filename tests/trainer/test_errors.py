import pytest

from voxchip.trainer.data.header import check_limits
from voxchip.trainer.errors import VoxchipError, told_apart


@pytest.mark.parametrize(
    ("value", "limit", "text"),
    [(1.84, 3, "1.8"), (2.97, 3, "2.97"), (2.9996, 3, "2.9996"), (1.04, 1, "1.04"), (3, 3, "3.0")],
)
def test_a_figure_never_reads_as_the_limit_that_it_breaks(value, limit, text):
    assert told_apart(value, limit) == text


def test_a_file_that_is_a_second_too_long_reads_as_too_long():
    with pytest.raises(VoxchipError, match=r"lasts 6\.0003 hours, and the limit .* is 6\."):
        check_limits("long.wav", (6 * 3600 + 1) * 16000, 16000, 1)
