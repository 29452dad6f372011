"""`cutline open`."""

import ipaddress
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import cutline
from cutline import memory
from cutline.analyses.initial_data import INITIAL_DATA
from cutline.cli import inputs
from cutline.errors import InputError

CHOSEN_HOST: list[str] = []
"""What `--host` named. Without it the server keeps to loopback."""

# Streamlit acts on these before it loads the app, which pins the rest. Its welcome would look up
# this machine's address, and a user's theme may have to be fetched.
_EARLY_FLAGS = ["--logger.hideWelcomeMessage=true", "--theme.base=light"]


def app_file() -> Path:
    """Inside the package once installed, and at the top of a checkout."""
    package = Path(cutline.__file__).parent
    installed = package / "dashboard" / "app.py"
    return installed if installed.exists() else package.parents[1] / "app.py"


def run(options: Namespace) -> None:
    memory.use_one_heap()
    # Streamlit takes as long to import as a large file takes to read, so the two go side by side.
    with memory.lasting(), ThreadPoolExecutor(1) as pool:
        streamlit = pool.submit(import_module, "streamlit.web.cli")
        if options.file is not None:
            initial = inputs.initial_data_of(options, inputs.saved_decision(options))
            initial.check()
            INITIAL_DATA.append(initial)

    address = options.host or "127.0.0.1"
    flags = [*_EARLY_FLAGS, f"--server.address={address}"]
    if options.port is not None:
        if not 0 < options.port < 2**16:
            raise InputError(f"A port lies between 1 and 65535, not {options.port}.")
        flags.append(f"--server.port={options.port}")
    if options.no_browser:
        flags.append("--server.headless=true")
    if options.host:
        CHOSEN_HOST.append(options.host)
        name = "*" if _is_every_address(options.host) else options.host
        flags.append(f"--server.allowedHosts={name}")

    try:
        streamlit.result().main(["run", str(app_file()), *flags], prog_name="cutline")
    except OSError as error:
        raise InputError(
            f"The server cannot listen on {address}: {error.strerror}. "
            "Give --host an address of this machine."
        ) from error


def _is_every_address(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False
