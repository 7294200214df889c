# For grading on macOS and Windows: see docs/confinement.md. It is built from a clone, or from the
# wheel that `bughunt container` puts beside it.
FROM python:3.13-slim

RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2
# The image comes without bytecode, and student code cannot write any.
RUN python -c "import compileall, sysconfig; compileall.compile_dir(sysconfig.get_path('stdlib'), quiet=2)"

COPY . /root/source
RUN set -- /root/source/*.whl; [ -f "$1" ] || set -- /root/source; python -m pip install --no-cache-dir "$1"

# With no Landlock, student code runs as `nobody`, and only these modes keep it out. The
# instructor's folder is mounted below /root, so its own modes do not matter.
RUN chmod 700 /root "$(python -c 'from bughunt.course.course import BUNDLED; print(BUNDLED)')"

WORKDIR /root/work
ENTRYPOINT ["bughunt"]
