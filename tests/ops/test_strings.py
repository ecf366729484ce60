"""String ops beyond the recorded cases: RE2's own syntax, stray bytes and wrong input."""

import numpy as np
import pytest
from opwright import ArgumentError, Eager, Graph, String
from opwright_ops import Ops

strings = Ops.create(Eager().scope).strings


@pytest.mark.parametrize(
    ("pattern", "text", "matches"),
    [
        (r"\pL+", "Привет", True),
        ("[[:alpha:]]+", "abc", True),
        (r"\Qa.\E", "ab", False),
        ("(a+)+b", "a" * 200, False),  # a backtracking engine would never finish
    ],
)
def test_patterns_have_re2s_syntax_and_speed(pattern, text, matches):
    assert bool(strings.regex_full_match(text, pattern)) is matches


@pytest.mark.parametrize(
    ("pattern", "text", "want"),
    [("b*", "abc", "-a-c-"), ("", "é日", "-é-日-"), ("a$", "a\n", "a\n")],
)
def test_empty_matches_fall_between_characters_and_not_after_a_match(pattern, text, want):
    assert strings.regex_replace(text, pattern, "-").numpy().item().decode() == want


@pytest.mark.parametrize("rewrite", [r"\2", r"\n", "\\"])
def test_a_wrong_rewrite_is_refused_while_the_graph_is_built(rewrite):
    with pytest.raises(ArgumentError, match="rewrite has"):
        Ops.create(Graph().scope).strings.regex_replace("a", "(a)", rewrite)


def test_stray_bytes_and_trailing_nuls_survive():
    assert strings.upper(b"\xffa\0", encoding="utf-8").numpy().item() == b"\xffA\0"
    assert strings.substr(b"\xc3\xa9\xffa", 1, -1, unit="UTF8_CHAR").numpy().item() == b"\xffa"
    assert strings.join([b"a", b"\0"]).numpy().item() == b"a\0"


def test_substr_takes_the_greatest_length():
    assert strings.substr(["abc"], [1], np.int32([2**31 - 1])).numpy().tolist() == [b"bc"]


def test_join_of_nothing_is_empty_and_an_unknown_rank_may_be_a_scalar():
    assert strings.join([]).numpy().item() == b""
    scope = Graph().scope
    anything = scope.placeholder(String)
    assert Ops.create(scope).strings.join([anything, "a"]).shape is None
    assert Ops.create(scope).strings.join([anything, ["a", "b"]]).shape == (2,)


@pytest.mark.parametrize("text", [b"YQ=", b"YQ===", b"YWJj=", b"Y=Q=", b"YQ\nYQ"])
def test_base64_with_wrong_padding_or_a_newline_is_refused(text):
    with pytest.raises(ArgumentError, match="not web-safe base64"):
        strings.decode_base64([b"YQ==", text])


def test_numbers_may_be_hexadecimal_or_overflow_to_infinity():
    assert strings.to_number(["0x1.8p1", "1e39"]).numpy().tolist() == [3, np.inf]
    with pytest.raises(ArgumentError, match="b'0x1', which is no int32"):
        strings.to_number(["1", "0x1"], out_type=np.int32)


def test_as_string_pads_strings_and_refuses_other_flags():
    assert strings.as_string(["a"], width=3).numpy().tolist() == [b"  a"]
    with pytest.raises(ArgumentError, match="fill is 's'"):
        strings.as_string([1], fill="s")


def test_no_separator_follows_the_empty_strings_that_start_a_segment():
    joined = strings.unsorted_segment_join(["", "a", "", "b"], [0, 0, 0, 0], 1, separator="-")
    assert joined.numpy().tolist() == [b"a--b"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("UTF-16", b"\0\xe9"), ("UTF-16", b"\xff\xfe\xe9\0"), ("UTF-32", b"\0\0\0\xe9")],
)
def test_text_is_big_endian_unless_it_says_otherwise(encoding, text):
    assert strings.unicode_decode([text], encoding).char_values.numpy().tolist() == [0xE9]


def test_strict_decoding_replaces_control_characters_and_refuses_stray_bytes():
    attrs = {"errors": "strict", "replacement_char": 63, "replace_control_characters": True}
    assert strings.unicode_decode("a\n", "UTF-8", **attrs).char_values.numpy().tolist() == [97, 63]
    with pytest.raises(ArgumentError, match="string 1"):
        strings.unicode_decode([b"\n", b"\xff"], "UTF-8", **attrs)


def test_a_hash_does_not_depend_on_the_other_strings():
    texts = [bytes(range(length))[::-1] for length in range(200)]
    for hashed in (
        lambda x: strings.string_to_hash_bucket_fast(x, 2**62),
        lambda x: strings.string_to_hash_bucket_strong(x, 2**62, [1, 2]),
    ):
        assert hashed(texts).numpy().tolist() == [int(hashed(text)) for text in texts]


@pytest.mark.parametrize(
    ("value", "want"),
    [
        ("é", '"é"'.encode()),
        ([b'"\n\0\xff'], b'["\\"\\n\\000\xff"]'),
        (np.float16(6.914), b"6.9140625"),
    ],
)
def test_formatted_values_lose_nothing(value, want):
    assert Ops.create(Eager().scope).control.string_format([value]).numpy().item() == want


@pytest.mark.parametrize("sep", [" ", ""])
def test_no_splits_leave_each_string_whole(sep):
    split = Ops.create(Eager().scope).strings.string_split_v2([" a b ", ""], sep, maxsplit=0)
    assert split.values.numpy().tolist() == [b" a b ", b""]
