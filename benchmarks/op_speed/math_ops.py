"""Workloads of the math and bitwise groups."""

import numpy as np

from op_speed.inputs import MILLION, SIDE, booleans, complexes, integers, normal, uniform, workload

workload(
    "Abs Asinh Atan BesselI0 BesselI0e BesselI1 BesselI1e Ceil Cos Cosh Erf Erfc Exp Expm1 Floor "
    "IsFinite IsInf IsNan Neg Rint Round Sigmoid Sign Sin Sinh Square Tanh",
    lambda: [normal()],
)
workload("Acos Asin Atanh Erfinv Tan", lambda: [uniform(-0.99, 0.99)])
workload("Ndtri", lambda: [uniform(0.01, 0.99)])
workload("Acosh Digamma Inv Lgamma Log Log1p Reciprocal Rsqrt Sqrt", lambda: [uniform(1, 9)])
workload("Angle ComplexAbs Conj Imag Real", lambda: [complexes()])
workload("Cast", lambda: [normal() * 100], DstT=np.int32)
workload("Bucketize", lambda: [normal()], boundaries=np.arange(-2, 2, 0.25).tolist())
workload("LogicalNot", lambda: [booleans()])

workload(
    "Add AddV2 ApproximateEqual Atan2 Complex Equal Greater GreaterEqual Less LessEqual Maximum "
    "Minimum Mul MulNoNan NextAfter NotEqual ReciprocalGrad RsqrtGrad SigmoidGrad "
    "SquaredDifference Sub TanhGrad",
    lambda: [normal(), normal()],
)
workload(
    "Div DivNoNan FloorDiv FloorMod Mod Pow RealDiv SqrtGrad TruncateMod Xdivy Xlog1py Xlogy",
    lambda: [uniform(0.5, 9), uniform(0.5, 3)],
)
workload("TruncateDiv", lambda: [integers(2000) - 1000, integers(9) + 1])
workload("Igamma Igammac Zeta", lambda: [uniform(1.5, 5), uniform(0.5, 5)])
workload("Polygamma", lambda: [np.float32(integers(3) + 1), uniform(0.5, 5)])
workload("Betainc", lambda: [uniform(0.5, 5), uniform(0.5, 5), uniform(0, 1)])
workload("LogicalAnd LogicalOr", lambda: [booleans(), booleans()])
workload("AddN", lambda: [[normal() for _ in range(4)]])
workload("ClipByValue", lambda: [normal(), np.float32(-1), np.float32(1)])
workload("Select SelectV2", lambda: [booleans(), normal(), normal()])

workload("ArgMax ArgMin EuclideanNorm Max Mean Min Sum", lambda: [normal(), 1])
workload("Cumsum CumulativeLogsumexp", lambda: [normal(), 1])
workload("Cumprod Prod", lambda: [uniform(0.99, 1.01), 1])
workload("All", lambda: [normal() < 3.2, 1])
workload("Any", lambda: [normal() > 3.2, 1])

workload("Range", lambda: [0, MILLION, 1])
workload("LinSpace", lambda: [np.float32(0), np.float32(1), MILLION])
workload("Bincount DenseBincount", lambda: [integers(SIDE, MILLION), SIDE, normal(MILLION)])
workload("HistogramFixedWidth", lambda: [np.float32(integers(4096) / 8), np.float32([0, 512]), 64])

ROWS, WIDTH, SEGMENTS = 15625, 64, 1000
workload(
    "SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum",
    lambda: [normal(ROWS, WIDTH), np.sort(integers(SEGMENTS, ROWS))],
)
workload(
    "UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum",
    lambda: [normal(ROWS, WIDTH), integers(SEGMENTS, ROWS), SEGMENTS],
)
workload(
    "SparseSegmentMean SparseSegmentSqrtN SparseSegmentSum",
    lambda: [normal(ROWS, WIDTH), integers(ROWS, ROWS), np.sort(integers(SEGMENTS, ROWS))],
)

workload("BitwiseAnd BitwiseOr BitwiseXor", lambda: [integers(2**31), integers(2**31)])
workload("LeftShift RightShift", lambda: [integers(2**15), integers(16)])
workload("Invert PopulationCount", lambda: [integers(2**31)])
