"""How a kernel holds on to an array after it returns."""

from opwright.dtypes import Array


def kept(array: Array) -> Array:
    """`array` in a form that never changes: read-only, and the owner of its data.

    A view is copied, as it may look into a feed that the caller will overwrite. Any other array
    is only marked, which stops the session from reusing it or handing it out.
    """
    if not array.flags.owndata:
        array = array.copy()
    array.setflags(write=False)
    return array
