from hypothesis import given
from hypothesis import strategies as st

from assistant.sharing.limits import Limits

WORDS = st.text("ab \n", max_size=5)


@given(st.lists(WORDS, max_size=8), st.lists(WORDS.filter(bool), max_size=1), st.none() | st.integers(1, 6))
def test_the_pieces_add_up_to_the_text_before_the_limit(pieces, stops, most):
    limits, whole = Limits(most, stops, len), "".join(pieces).lstrip()
    sent = "".join([*map(limits.feed, pieces), limits.end()])
    expected = whole.partition(stops[0])[0] if stops else whole
    assert sent == expected[:most].rstrip() or (limits.is_cut_off and sent == whole[:most].rstrip())
