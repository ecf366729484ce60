"""Lists with items that were never set."""

import numpy as np
from opwright import Eager
from opwright_ops import Ops

lists = Ops.create(Eager().scope).lists


def test_an_item_that_is_not_set_is_joined_as_zeros_as_long_as_the_others():
    items = lists.tensor_list_set_item(lists.tensor_list_reserve(-1, 2, np.int32), 1, [1, 2])
    joined, lengths = lists.tensor_list_concat(items, np.int32)
    assert (joined.numpy().tolist(), lengths.numpy().tolist()) == ([0, 0, 1, 2], [2, 2])
