"""Which of TensorFlow's ops a model file may have TensorFlow run.

TensorFlow has ops that read and write files, call Python and talk to other machines. An op with
state is allowed only if it is of a family that is known to keep its state in memory, so that new
ops start out refused.
"""

import re

from opwright_tf.catalog import CALLS
from opwright_tf.protos import Message

_IN_MEMORY = re.compile(
    r"Accumulator|Assert$|Assign|Barrier|BoostedTrees|CandidateSampler|Case$|CheckNumerics|Copy"
    r"|CudnnRNN|Empty$|For$|GuaranteeConst|HashTable|If$|InitializeTable(V2)?$|LookupTable"
    r"|Multinomial|Mutex|Queue|Random|Resource|^Rng|SampleDistorted|^Stack|^Stateful|^TensorArray"
    r"|Timestamp|TruncatedNormal|^Var|Variable|While$"
)
_REACHES_OUTSIDE = re.compile(
    r"^_(?!Fused|SwitchN$|TensorToHash)|Abort|Checkpoint|Collective|^Copy|Dataset|^Debug|File"
    r"|ImmutableConst|Iterator|Mlir|Nccl|Print|Proto|PyFunc|Reader|Remap|Remote|Restore|Rpc|Save"
    r"|TPU|^Write|Writer|^Xla"
)
_NAMES_A_PLACE = re.compile(r"file|path(?!s)|prefix|url|address|directory|logdir|graph|module")
_CALL_SETTINGS = ("config", "config_proto", "executor_type")


def is_confined(op_def: Message) -> bool:
    """Whether the op touches nothing but its inputs and its session's memory."""
    names = [each.name for each in (*op_def.input_arg, *op_def.attr)]
    if _REACHES_OUTSIDE.search(op_def.name) or any(map(_NAMES_A_PLACE.search, names)):
        return False
    return not op_def.is_stateful or bool(_IN_MEMORY.search(op_def.name))


def drop_directives(graph: Message) -> None:
    """Take from a GraphDef all that steers TensorFlow and that `is_confined` cannot judge.

    That is the fields which are not known here, a call's settings, and the private attrs that hold
    text or functions. Any of them may carry a path, a serialized graph or the name of a plug-in.
    """
    graph.DiscardUnknownFields()
    graph.ClearField("debug_info")
    holders = list(graph.node)
    for function in graph.library.function:
        holders += [function, *function.node_def, *function.arg_attr.values()]
    for holder in holders:
        settings = _CALL_SETTINGS if getattr(holder, "op", "") in CALLS else ()
        for name, value in list(holder.attr.items()):
            references = (value.func, *value.list.func)
            is_open = value.s or value.list.s or any(each.ByteSize() for each in references)
            if name in settings or (name.startswith("_") and name != "_class" and is_open):
                del holder.attr[name]
            else:
                holders += [each for each in references if each.attr]
