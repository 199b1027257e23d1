import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import unpoint

# It works for a minute or so, or until the host sets its flag in their shared memory.
WAITER = """
import os, signal, threading, time
import numpy as np, unpoint
source = '''__global__ void wait(volatile int *flag) {
  unsigned work = 1;
  for (int turn = 0; turn < 500000 && !*flag; turn++)
    for (int n = 0; n < 50000; n++) work = work * work + n;
  flag[1] = work;
}'''
wait = unpoint.load(language="cuda", source=source).wait
flag = unpoint.asarray(np.ones(2, "i4"))
wait(flag, threads=1)
shared = np.asarray(flag)
shared[0], first = 0, shared[1]
wait(flag, threads=1)
"""


def test_launches_start_without_a_wait(saxpy):
    y, x = unpoint.zeros(1), unpoint.asarray([1], "f4")
    shared = np.asarray(y)
    for _ in range(100):
        saxpy(y, x, 1, threads=1)
    for _ in range(6000):
        if shared[0] < 100:
            time.sleep(0.01)
    assert shared[0] == 100


def test_prints(cuda, capsys):
    kernel = cuda('__global__ void k(int *n) { if (n) printf("é %d\\n", *n); }').k
    kernel(None, threads=1)
    kernel(unpoint.asarray([7], "i4"), threads=1)
    assert capsys.readouterr().out == "é 7\n"


def test_traps(cuda):
    kernel = cuda("#include <cassert>\n__global__ void k(int *y) {\n  assert(*y < 3);\n  ++*y;\n}").k
    y = np.array([3], "i4")
    with pytest.raises(unpoint.TrapError, match=r"(?s)source.cu:3:.*3 \|   assert\(\*y < 3\);") as raised:
        kernel(y, threads=1)
    assert raised.value.lineno == 3
    array = unpoint.asarray(y)
    kernel(array, threads=1)
    with pytest.raises(unpoint.TrapError):
        np.asarray(array)
    array[0] = 1
    kernel(array, threads=1)
    assert int(array) == 2


def test_a_trap_reaches_its_own_thread(cuda):
    y = unpoint.zeros(1)
    cuda("__global__ void k() { __trap(); }").k(threads=1)
    with ThreadPoolExecutor() as pool:
        assert isinstance(pool.submit(y.numpy).exception(), unpoint.TrapError)
    with pytest.raises(unpoint.TrapError):
        y.numpy()
    assert float(y) == 0


def test_a_trap_reaches_no_idle_thread(cuda, saxpy):
    y = unpoint.zeros(1)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(saxpy, y, y, 1, threads=1).result()
        unpoint.synchronize()
        cuda("__global__ void k() { __trap(); }").k(threads=1)
        with pytest.raises(unpoint.TrapError):
            unpoint.synchronize()
        assert pool.submit(float, y).result() == 0


def test_a_daemon_thread_at_exit(run_python):
    result = run_python("""
        import contextlib, threading, unpoint
        y, started = unpoint.zeros(1 << 16), threading.Event()
        def work():
            while True:
                with contextlib.suppress(unpoint.DeviceError):
                    unpoint.devices(), y.numpy()
                started.set()
        threading.Thread(target=work, daemon=True).start()
        started.wait()""")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("device", ["None", "unpoint.Device()"])
def test_an_unseen_trap_fails_the_program(run_python, device):
    result = run_python(f"""
        import gc, unpoint
        unpoint.load(source="__global__ void k() {{ __trap(); }}", language="cuda", device={device}).k(threads=1)
        gc.collect()
        print("done")""")
    assert (result.returncode, result.stdout) == (1, "done\n")
    assert "TrapError" in result.stderr


def test_a_static_that_starts_afresh(cpp):
    kernel, y = cpp("UNPOINT_KERNEL void k(int *y) { static int calls; *y = ++calls; }").k, np.zeros(1, "i4")
    kernel(y, threads=1)
    with pytest.warns(unpoint.KernelWarning, match="earlier launches wrote to the static 'calls'"):
        kernel(y, threads=1)


