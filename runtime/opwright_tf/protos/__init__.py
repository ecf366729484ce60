"""TensorFlow's protobuf messages. Importing them needs neither TensorFlow nor NumPy."""

from opwright_tf.protos import enums
from opwright_tf.protos.enums import DTYPE_NAMES as DTYPE_NAMES
from opwright_tf.protos.enums import DTYPE_NUMBERS as DTYPE_NUMBERS
from opwright_tf.protos.enums import REF_OFFSET as REF_OFFSET
from opwright_tf.protos.schema import Message as Message
from opwright_tf.protos.schema import declare as declare

_VALUES = {
    "TensorShapeProto": "2 dim [Dim], 3 unknown_rank bool",
    "Dim": "1 size int64, 2 name string",
    "TensorProto": """
        1 dtype DataType, 2 tensor_shape TensorShapeProto, 3 version_number int32,
        4 tensor_content bytes, 5 float_val [float], 6 double_val [double], 7 int_val [int32],
        8 string_val [bytes], 9 scomplex_val [float], 10 int64_val [int64], 11 bool_val [bool],
        12 dcomplex_val [double], 13 half_val [int32], 14 resource_handle_val [ResourceHandleProto],
        15 variant_val [VariantTensorDataProto], 16 uint32_val [uint32], 17 uint64_val [uint64],
        18 float8_val bytes""",
    "VariantTensorDataProto": "1 type_name string, 2 metadata bytes, 3 tensors [TensorProto]",
    "ResourceHandleProto": """
        1 device string, 2 container string, 3 name string, 4 hash_code uint64,
        5 maybe_type_name string, 6 dtypes_and_shapes [DtypeAndShape]""",
    "DtypeAndShape": "1 dtype DataType, 2 shape TensorShapeProto",
    "AttrValue": """
        1 list ListValue|value, 2 s bytes|value, 3 i int64|value, 4 f float|value, 5 b bool|value,
        6 type DataType|value, 7 shape TensorShapeProto|value, 8 tensor TensorProto|value,
        9 placeholder string|value, 10 func NameAttrList|value""",
    "ListValue": """
        2 s [bytes], 3 i [int64], 4 f [float], 5 b [bool], 6 type [DataType],
        7 shape [TensorShapeProto], 8 tensor [TensorProto], 9 func [NameAttrList]""",
    "NameAttrList": "1 name string, 2 attr {string:AttrValue}",
    "FullTypeDef": "1 type_id FullTypeId, 2 args [FullTypeDef], 3 s string|attr, 4 i int64|attr",
}

_OPS = {
    "OpList": "1 op [OpDef]",
    "OpDef": """
        1 name string, 2 input_arg [ArgDef], 3 output_arg [ArgDef], 4 attr [AttrDef],
        5 summary string, 6 description string, 8 deprecation OpDeprecation, 16 is_aggregate bool,
        17 is_stateful bool, 18 is_commutative bool, 19 allows_uninitialized_input bool,
        20 control_output [string], 21 is_distributed_communication bool""",
    "ArgDef": """
        1 name string, 2 description string, 3 type DataType, 4 type_attr string,
        5 number_attr string, 6 type_list_attr string, 7 handle_data [DtypeAndShape],
        16 is_ref bool, 17 experimental_full_type FullTypeDef""",
    "AttrDef": """
        1 name string, 2 type string, 3 default_value AttrValue, 4 description string,
        5 has_minimum bool, 6 minimum int64, 7 allowed_values AttrValue""",
    "OpDeprecation": "1 version int32, 2 explanation string",
}

_GRAPHS = {
    "GraphDef": """
        1 node [NodeDef], 2 library FunctionDefLibrary, 3 version int32, 4 versions VersionDef,
        5 debug_info GraphDebugInfo""",
    "VersionDef": "1 producer int32, 2 min_consumer int32, 3 bad_consumers [int32]",
    "NodeDef": """
        1 name string, 2 op string, 3 input [string], 4 device string, 5 attr {string:AttrValue},
        6 experimental_debug_info NodeDebugInfo, 7 experimental_type FullTypeDef""",
    "NodeDebugInfo": "1 original_node_names [string], 2 original_func_names [string]",
    "FunctionDefLibrary": """
        1 function [FunctionDef], 2 gradient [GradientDef],
        3 registered_gradients [RegisteredGradient]""",
    "FunctionDef": """
        1 signature OpDef, 3 node_def [NodeDef], 4 ret {string:string}, 5 attr {string:AttrValue},
        6 control_ret {string:string}, 7 arg_attr {uint32:ArgAttrs},
        8 resource_arg_unique_id {uint32:uint32}""",
    "ArgAttrs": "1 attr {string:AttrValue}",
    "GradientDef": "1 function_name string, 2 gradient_func string",
    "RegisteredGradient": "1 gradient_func string, 2 registered_op_type string",
    "GraphDebugInfo": """
        1 files [string], 2 traces {string:StackTrace}, 4 frames_by_id {fixed64:FileLineCol},
        5 name_to_trace_id {string:fixed64}, 6 traces_by_id {fixed64:StackTrace}""",
    "StackTrace": "1 file_line_cols [FileLineCol], 2 frame_id [fixed64]",
    "FileLineCol": "1 file_index int32, 2 line int32, 3 col int32, 4 func string, 5 code string",
}

