"""The smoother, the channels and correlation as plain linear algebra."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def smooth(guide, plane, strength, colour_sigma):
    def solve_rows(colours, values, weight):
        difference = np.diff(np.eye(values.shape[1]), axis=0)
        links = np.exp(-np.linalg.norm(np.diff(colours, axis=1), axis=2) / colour_sigma)
        systems = np.eye(values.shape[1]) + weight * difference.T @ (links[..., None] * difference)
        return np.linalg.solve(systems, values[..., None])[..., 0]

    guide = guide.astype(float)
    for share in (16, 4, 1):
        weight = 1.5 * strength * share / 63
        plane = solve_rows(guide, plane, weight)
        plane = solve_rows(guide.transpose(1, 0, 2), plane.T, weight).T
    return plane


def channels(image):
    def tents(length):
        cells = length // 4
        weights = np.zeros((cells, length))
        for pixel in range(4 * cells):
            place = np.clip((pixel + 0.5) / 4 - 0.5, 0, cells - 1)
            weights[:, pixel] = np.maximum(1 - np.abs(np.arange(cells) - place), 0) / 4
        return weights

    padded = np.pad(image.astype(float), [(1, 1), (1, 1), (0, 0)], "edge")
    gradients = padded[1:-1, 2:] - padded[1:-1, :-2] + 1j * (padded[2:, 1:-1] - padded[:-2, 1:-1])
    strongest = (gradients.real**2 + gradients.imag**2).argmax(2)
    gradient = np.take_along_axis(gradients, strongest[..., None], 2)[..., 0]
    cos30 = np.cos(np.pi / 6)
    cosines = np.cos(np.angle(gradient) - np.arange(12)[:, None, None] * np.pi / 6)
    directions = np.abs(gradient) * np.maximum(cosines - cos30, 0) / (1 - cos30)
    blue, green, red = image.astype(float).transpose(2, 0, 1)
    colours = (blue + green + red) / 765 - 0.5, (red - green) / 128, (red + green - 2 * blue) / 256

    planes = np.array([*directions, np.abs(gradient), *colours])
    cells = tents(image.shape[0]) @ planes @ tents(image.shape[1]).T
    contrast = sliding_window_view(np.pad(cells[12], 1, "edge"), (3, 3)).mean((2, 3)) + 2
    return np.array([*np.sqrt(cells[:12] / contrast), np.sqrt(cells[12] / 64), *cells[13:]])


def correlate(planes, weights):
    return np.einsum("ijchw,chw->ij", sliding_window_view(planes, weights.shape)[0], weights)


def flow_errors(first, second, flow):
    def between(x, y):
        across, down = (
            np.maximum(1 - abs(np.arange(n) - at), 0) for n, at in zip(size, (x, y), strict=True)
        )
        return down @ second @ across

    size = np.array(second.shape[::-1])
    errors = np.zeros(flow.shape[:2])
    for row, column in np.ndindex(errors.shape):
        left, top = np.clip(flow[row, column] + (2 * column, 2 * row), 0, size - 2)
        for y, x in np.ndindex(2, 2):
            here = first[2 * row + y, 2 * column + x]
            errors[row, column] += abs(between(left + x, top + y) - here) / 4
    return errors
