"""Driven pendulum with an adaptive Runge-Kutta-Fehlberg scheme."""
from numba import njit
from numpy import abs, append, array, cos, multiply, sin


def pendulum(params, t, state, dt):
    damping, drive, freq = params
    theta, omega = state
    return multiply(dt, [omega, -damping * omega - sin(theta) + drive * cos(freq * t)])


@njit
def rkf45(f, t0, tf, dt, params, start, eps):
    t = array([t0])
    sol = start
    i = 0
    while t[i] < tf:
        dt = min([dt, tf - t[i]])
        y = sol[i, :]
        k1 = f(params, t[i], y, dt)
        k2 = f(params, t[i] + dt / 4, y + k1 / 4, dt)
        k3 = f(params, t[i] + 3 * dt / 8, y + (3 * k1 + 9 * k2) / 32, dt)
        k4 = f(params, t[i] + 12 * dt / 13, y + (1932 * k1 - 7200 * k2 + 7296 * k3) / 2197, dt)
        k5 = f(params, t[i] + dt, y + 439 / 216 * k1 - 8 * k2 + 3680 / 513 * k3 - 845 / 4104 * k4, dt)
        k6 = f(params, t[i] + dt / 2, y - 8 / 27 * k1 + 2 * k2 - 3544 / 2565 * k3 + 1859 / 4104 * k4 - 11 / 40 * k5, dt)
        low = y + 25 / 216 * k1 + 1408 / 2565 * k3 + 2197 / 4104 * k4 - k5 / 5
        high = y + 16 / 135 * k1 + 6656 / 12825 * k3 + 28561 / 56430 * k4 - 9 / 50 * k5 + 2 / 55 * k6
        err = max(abs(low - high)) / dt
        if err <= eps:  # accept the step
            t = append(t, t[i] + dt)
            sol = append(sol, [low], axis=0)
            i += 1
        dt *= 0.84 * (eps / err) ** 0.25
    return t, sol


for drive in (0.0, 0.5):
    t, sol = rkf45(pendulum, 0.0, 8.0, 0.1, [0.3, drive, 0.7], array([[1.0, 0.0]]), 1e-5)
    print(drive, len(t), [round(float(v), 5) for v in sol[-1]])