def test_warnings(cuda):
    with pytest.warns(unpoint.KernelWarning, match="--heap"):
        cuda("__global__ void k(void **y) { *y = malloc(1 << 28); }").k(np.zeros(1, "u8"), threads=1)


def test_closed_device(saxpy):
    with unpoint.Device() as device:
        y = unpoint.zeros(1, device=device)
        kernel = unpoint.load(source="__global__ void k(float *y) { *y = 1; }", language="cuda", device=device).k
        kernel(y, threads=1)
        with pytest.raises(ValueError, match="another device"):
            saxpy(y, y, 1, threads=1)
    device.close()
    for use in (
        y.numpy,
        y.copy,
        lambda: np.asarray(y),
        lambda: kernel(y, threads=1),
        lambda: kernel(np.zeros(1, "f4"), threads=1),
    ):
        with pytest.raises(unpoint.DeviceError, match="closed"):
            use()


def test_fork(run_python):
    result = run_python("""
        import os, sys, warnings, numpy as np, unpoint
        warnings.filterwarnings("ignore", ".*use of fork")
        if not os.fork():
            sys.exit(print("before:", float(unpoint.asarray(2.0))))
        os.wait()
        y = unpoint.zeros(1)
        kernel = unpoint.load(source="__global__ void k(float *y) { *y += 1; }", language="cuda").k
        kernel(y, threads=1)
        if not os.fork():
            for use in (y.numpy, unpoint.Device, lambda: kernel(y, threads=1)):
                try:
                    use()
                except unpoint.DeviceError as error:
                    print("spawn" in str(error))
            del y, kernel
            sys.exit()
        status = os.wait()[1]
        kernel(y, threads=2, block=1)
        print(status, float(y) > 1)""")
    assert (result.stdout.split(), result.stderr) == (["before:", "2.0", "True", "True", "True", "0", "True"], "")


def test_waiting_releases_the_interpreter(run_python):
    result = run_python(WAITER + "threading.Timer(0.2, shared.fill, [1]).start(); unpoint.synchronize(); print('done')")
    assert (result.stdout, result.stderr) == ("done\n", "")


def test_ctrl_c_and_going_on(run_python):
    result = run_python(
        WAITER
        + """
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    while True:
        wait(flag, threads=1)
except KeyboardInterrupt:
    shared[0] = 5
print(int(flag[0]))"""
    )
    assert (result.stdout, result.stderr) == ("5\n", "")


def test_ctrl_c_ends_the_program(run_python):
    result = run_python(WAITER + "threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start(); flag.numpy()")
    assert (result.returncode, result.stderr.splitlines()[-1]) == (-2, "KeyboardInterrupt")


def test_ctrl_c_while_another_thread_waits(run_python):
    result = run_python(
        WAITER
        + """
threading.Thread(target=flag.numpy).start()
threading.Timer(0.4, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    time.sleep(0.2)
    flag.numpy()
except KeyboardInterrupt:
    print(shared[1] == first)
    shared[0] = 1"""
    )
    assert (result.stdout, result.stderr) == ("True\n", "")


def test_ctrl_c_while_compiling(run_python):
    result = run_python("""
        import os, signal, threading, unpoint
        unpoint.default_device()
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        endless = "constexpr int f() { for (unsigned i = 1; i; i += 2) {} return 0; } constexpr int x = f();"
        unpoint.load(source=endless, language="c++", flags=["-fconstexpr-steps=2000000000"])""")
    assert (result.returncode, result.stderr.splitlines()[-1]) == (-2, "KeyboardInterrupt")


def test_threads(saxpy):
    arrays = [np.zeros(64, "f4") for _ in range(4)]

    def work(y, a):
        for _ in range(50):
            saxpy(y, np.ones(64, "f4"), a, threads=64)

    workers = [threading.Thread(target=work, args=(y, a)) for a, y in enumerate(arrays)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [set(y) for y in arrays] == [{0}, {50}, {100}, {150}]
