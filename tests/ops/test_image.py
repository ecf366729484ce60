"""What the recorded cases leave out of the image ops: derivatives, large inputs, old versions."""

import numpy as np
import pytest
from opwright import ArgumentError, Eager, Tape
from opwright_ops import Ops

from tests.derivatives import check_derivatives, spaced

IMAGES = spaced(2, 4, 5, 2, dtype=np.float32)
COLOURS = spaced(2, 3, 3, dtype=np.float32, low=0.1, high=0.9)


@pytest.fixture
def image():
    return Ops.create(Eager().scope).image


@pytest.mark.parametrize(
    ("name", "attrs"),
    [
        ("resize_bilinear", {"half_pixel_centers": True}),
        ("resize_bicubic", {}),
        ("resize_nearest_neighbor", {"align_corners": True}),
        ("resize_area", {}),
        ("resize_area", {"align_corners": True}),
    ],
)
def test_derivatives_of_resizing(name, attrs):
    check_derivatives(lambda ops, x: getattr(ops.image, name)(x, [7, 3], **attrs), IMAGES)


@pytest.mark.parametrize("size", [[3, 2], [1, 3]])
def test_derivatives_of_crops(size):
    boxes = np.float32([[0.1, 0.2, 0.8, 0.9], [1.3, 0.6, 0.25, 0.1]])
    check_derivatives(lambda ops, *xs: ops.image.crop_and_resize(*xs, [1, 0], size), IMAGES, boxes)


def test_derivatives_of_patches():
    window = [1, 2, 3, 1], [1, 1, 2, 1], [1, 2, 1, 1], "SAME"
    check_derivatives(lambda ops, x: ops.image.extract_image_patches(x, *window), IMAGES)


@pytest.mark.parametrize("name", ["rgb_to_hsv", "hsv_to_rgb"])
def test_derivatives_of_colour_spaces(name):
    check_derivatives(lambda ops, x: getattr(ops.image, name)(x), COLOURS.astype(np.float64))


@pytest.mark.parametrize("name", ["adjust_hue", "adjust_saturation", "adjust_contrast"])
def test_derivatives_of_adjustments(name):
    check_derivatives(lambda ops, *xs: getattr(ops.image, name)(*xs), COLOURS, np.float32(1.3))


@pytest.mark.parametrize("rgb", [(0.5, 0.5, 0.5), (1, 1, 0), (-3, -3, -2)])
def test_a_whole_turn_of_hue_passes_gradients_unchanged_where_channels_tie(rgb):
    scope, seed = Eager().scope, np.float32([[[1, 2, 3]]])
    pixel = scope.constant(np.float32([[rgb]]))
    with Tape() as tape:
        turned = Ops.create(scope).image.adjust_hue(pixel, 1.0)
    np.testing.assert_allclose(tape.gradients(turned, pixel, seeds=[seed])[0], seed, rtol=1e-6)


def test_hsv_round_trips_on_a_large_image(image):
    rgb = np.random.default_rng(0).random((200, 200, 3))
    np.testing.assert_allclose(image.hsv_to_rgb(image.rgb_to_hsv(rgb)), rgb, atol=1e-12)


def test_bilinear_resizing_keeps_a_flat_image_exactly(image):
    flat = np.full((1, 7, 9, 3), 255, np.uint8)
    assert (image.resize_bilinear(flat, [31, 4], half_pixel_centers=True).numpy() == 255).all()


@pytest.mark.parametrize("channels", [3, 5])
@pytest.mark.parametrize("size", [(400, 150), (170, 310), (250, 90), (90, 200)])
def test_bilinear_resizing_of_a_large_ramp(image, size, channels):
    def ramp(height, width):
        rows, columns = np.linspace(0, 1, height)[:, None], np.linspace(0, 3, width)
        return (rows + columns)[..., None] + np.arange(2 * channels).reshape(2, 1, 1, -1)

    resized = image.resize_bilinear(ramp(250, 200), size, align_corners=True)
    np.testing.assert_allclose(resized, ramp(*size), atol=1e-5)


def greedy_selection(boxes, scores, threshold):
    def overlap(a, b):
        shared = np.prod((np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(0))
        return shared / (np.prod(a[2:] - a[:2]) + np.prod(b[2:] - b[:2]) - shared)

    selected = []
    for box in sorted(range(len(boxes)), key=lambda box: -scores[box]):
        if all(overlap(boxes[box], boxes[other]) <= threshold for other in selected):
            selected.append(box)
    return selected


def test_suppression_of_many_boxes_in_every_version(image):
    rng = np.random.default_rng(0)
    corners = rng.integers(0, 20, (400, 2))
    boxes = np.float32(np.hstack([corners, corners + rng.integers(4, 9, (400, 2))]))
    scores = np.float32(rng.integers(-50, 50, 400))
    wanted = greedy_selection(boxes, scores, 0.25)
    first = image.non_max_suppression(boxes, scores, 400, iou_threshold=0.25)
    assert first.numpy().tolist() == wanted
    assert image.non_max_suppression_v2(boxes, scores, 30, 0.25).numpy().tolist() == wanted[:30]


def test_suppression_refuses_a_negative_count(image):
    with pytest.raises(ArgumentError, match="max_output_size is -1"):
        image.non_max_suppression([[0, 0, 1, 1]], [1], -1)
