from numba import njit


@njit
def is_prime(n):
    if n < 2:
        return False
    elif any(n % d == 0 for d in range(2, int(n ** 0.5) + 1)):
        return False
    return True


@njit
def next_smooth(n):
    while n > 0 and not all(n % p or p <= 7 for p in range(2, n + 1) if is_prime(p)):
        n += 1
    return n, sum(1 for d in range(1, n + 1) if n % d == 0)


print([next_smooth(n) for n in (11, 97, 131)])
