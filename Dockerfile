# An image of the Pagehand server with one site folder in it. docs/docker.md explains its use.

FROM node:22-bookworm-slim AS node

# The wheel's web files are built with Node.js, which stays out of the final image.
FROM python:3.13-slim-bookworm AS wheel
COPY --from=node /usr/local /opt/node
ENV PATH=$PATH:/opt/node/bin
WORKDIR /source
# Only the sources are copied, so that an edit of the site does not build the wheel again.
COPY .npmrc LICENSE NOTICE.md README.md package*.json pyproject.toml tsconfig.json ./
COPY demo demo
COPY sdk sdk
COPY tooling tooling
COPY widget widget
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel .

FROM python:3.13-slim-bookworm
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    --mount=source=requirements.txt,target=/requirements.txt \
    pip install --no-cache-dir --constraint /requirements.txt /wheel/*.whl \
    && useradd --uid 10001 --create-home pagehand \
    && install --directory --owner pagehand --group pagehand /site /var/lib/pagehand
USER 10001
ENV XDG_CACHE_HOME=/home/pagehand/.cache
WORKDIR /site

# The folder that has pagehand.toml, and whatever that file names.
ARG SITE=deploy
COPY --chown=pagehand:pagehand $SITE/ ./
RUN ["pagehand", "lock"]

EXPOSE 8001
HEALTHCHECK --interval=15s --timeout=6s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8001, timeout=5); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["pagehand", "serve", "--host", "0.0.0.0", "--port", "8001"]
