#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
# Student code runs as another user, who must be able to read Python and its libraries.
umask 022
cd /autograder/source

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-pip

# Ubuntu 22.04 has Python 3.10. uv fetches the version that this zip was made with.
python3 -m pip install --no-cache-dir --target /opt/bughunt/uv uv
export PATH="/opt/bughunt/uv/bin:$PATH" UV_PYTHON_INSTALL_DIR=/opt/bughunt/python UV_NO_CACHE=1
uv venv --no-project --python @PYTHON@ /opt/bughunt/venv
uv pip install --python /opt/bughunt/venv --compile-bytecode -r requirements.txt ./bughunt-*.whl
/opt/bughunt/venv/bin/bughunt --version