# Only the fields that loading a model reads.
_SAVED_MODELS = {
    "SavedModel": "1 saved_model_schema_version int64, 2 meta_graphs [MetaGraphDef]",
    "MetaGraphDef": """
        1 meta_info_def MetaInfoDef, 2 graph_def GraphDef, 3 saver_def SaverDef,
        4 collection_def {string:CollectionDef}, 5 signature_def {string:SignatureDef},
        6 asset_file_def [AssetFileDef], 7 object_graph_def SavedObjectGraph""",
    "SavedObjectGraph": """
        1 nodes [SavedObject], 2 concrete_functions {string:SavedConcreteFunction}""",
    "SavedObject": "12 captured_tensor CapturedTensor",
    "CapturedTensor": "1 name string, 2 concrete_function string",
    "SavedConcreteFunction": "2 bound_inputs [int32], 4 output_signature StructuredValue",
    "StructuredValue": "1 none_value NoneValue, 51 list_value Values, 52 tuple_value Values",
    "NoneValue": "",
    "Values": "1 values [StructuredValue]",
    "MetaInfoDef": "2 stripped_op_list OpList, 4 tags [string], 5 tensorflow_version string",
    "SaverDef": "1 filename_tensor_name string, 3 restore_op_name string",
    "CollectionDef": "1 node_list NodeList|kind, 5 any_list AnyList|kind",
    "NodeList": "1 value [string]",
    "AnyList": "1 value [PackedMessage]",
    "PackedMessage": "1 type_url string, 2 value bytes",
    "SignatureDef": """
        1 inputs {string:TensorInfo}, 2 outputs {string:TensorInfo}, 3 method_name string,
        4 defaults {string:TensorProto}""",
    "TensorInfo": """
        1 name string, 2 dtype DataType, 3 tensor_shape TensorShapeProto, 4 coo_sparse CooSparse,
        5 composite_tensor CompositeTensor""",
    "CooSparse": """
        1 values_tensor_name string, 2 indices_tensor_name string,
        3 dense_shape_tensor_name string""",
    "CompositeTensor": "2 components [TensorInfo]",
    "AssetFileDef": "1 tensor_info TensorInfo, 2 filename string",
}

_CHECKPOINTS = {
    "BundleHeaderProto": "1 num_shards int32, 2 endianness int32, 3 version VersionDef",
    "BundleEntryProto": """
        1 dtype DataType, 2 shape TensorShapeProto, 3 shard_id int32, 4 offset int64, 5 size int64,
        6 crc32c fixed32, 7 slices [TensorSliceProto]""",
    "TensorSliceProto": "1 extent [Extent]",
    "Extent": "1 start int64, 2 length int64|has_length",
}

_classes = declare(
    "tensorflow.proto",
    _VALUES | _OPS | _GRAPHS | _SAVED_MODELS | _CHECKPOINTS,
    {"DataType": enums.DATA_TYPE, "FullTypeId": enums.FULL_TYPE_ID},
)

AssetFileDef = _classes["AssetFileDef"]
AttrValue = _classes["AttrValue"]
BundleEntryProto = _classes["BundleEntryProto"]
BundleHeaderProto = _classes["BundleHeaderProto"]
FunctionDef = _classes["FunctionDef"]
GraphDef = _classes["GraphDef"]
NodeDef = _classes["NodeDef"]
OpDef = _classes["OpDef"]
OpList = _classes["OpList"]
SavedModel = _classes["SavedModel"]
TensorProto = _classes["TensorProto"]
TensorShapeProto = _classes["TensorShapeProto"]
