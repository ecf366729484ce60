"""Plain nodes to a graph and back, whatever the file. See docs/formats.md."""

from typing import TYPE_CHECKING

from opwright.lazy import lazy_exports

if TYPE_CHECKING:
    from opwright.formats.catalog import OpCatalog as OpCatalog
    from opwright.formats.catalog import OpSets as OpSets
    from opwright.formats.errors import LimitError as LimitError
    from opwright.formats.errors import ModelFileError as ModelFileError
    from opwright.formats.files import about_file as about_file
    from opwright.formats.files import open_file as open_file
    from opwright.formats.files import path_inside as path_inside
    from opwright.formats.limits import MAX_CONSTANT_BYTES as MAX_CONSTANT_BYTES
    from opwright.formats.limits import Budget as Budget
    from opwright.formats.limits import checked_shape as checked_shape
    from opwright.formats.loaded import LoadedGraph as LoadedGraph
    from opwright.formats.nodes import ArgumentType as ArgumentType
    from opwright.formats.nodes import FunctionName as FunctionName
    from opwright.formats.nodes import Node as Node
    from opwright.formats.nodes import Port as Port
    from opwright.formats.nodes import Subgraph as Subgraph
    from opwright.formats.nodes import free_ports as free_ports
    from opwright.formats.nodes import index_nodes as index_nodes
    from opwright.formats.nodes import reachable as reachable
    from opwright.formats.nodes import topological_order as topological_order
    from opwright.formats.opaque import OutputGuesser as OutputGuesser
    from opwright.formats.opaque import opaque_node as opaque_node
    from opwright.formats.reading import GraphReader as GraphReader
    from opwright.formats.stated import stated_dtypes as stated_dtypes
    from opwright.formats.stated import stated_length as stated_length
    from opwright.formats.writing import GraphWriter as GraphWriter
else:
    __getattr__, __dir__ = lazy_exports(__name__)
