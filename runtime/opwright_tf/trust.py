"""Which of TensorFlow's ops a model file may have TensorFlow run.

TensorFlow has ops that read and write files, call Python and talk to other machines. An op with
state is allowed only if it is of a family that is known to keep its state in memory, so that new
ops start out refused.
"""

import re

from opwright_tf.protos import Message

_IN_MEMORY = re.compile(
    r"Accumulator|Assert$|Assign|Barrier|CandidateSampler|Case$|CudnnRNN|Empty$|For$|HashTable"
    r"|If$|InitializeTable(V2)?$|LookupTable|Multinomial|Mutex|Queue|Random|^Resource|^Rng"
    r"|SampleDistorted|^Stack|^Stateful|TemporaryVariable|^TensorArray|Timestamp|TruncatedNormal"
    r"|^Var|Variable|While$"
)
_REACHES_OUTSIDE = re.compile(
    r"^_(?!Fused)|Abort|Checkpoint|Collective|Dataset|Debug|File|ImmutableConst|Iterator|Mlir|Nccl"
    r"|Print|Proto|PyFunc|Reader|Remapping|Remote|Restore|Rpc|Save|Summary.*Writer|TPU|^Write|^Xla"
)
_NAMES_A_PLACE = re.compile(r"file|path|prefix|url|address|directory|logdir|source$")


def is_confined(op_def: Message) -> bool:
    """Whether the op touches nothing but its inputs and its session's memory."""
    if _REACHES_OUTSIDE.search(op_def.name):
        return False
    if op_def.is_stateful:
        return bool(_IN_MEMORY.search(op_def.name))
    return not any(_NAMES_A_PLACE.search(each.name) for each in (*op_def.input_arg, *op_def.attr))
