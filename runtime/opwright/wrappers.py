"""What generated code imports: the bases of its classes, and the call into the core."""

from opwright.builder.decorators import also_named as also_named
from opwright.builder.decorators import deprecated as deprecated
from opwright.builder.views import BaseAttrs as BaseAttrs
from opwright.builder.views import BaseInputs as BaseInputs
from opwright.builder.wrappers import Facade as Facade
from opwright.builder.wrappers import ListOutput as ListOutput
from opwright.builder.wrappers import MultiOutput as MultiOutput
from opwright.builder.wrappers import NoOutput as NoOutput
from opwright.builder.wrappers import SingleOutput as SingleOutput
from opwright.builder.wrappers import Wrapper as Wrapper
from opwright.builder.wrappers import create_op as create_op
from opwright.inference.attrs import Struct as Struct
