# The server, for ordinary deployment. The contest's ZIP comes from `verse pack`.
FROM python:3.11-bookworm AS wheels
COPY . /source
RUN pip wheel --no-cache-dir --wheel-dir /wheels /source

FROM python:3.11-slim-bookworm
RUN --mount=type=bind,from=wheels,source=/wheels,target=/wheels \
    pip install --no-cache-dir --no-index --no-deps /wheels/*.whl \
    && useradd --create-home verse
USER verse
WORKDIR /home/verse
EXPOSE 8000
HEALTHCHECK --start-period=120s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/ready')"]
ENTRYPOINT ["verse"]
CMD ["serve"]
