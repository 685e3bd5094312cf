"""The curve -x^2 + y^2 = 1 + d x^2 y^2 of Ed25519, in affine coordinates. For tables and tests: not constant time."""

Point = tuple[int, int]

P = 2**255 - 19
D = -121665 * pow(121666, -1, P) % P
ORDER = 2**252 + 27742317777372353535851937790883648493
NEUTRAL: Point = (0, 1)


def divide(a: int, b: int) -> int:
    return a * pow(b, -1, P) % P


def add(a: Point, b: Point) -> Point:
    (x1, y1), (x2, y2) = a, b
    t = D * x1 * x2 * y1 * y2 % P
    return divide(x1 * y2 + y1 * x2, 1 + t), divide(y1 * y2 + x1 * x2, 1 - t)


def multiple(n: int, point: Point) -> Point:
    if n < 0:
        return multiple(-n, (-point[0] % P, point[1]))
    total = NEUTRAL
    for bit in f"{n:b}":
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


def odd_multiples(point: Point, count: int) -> list[Point]:
    """The point, three times the point, and so on."""
    twice, points = add(point, point), [point]
    while len(points) < count:
        points.append(add(points[-1], twice))
    return points


def with_y(y: int, sign: int) -> Point | None:
    """The point whose x has this low bit, if there is one. Where x is 0 the bit does not matter."""
    square = divide(y * y - 1, D * y * y + 1)
    guess = pow(square, (P + 3) // 8, P)
    for x in (guess, guess * pow(2, (P - 1) // 4, P) % P):
        if x * x % P == square:
            return (x if x % 2 == sign else -x % P), y % P
    return None


def encode(point: Point) -> bytes:
    x, y = point
    return (y | x % 2 << 255).to_bytes(32, "little")


def _base() -> Point:
    point = with_y(divide(4, 5), 0)
    assert point
    return point


BASE = _base()
